"""The example data sets."""
