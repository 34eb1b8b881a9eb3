"""Label-guided factors, the assessment of embeddings, and the training log."""
