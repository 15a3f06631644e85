"""Who left after each month."""
