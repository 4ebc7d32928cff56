"""From rules to tables, and from tables to answers. The engines know states, chances and choices only."""
