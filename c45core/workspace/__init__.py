"""The folder that holds all state: its settings, locks and inbox, and read access for pages and notebooks."""
