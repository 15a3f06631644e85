"""The passes that shrink a grown tree."""
