"""Losses, penalties, hold-outs and stopping rules shared by NMF and SVD."""
