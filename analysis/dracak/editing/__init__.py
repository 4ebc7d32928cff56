"""A scenario or a game as a file that is being edited: its shape, changes that keep its comments, and its draft."""
