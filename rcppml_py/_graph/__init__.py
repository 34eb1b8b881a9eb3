"""Factor graphs: several inputs and layers, fitted jointly."""
