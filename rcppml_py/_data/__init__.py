"""Datasets and masks over a matrix in memory, on disk or on a Dask cluster."""
