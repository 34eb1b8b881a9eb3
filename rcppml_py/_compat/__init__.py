"""RcppML 1.0.0's strategies, which ``compat="R"`` substitutes for the default ones."""
