"""The passes that prune a grown tree."""
