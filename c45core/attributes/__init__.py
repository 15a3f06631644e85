"""A model's attributes: deriving them, screening them, and wording them."""
