"""The left of the page: a form made from the schema, and the same file as text."""
