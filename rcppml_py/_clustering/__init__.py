"""NMF clustering: recursive bipartition of the columns, and consensus clustering of the rows."""
