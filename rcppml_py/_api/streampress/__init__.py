"""The `st_*` functions, which read and write .spz files."""
