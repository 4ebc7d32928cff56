"""A whole game in words, tables, charts and a report."""
