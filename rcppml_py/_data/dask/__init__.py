"""Storage of a matrix on a Dask cluster."""
