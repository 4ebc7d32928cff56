"""Questions about a whole game."""
