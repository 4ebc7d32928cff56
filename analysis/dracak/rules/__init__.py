"""The chapter: harm, positions, one exchange and the round. Every game rule is written here, once."""

RULES_VERSION = 1
