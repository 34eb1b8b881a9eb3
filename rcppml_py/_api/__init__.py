"""The public signatures and docstrings. Arguments are validated here, and the mode is selected here."""
