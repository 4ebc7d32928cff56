"""Heroes and foes from spreadsheets, a row each."""
