"""Selection and diagnosis of a noise model."""
