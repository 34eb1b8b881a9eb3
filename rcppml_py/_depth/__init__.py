"""Gene-wise negative-binomial models of counts against sequencing depth."""
