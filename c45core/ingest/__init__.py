"""The loaders, which check extracts, events, contacts and lists of ids and store them in the warehouse."""
