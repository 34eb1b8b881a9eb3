"""File formats of matrices and models."""
