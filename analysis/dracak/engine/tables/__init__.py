"""The rules' trees as tables of outcomes, filled in as situations come up."""
