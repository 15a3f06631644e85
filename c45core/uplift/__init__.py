"""Uplift modelling: a tree that estimates each offer's effect from randomised cases, and its evaluation."""
