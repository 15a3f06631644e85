"""A workspace as its readers see it: its settings, its lock, and the frames for a notebook."""
