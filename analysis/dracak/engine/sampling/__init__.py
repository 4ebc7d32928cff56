"""Simulation: the samplers, the choice between them, blocks and workers."""
