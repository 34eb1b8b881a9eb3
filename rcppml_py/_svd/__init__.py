"""Truncated SVD and PCA."""
