"""The model classes: the results of the algorithms, with their methods."""
