"""Where data comes from, as the flows' parameters describe it."""
