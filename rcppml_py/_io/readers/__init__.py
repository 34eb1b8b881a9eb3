"""Readers of other matrix formats and of R's models."""
