"""What `simulate`, `solve` and `replay` return: estimates, tables, replays and saved files."""
