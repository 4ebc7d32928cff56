"""What abilities do in a fight. It knows their language, and none of them by name."""
