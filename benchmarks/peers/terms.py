"""The game's terms as small integers, which Python and Numba both handle at full speed."""

DISADVANTAGE, EVEN, ADVANTAGE = range(3)
POSITIONS = ("disadvantage", "even", "advantage")
UNCHANGED = -1

STATS = ("SIL", "OBR", "ODL", "INT", "CHA", "MAG")
OBR, INT = STATS.index("OBR"), STATS.index("INT")

FIGHTS, FLEES, HELPLESS = range(3)
STANCES = ("fights", "flees", "helpless")

HARM, PUSH, FINISH, BREAK_OUT, SLIP_OUT, CLIMB, AVOID, HELP, FIRST_AID = range(9)
CHOSEN_INTENTS = ("harm", "push", "finish", "break_out", "slip_out", "climb")
AIDS = {"help": HELP, "first_aid": FIRST_AID}
MOST_HELP = 2

# Each choice lists its options in the order of the rules.
PRESS, COVER = range(2)
CLEAN, RISKY_PRESS, RISKY_COVER = range(3)
RISKY, CAREFUL = range(2)
PAY, REFUSE = range(2)
BLOOD, GROUND = range(2)
ZTEC_STRONG, ZTEC_WEAK, ZAKERNOST_STRONG, ZAKERNOST_WEAK, PRICE_CHOICE, LESSER_EVIL_CHOICE = range(6)
CHOICES = (
    ("press", "cover"),
    ("clean", "risky_press", "risky_cover"),
    ("clean", "risky_press"),
    ("risky", "careful"),
    ("pay", "refuse"),
    ("blood", "ground"),
)
CHOICE_COUNT = len(CHOICES)

OUTCOMES = ("win", "escaped", "mutual", "loss", "unfinished")
WIN, ESCAPED, MUTUAL, LOSS, UNFINISHED = range(5)
TALLIES = ("hero_out", "exchanges", "ztec", "zakernost", "navzdory", "dealt", "taken", "complications")
HERO_OUT, EXCHANGES, ZTEC, ZAKERNOST, NAVZDORY, DEALT, TAKEN, COMPLICATIONS = range(8)
