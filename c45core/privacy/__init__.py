"""Removing subscribers' rows from the warehouse and from the workspace's files."""
