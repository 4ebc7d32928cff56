"""A whole game: classes, levels, a bestiary and the situations that they meet in."""
