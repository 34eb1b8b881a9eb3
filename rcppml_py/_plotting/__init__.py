"""Plots of models, diagnostics and clusters. Each draws on `ax`, or on a new figure, and returns the axes."""
