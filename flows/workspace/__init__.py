"""The folder that holds all state: its settings, its turns, its inbox, and what it lets in."""
