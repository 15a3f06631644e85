"""How good a model is, whether it takes over, and whether its data has moved."""
