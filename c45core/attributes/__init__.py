"""What a model sees of a subscriber, and what it must not see."""
