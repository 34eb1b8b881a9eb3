"""StreamPress: compressed matrices in .spz files, readable chunk by chunk."""
