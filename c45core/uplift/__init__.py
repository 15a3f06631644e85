"""Whom an offer keeps: a tree that is learnt from randomised cases, and its test on held-out ones."""
