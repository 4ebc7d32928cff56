"""Other ways to get dracak's numbers, to test it and time it against. They share no code with it.

`loop` simulates one fight at a time, as plain Python or compiled by Numba. `exact_icepool` solves
duels with icepool. Both trust their scenario to be valid; `scope` says which rules the loop lacks.
"""
