"""Storage of a matrix in memory or on disk."""
