"""Randomised campaigns in the warehouse, and the uplift tree that is learnt from them."""
