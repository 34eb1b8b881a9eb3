"""Gene programs: consensus factors, their markers, and their usage by each sample."""
