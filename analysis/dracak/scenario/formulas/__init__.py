"""Numbers that are written as formulas of `[values]` and of a hero's own stats."""
