"""Skilled play: exact where that is quick, and else learned from simulated fights."""
