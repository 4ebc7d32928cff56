"""The chapter: harm, positions, one exchange, the round and abilities. Every game rule is written here, once."""

RULES_VERSION = 2
