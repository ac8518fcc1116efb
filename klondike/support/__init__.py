"""Plumbing that knows nothing about cards: files, validation, notices, limits, processes."""
