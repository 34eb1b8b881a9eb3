"""Helpers that do not depend on any algorithm or matrix type."""
