"""Exact odds: the graph of states, its chain, campaigns and best play."""
