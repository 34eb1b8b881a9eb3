"""Conversion, naming and indexing of in-memory arrays."""
