"""A reader who believes no figure. From the words of a sentence alone it sets up the fight and the policy that
they name, solves that, and compares. A figure that no rule here can account for is a failure too.

In a pattern, {#x} is a figure, {@x} a policy, {$x} a metric, and {x} any other words.
"""

import json
import re
import shlex
from functools import cache
from statistics import mean

import dracak
from dracak.cli.console import changes_of

LISTED = ("steady", "aggressive", "cautious", "guarded", "tactician")
METRICS = {
    "the chance to win": "win",
    "the chance of a hero's VYŘAZENÍ": "hero_out",
    "the chance that both sides fall": "mutual",
    "the mean number of exchanges": "exchanges",
    "the mean ZÁSAH dealt": "dealt",
    "the mean ZÁSAH taken": "taken",
    "the mean number of NEPŘÍJEMNOST": "complications",
    "the mean number of fights to VYŘAZENÍ": "fights_to_out",
}
NUMBER = r"[+−]?\d[\d,]*(?:\.\d+)?"
FIELDS = {
    "#": rf"unknown|(?:[≥≤<>] )?{NUMBER}(?: %)?(?: to {NUMBER}(?: %)?)?(?: points)?"
    rf"(?: \({NUMBER}(?:–| to ){NUMBER}\))?",
    "@": "|".join((*LISTED, "random", "optimal", "skilled", "own policy", "as written")),
    "$": "|".join(map(re.escape, METRICS)),
    "": r"(?:(?!\. (?:\w+ – )?Under )[^\0])+?",
}
# What is the scenario's own setting, or a fixed bar, and so no figure of a fight.
SETTINGS = r"intervals are 95 %|(more than|within) 10 points|gm.idle.move = 0|skill: 75 %|\(Win [^)]*\)|Win ≥ \d+ %"
RULES = []


def reads(pattern):
    def regex(field):
        return f"(?P<{field[2]}>{FIELDS[field[1]]})"

    def register(rule):
        text = re.sub(r"\\\{\\?([#@$]?)(\w+)\\\}", regex, re.escape(pattern))
        RULES.append((re.compile(text, re.IGNORECASE), re.findall(r"\{#(\w+)\}", pattern), rule))
        return rule

    return register


@cache
def _solved(written, cut_short):
    scenario = dracak.load(json.loads(written))
    changes = {"campaign.max_fights": 10_000} if scenario.campaign else {}
    return dracak.solve(scenario if cut_short else scenario.vary(changes | {"max_exchanges": 1500}))


def solved(scenario, cut_short=False):
    """Unless it is `cut_short`, with no limit that matters."""
    return _solved(scenario.model_dump_json(exclude_unset=True), cut_short)


def agrees(text, truth):
    if text == "unknown":
        return True
    numbers = [float(number.replace(",", "").replace("−", "-")) for number in re.findall(NUMBER, text)]
    if callable(truth):
        return truth(numbers[0])
    first = re.search(NUMBER, text)[0]
    scale = 100 if "%" in text or "points" in text else 1
    truth, rounding = scale * truth, 0.5 * 10 ** -len(first.partition(".")[2]) + 1e-6
    if text.endswith(")"):
        # Two and a half times the reach of a 95 % interval is five standard errors.
        low, high = numbers[-2:]
        return low - 0.8 * (high - low) <= truth <= high + 0.8 * (high - low)
    if len(numbers) > 1:
        return numbers[0] - rounding <= truth <= numbers[1] + rounding
    if text[0] in "≥>":
        return truth >= numbers[0] - 1e-6
    if text[0] in "≤<":
        return truth <= numbers[0] + 1e-6
    return abs(truth - numbers[0]) <= (1e-6 if text in ("0 %", "100 %") else rounding)


def under(scenario, policy):
    if policy.lower() == "optimal" and scenario.targeting is None:
        scenario = scenario.vary({"targeting": "free"})
    return scenario if policy.lower() in ("own policy", "as written") else scenario.with_policy(policy.lower())


def fights_in(scenario):
    data = scenario.written()
    if not (campaign := data.pop("campaign", None)) or not campaign.get("encounters"):
        return {None: dracak.load(data)}
    return {
        each["title"]: dracak.load(data | {k: v for k, v in each.items() if k != "weight"})
        for each in campaign["encounters"]
    }


def more(fight, what, heroes=None):
    """With +1 to one thing, for every hero or the given ones."""
    changes = {}
    for number, hero in enumerate(fight.heroes):
        stat = hero.attack_stat if fight.foes else next(e.danger.stat for e in fight.script if e.danger)
        pooled = fight.foes and stat == "MAG" and hero.mag is not None
        key = {"stat": "mag" if pooled else f"stats.{stat}", "MAG pool": "mag"}.get(what, what)
        key = {"light wound box": "wounds.light", "heavy wound box": "wounds.heavy"}.get(key, key)
        path = f"heroes.{number}.{'stats.' * key.isupper()}{key}"
        if heroes is None or hero.name in heroes:
            now = None if key == "advantage dice" else fight.value_at(path)
            changes |= {f"heroes.{number}.rules.dice": "3d6kh2"} if now is None else {path: plus_one(now)}
    return fight.vary(changes)


def plus_one(value):
    if isinstance(value, int):
        return value + 1
    dice, bonus = re.fullmatch(r"(\d+d\d+)([+-]\d+)?", value).groups()
    return f"{dice}{int(bonus or 0) + 1:+}"


def toughened(fight, times):
    changes = {}
    for number, foe in enumerate(fight.foes):
        track = (
            {"wounds.light": foe.wounds.light, "wounds.heavy": foe.wounds.heavy}
            if foe.wounds
            else {"endurance": foe.endurance}
        )
        changes |= {f"foes.{number}.{key}": value * int(times) for key, value in track.items()}
    return fight.vary(changes)


def meetings(scenario, heroes):
    """Those heroes against each kind of foe in turn."""
    foes = {repr(foe): foe for fight in fights_in(scenario).values() for foe in fight.foes}
    stage = {key: value for key, value in scenario.written().items() if key != "campaign"}
    return [dracak.load(stage | {"heroes": heroes, "foes": [foe.written()]}) for foe in foes.values()]


class Sceptic:
    """`changed` is the scenario after whatever change the text is about."""

    def __init__(self, scenario, changed=None, metric="win"):
        self.scenario, self.changed, self.metric = scenario, changed, metric
        self.name = self.policy = self.size = None
        self.checked = 0

    @property
    def fight(self):
        return fights_in(self.scenario)[self.name]

    @property
    def changed_fight(self):
        return fights_in(self.changed)[self.name]

    def value(self, metric, policy="own policy", fight=None):
        return solved(under(fight or self.fight, policy))[METRICS.get(metric[:1].lower() + metric[1:], metric)].value

    def on_both_sides(self, metric, policy):
        if "fights to" in metric or metric == "fights_to_out":
            sides = (side if side.campaign else side.vary({"campaign": {}}) for side in (self.scenario, self.changed))
        else:
            sides = self.fight, self.changed_fight
        return [self.value(metric, policy, side) for side in sides]

    def campaign(self, changes=None):
        return (self.scenario if self.scenario.campaign else self.scenario.vary({"campaign": {}})).vary(changes or {})

    def try_out(self, arguments):
        self.changed = self.scenario.vary(changes_of(shlex.split(arguments)[1::2]))

    def read(self, text):
        text = text.replace("\xa0", " ") + " "
        steps = [(found.start(), found, names, rule) for regex, names, rule in RULES for found in regex.finditer(text)]
        titles = [name for name in fights_in(self.scenario) if name]
        steps += [(found.start(), found, None, None) for title in titles for found in re.finditer(f"{title} – ", text)]
        unread, home = list(text), self.name
        for _, found, names, rule in sorted(steps, key=lambda step: (step[0], step[3] is not None)):
            if rule is None:
                self.name = found[0].removesuffix(" – ")
                continue
            # A shorter pattern may match within a sentence that a longer one has read already.
            if any(unread[found.start(name)] == "\0" for name in names):
                continue
            truths = rule(self, **{key: words for key, words in found.groupdict().items() if key not in names})
            for name, truth in zip(names, truths or (), strict=True):
                assert agrees(found[name], truth), f"{found[name]} should be {truth} in: {found[0]} ({self.name})"
                unread[slice(*found.span(name))] = "\0" * len(found[name])
                self.checked += 1
            # A cost in another fight names that fight for itself alone.
            self.name = home if rule is cost and text[: found.start()].endswith(" – ") and home else self.name
        rest = re.sub(SETTINGS, "", "".join(unread))
        assert not re.search(r"\d %|\d points|\d\.\d", rest), f"a figure that nothing accounts for in: {rest}"


@reads("Under {@p}, ")
def policy_named(reader, p):
    reader.policy = p


# The verdict.


@reads("Under {@p}, the heroes win {#win} of fights.")
def headline(reader, p):
    return [reader.value("win", p)]


@reads("Under {@p}, a hero goes out in {#out} of fights; the heroes win {#win}.")
def headline_of_outs(reader, p):
    return reader.value("hero_out", p), reader.value("win", p)


@reads("Under {@p}, the heroes take {#taken} ZÁSAH a fight. They win {#win}, and a hero goes out in {#out}.")
def headline_of_harm(reader, p):
    return [reader.value(metric, p) for metric in ("taken", "win", "hero_out")]


@reads("Under {@p}, the mean number of fights to VYŘAZENÍ is {#mean}")
def lasting(reader, p):
    return [reader.value("fights_to_out", p, reader.campaign())]


@reads("Over the GM profiles it runs from {#low} to {#high}.")
def lasting_by_gm(reader):
    means = [
        reader.value("fights_to_out", reader.policy, reader.campaign({"gm": gm}))
        for gm in ("gentle", "standard", "harsh")
    ]
    return min(means), max(means)


@reads("Best play wins {#win}. ")
@reads("Best play wins {#win}, which says")
@reads("Best play wins {#win} whatever")
@reads("Best play wins {#win}, and between")
def best_play(reader):
    return [reader.value("win", "optimal")]


def gm_bounds(reader, policy):
    return [reader.value("win", policy, reader.fight.vary({"gm.style": style})) for style in ("cruel", "kind")]


reads("and between {#low} and {#high} whatever the GM picks")(lambda reader: gm_bounds(reader, "optimal"))
reads("takes the chance to win to {#low} or {#high} under {@p}.")(lambda reader, p: gm_bounds(reader, p))
reads("GM picks, the chance to win is between {#low} and {#high}.")(lambda reader: gm_bounds(reader, reader.policy))


@reads("(gm.idle.move = 0), it is {#low} under {@p}.")
def bound_with_rolls(reader, p):
    return [reader.value("win", p, reader.fight.vary({"gm.idle.move": 0, "gm.style": "cruel"}))]


# Findings. Each leaves behind how its size is found, for the advice that follows it.


def each_policy(fight, metric, cut_short=False):
    return [solved(under(fight, policy), cut_short)[metric].value for policy in ("own policy", *LISTED)]


@reads("The best policy tried, {@p}, wins {#win}.")
def hopeless(reader, p):
    assert reader.value("win", p) >= max(each_policy(reader.fight, "win")) - 1e-9
    return [reader.value("win", p)]


reads("The best policy, {@p}, then wins {#win}.")(lambda reader, p: [reader.value("win", p, reader.changed_fight)])


@reads("Under {@p}, {#share} of fights are still undecided after {limit} exchanges.")
def stalemate(reader, p, limit):
    return [solved(under(reader.fight, p).vary({"max_exchanges": limit.replace(",", "")}), True)["unfinished"].value]


@reads("The most left undecided is then {#share}, under {@p}.")
def stalemate_left(reader, p):
    return [solved(under(reader.changed_fight, p), True)["unfinished"].value]


@reads(
    "Against foes {n} times as tough, {@p} corners them and still wins {#a}; "
    "the best policy that only trades blows, {@q}, wins {#b}."
)
def position_route(reader, n, p, q):
    def wins(fight, *policies):
        return max(reader.value("win", policy, toughened(fight, n)) for policy in policies)

    reader.size = lambda fight: wins(fight, p) - wins(fight, "steady", "aggressive", "guarded")
    assert wins(reader.fight, q) >= wins(reader.fight, "steady", "aggressive", "guarded") - 0.02
    return wins(reader.fight, p), wins(reader.fight, q)


def one_clash(fight, hero, foe, **thresholds):
    hero, foe = (each.written() | {"count": 1, "position": None} for each in (hero, foe))
    hero["policy"] = {"intents": ["harm"], "options": ["clean"]}
    return solved(
        dracak.load(
            {
                "heroes": [hero],
                "foes": [foe],
                "gm": fight.gm.written(),
                "rules": fight.rules.written() | thresholds,
                "max_exchanges": 1,
            }
        ),
        True,
    )


def of_pairs(reader, pairs, share):
    """`share` is of (fight, attacker, target), and None where there is no such hit."""

    def named(fight, name):
        return next(each for each in (*fight.heroes, *fight.foes) if each.name == name)

    def everyone(fight):
        shares = (
            share(fight, *way) for hero in fight.heroes for foe in fight.foes for way in ((hero, foe), (foe, hero))
        )
        return max(each or 0 for each in shares)

    reader.size = everyone
    shares = {
        round(share(reader.fight, named(reader.fight, a), named(reader.fight, b)), 9)
        for a, b in re.findall(r"(\w+) hitting (\w+)", pairs)
    }
    assert len(shares) == 1
    return shares


@reads("It stops {#share} of the hits of a ZTEČ in which nobody presses, covers or is hurt: {pairs}.")
def immune(reader, pairs):
    def stopped(fight, attacker, target):
        by_hero = attacker in fight.heroes
        result = one_clash(fight, *((attacker, target) if by_hero else (target, attacker)), weak=-99, strong=99)
        hits = result.hits[(result.hits.side == ("dealt" if by_hero else "taken")) & (result.hits.strength == 0)]
        return hits.value.sum() if target.armour and result["ztec"].value else None

    return of_pairs(reader, pairs, stopped)


@reads("A missed ZTEČ still takes out an unhurt foe {#share} of the time: {pairs}.")
def one_blow(reader, pairs):
    def falls(fight, attacker, target):
        if (
            attacker in fight.heroes
            and (result := one_clash(fight, attacker, target, weak=99, strong=99))["ztec"].value
        ):
            return result["win"].value + result["mutual"].value
        return None

    return of_pairs(reader, pairs, falls)


@reads("Under {@p}, {#share} of fights end with everyone out; the most is {#most}, under {@q}.")
def mutual_falls(reader, p, q):
    assert reader.value("mutual", q) >= max(each_policy(reader.fight, "mutual")) - 1e-9
    return reader.value("mutual", p), reader.value("mutual", q)


reads("That share is then {#share} under {@p}.")(lambda reader, p: [reader.value("mutual", p, reader.changed_fight)])


@reads("Without trauma, the chance to win under {@p} would be higher by {#gap}.")
def death_spiral(reader, p):
    def cost_of_trauma(fight, policy):
        return reader.value("win", policy, fight.vary({"rules.trauma": 0})) - reader.value("win", policy, fight)

    reader.size = lambda fight: max(cost_of_trauma(fight, q) for q in ("own policy", "steady", "guarded", "tactician"))
    return [cost_of_trauma(reader.fight, p)]


CHOICES = {
    "press": "press", "take cover": "cover", "clean success": "clean", "press at a risk": "risky_press",
    "take cover at a risk": "risky_cover", "take the risk": "risky", "strike carefully": "careful", "bleed": "blood",
    "give ground": "ground", "push back": "push", "break out": "break_out", "slip out": "slip_out",
    "force the objective": "seize", "dash for the objective": "dash", "gain the same advantage": "level",
    "help an ally": "help", "give first aid": "first_aid", "ZTEČ": "ztec", "ZÁKEŘNOST": "zakernost",
}  # fmt: skip
ROWS = (
    ("ztec.press", "ztec.cover"),
    ("ztec.clean", "ztec.risky_press", "ztec.risky_cover"),
    ("zakernost.clean", "zakernost.risky_press"),
    ("zakernost.risky", "zakernost.careful"),
)


def typed(choice):
    return ".".join(CHOICES.get(part, part) for part in choice.split(": "))


def loss_without(reader, fight, *words):
    restricted = fight.vary({"best_play.forbid": list(words)})
    return reader.value("win", "optimal", fight) - reader.value("win", "optimal", restricted)


@reads("Forbidding “{choice}” costs best play {#loss}.")
@reads("Without the choice “{choice}” it loses most: {#loss}.")
def never_needed(reader, choice):
    reader.size = lambda fight: loss_without(reader, fight, typed(choice))
    return [reader.size(reader.fight)]


@reads("Forbidding all rivals of “{choice}” costs best play {#loss}.")
def always_taken(reader, choice):
    rivals = [word for row in ROWS if typed(choice) in row for word in row if word != typed(choice)]
    reader.size = lambda fight: loss_without(reader, fight, *rivals)
    return [reader.size(reader.fight)]


@reads("worth moves most is “{choice}”: from {#was} to {#now}.")
def worth_of_a_choice(reader, choice):
    return [loss_without(reader, fight, typed(choice)) for fight in (reader.fight, reader.changed_fight)]


@reads("stops paying once the fine is {#price} of a win.")
def price(reader):
    def gain(at):
        free = under(reader.fight, "optimal").vary({"best_play.complication_price": at / 100})
        shunning = free.vary({"best_play.forbid": ["risky_press", "risky_cover", "zakernost.risky"]})
        with_risk, without = (
            solved(each)["win"].value - at / 100 * solved(each)["complications"].value for each in (free, shunning)
        )
        return with_risk - without

    # It is found to within a sixteenth of a step of the grid of prices, so the figure must be one that deters.
    return [lambda told: told >= 100 or (gain(told) < 0.0011 and (told < 3 or gain(0.85 * told - 1) >= 0.001))]


def gain(reader, metric, policy, what, heroes=None):
    return reader.value(metric, policy, more(reader.fight, what, heroes)) - reader.value(metric, policy)


@reads("{$m} runs from {#low} under {@p} to {#high} under {@q}")
@reads("{$m} in a fight runs from {#low} under {@p} to {#high} under {@q}")
def range_of_policies(reader, m, p, q):
    reader.metric = m
    ends, listed = [reader.value(m, p), reader.value(m, q)], [reader.value(m, policy) for policy in LISTED]
    assert ends[0] - 1e-6 <= min(listed) <= max(listed) <= ends[1] + 1e-6 or max(listed) > 500
    return ends


reads("main stat (or MAG pool) moves it by {#gain} under {@p}.")(
    lambda reader, p: [gain(reader, reader.metric, p, "stat")]
)


@reads("main stat (or MAG pool) moves {$m} by {#stat}, +1 weapon by {#weapon} and +1 armour by {#armour} under {@p}.")
def best_buy(reader, m, p):
    return [gain(reader, m, p, what) for what in ("stat", "weapon", "armour")]


@reads("{$m} is {#cover} for heroes who play as steady but take cover on a strong hit, and {#press} for steady")
def cover_or_press(reader, m):
    def both(fight):
        covering = fight.with_policy({"base": "steady", "options": ["cover", "clean", "careful", "pay", "blood"]})
        return reader.value(m, fight=covering), reader.value(m, "steady", fight)

    cover, press = both(reader.fight)
    reader.size = lambda fight: (both(fight)[0] - both(fight)[1]) * (1 if cover > press else -1)
    return cover, press


@reads("{$m} is {#gentle} with a gentle GM and {#harsh} with a harsh one, under {@p}.")
def gm_sway(reader, m, p):
    return [reader.value(m, p, reader.fight.vary({"gm": gm})) for gm in ("gentle", "harsh")]


def alone(reader, name, policy, scenario=None):
    scenario = scenario or reader.scenario
    shipped = {
        hero.name + "*": hero for hero in dracak.load({"heroes": dracak.preset_names("heroes"), "foes": ["orc"]}).heroes
    }
    hero = shipped.get(name) or next(hero for hero in scenario.heroes if hero.name == name)
    return mean(reader.value("win", policy, fight) for fight in meetings(scenario, [hero.written()]))


@reads("Alone, on average over the foes, {best} wins {#high} and {worst} {#low} under {@p}.")
def class_gap(reader, best, worst, p):
    def gap(_fight):
        wins = [alone(reader, hero.name, p, reader.changed) for hero in reader.changed.heroes]
        return max(wins) - min(wins)

    reader.size, reader.name = gap, reader.name or next(iter(fights_in(reader.scenario)))
    return alone(reader, best, p), alone(reader, worst, p)


@reads("The gap is then {#size}.")
@reads("That share is then {#size}. ")
@reads("That loss is then {#size}.")
def left_after_advice(reader):
    return [reader.size(reader.changed_fight)]


@reads("{$m} goes from {#before} to {#after} under {@p}")
def cost(reader, m, p):
    reader.metric, reader.policy = m, p
    reader.sides = reader.on_both_sides(m, p)
    return reader.sides


@reads("under {@p}, by {#gap}.")
def size_of_a_change(reader, p):
    before, after = reader.sides
    return [after - before]


# The other sections.


def first_roll(reader, policy, hero, bonus=0):
    fight = under(reader.fight, policy)
    hero = next(each for each in fight.heroes if each.name == hero)
    stat = (
        hero.attack_stat
        if fight.foes
        else next(e.danger.stat for e in fight.script if e.danger and not e.danger.certain)
    )
    spend = fight.policy_for(hero).spend
    if stat != "MAG" or hero.mag is None:
        modifiers = [getattr(hero.stats, stat)]
    else:
        modifiers = range(hero.mag + 1) if policy == "random" else [min(hero.mag, 1 if spend is None else spend)]
    totals = [a + b + modifier + bonus for a in range(1, 7) for b in range(1, 7) for modifier in modifiers]
    return [mean(low <= total <= high for total in totals) for low, high in ((10, 99), (7, 9), (-99, 6))]


@reads("Under {@p}, {hero} starts out rolling {roll}: strong hit {#a}, weak hit {#b} and miss {#c}.")
def one_roll(reader, p, hero, roll):
    reader.hero = hero
    return first_roll(reader, p, hero)


reads("With +1 more, misses would be {#miss}.")(lambda reader: first_roll(reader, reader.policy, reader.hero, 1)[-1:])


@reads("For {hero} under {@p}, this is how far each step moves {$m}: ")
def steps(reader, hero, p, m):
    reader.hero, reader.policy, reader.metric = hero, p, m


for _step in ("SIL", "OBR", "ODL", "INT", "CHA", "MAG", "MAG pool", "weapon", "armour"):
    reads(f"+1 {_step} by {{#gain}}")(
        lambda reader, step=_step: [gain(reader, reader.metric, reader.policy, step, [reader.hero])]
    )


@reads("for {hero}, {step} moves {$m} most, by {#gain}.")
@reads("for {hero}, {step} moves {$m} by {#gain};")
def best_improvement(reader, hero, step, m):
    return [gain(reader, m, reader.policy, step.removeprefix("+1 "), [hero])]


for _policy in (*LISTED, "random"):

    @reads(f"{_policy} {{#loss}}")
    def listed_by_policy(reader, policy=_policy):
        return [reader.listed(policy)]


@reads("What each named policy loses against {which} play in the chance to win: ")
def regrets(reader, which):
    good = {"best": "optimal"}.get(which, which)
    reader.listed = lambda policy: reader.value("win", good) - reader.value("win", policy)


for _words, _good in (("Skilled", "skilled"), ("Best", "optimal")):

    @reads(f"{_words} play wins {{#win}}, and a hero goes out in {{#out}} of fights.")
    def good_play(reader, policy=_good):
        reader.policy = policy
        return reader.value("win", policy), reader.value("hero_out", policy)


@reads(
    "By the lines below the heroes win {#win}, a difference of {#less}, and a hero goes out in {#out}, "
    "a difference of {#more}."
)
def by_the_lines(reader):
    """As a designer would check it: by solving the file that `plan` writes."""
    fight = reader.fight if reader.policy == "optimal" else under(reader.fight, reader.policy)
    (plan,) = dracak.plan(fight, seed=1, workers=1).about.plans
    lines = {metric: reader.value(metric, fight=plan.scenario) for metric in ("win", "hero_out")}
    return [x for metric, value in lines.items() for x in (value, value - reader.value(metric, reader.policy))]


@reads("{$m} is {#full} if every choice is the skilled one, {#most} if three in four are, and {#none} if all are")
def skill(reader, m):
    reader.metric = m
    return [reader.value(m, "skilled", reader.fight.vary({"skill": level})) for level in (1, 0.75, 0)]


@reads("Among the named policies it runs from {#low} under {@p} to {#high} under {@q}.")
def named_range(reader, p, q):
    return range_of_policies(reader, reader.metric, p, q)


reads("Under skilled, {$m} is {#size}.")(lambda reader, m: [reader.value(m, "skilled")])


@reads("Starting there moves best play's chance to win by {#now} as it is, and by {#then} if foes must first close in.")
def climbing(reader):
    above = {f"heroes.{number}.position": hero.best_position for number, hero in enumerate(reader.fight.heroes)}
    fights = reader.fight, reader.fight.vary({"foes.*.reach": "close"})
    return [
        reader.value("win", "optimal", fight.vary(above)) - reader.value("win", "optimal", fight) for fight in fights
    ]


@reads("With the foes {n} times as tough, ")
def tougher(reader, n):
    reader.tough = toughened(reader.fight, n)


@reads("{@p}, who corners them, goes from {#a} to {#b};")
@reads("only trades blows, {@p}, goes from {#a} to {#b}.")
def route(reader, p):
    return reader.value("win", p), reader.value("win", p, reader.tough)


@reads("{@p}, who corners them, still wins {#b};")
@reads("only trades blows, {@p}, still wins {#b}.")
def route_unchanged(reader, p):
    return route(reader, p)[1:]


@reads("Even then, {@p} wins {#win} within two exchanges.")
def quick_win(reader, p):
    return [solved(under(reader.tough, p).vary({"max_exchanges": 2}), True)["win"].value]


@reads("matters most under {@p}, where {$m} runs from {#low} with “{worst}” to {#high} with “{best}”.")
def sequences(reader, p, m, worst, best):
    def set_up(name):
        named = {
            "as written": [],
            "the heroes ambush": [{"ambush": True}],
            "the foes start cornered": [{"foes": "disadvantage"}],
        }
        script = [entry.written() for entry in reader.fight.script] + [{}] * 3
        for number, entry in enumerate(named.get(name, [{"heroes": place} for place in name.split(" → ")])):
            script[number] = script[number] | entry
        return reader.fight.vary({"script": script})

    return [reader.value(m, p, set_up(name)) for name in (worst, best)]


@reads("In one fight under {@p}, the heroes deal {#dealt} ZÁSAH and take {#taken}, on average.")
def zasah(reader, p):
    return reader.value("dealt", p), reader.value("taken", p)


@reads(
    "With armour {armour}, {foe} is immune to a plain hit of {hero}. "
    "There {$m} is {#a} under {@p}, but {#b} under {@q}."
)
def against_armour(reader, armour, foe, hero, m, p, q):
    return [reader.value(m, policy, reader.fight.vary({f"foes.{foe}.armour": armour})) for policy in (p, q)]


@reads("Under {@p}, a fight lasts {#exchanges} exchanges on average, and {#out} of fights see a hero out.")
def endings(reader, p):
    return reader.value("exchanges", p), reader.value("hero_out", p)


reads("Both sides fall together most under {@p}, in {#share}.")(lambda reader, p: [reader.value("mutual", p)])


@reads("Under {@p}, on average over these foes, one kind at a time, the party wins {#win}.")
def party(reader, p):
    heroes = [hero.written() for hero in reader.scenario.heroes]
    return [mean(reader.value("win", p, fight) for fight in meetings(reader.scenario, heroes * (2 // len(heroes))))]


reads(". {hero} alone wins {#win}.")(lambda reader, hero: [alone(reader, hero.rpartition(" ")[2], reader.policy)])


@reads("Alone, the heroes win from {#low} for {worst} to {#high} for {best}.")
def classes(reader, worst, best):
    return alone(reader, worst, reader.policy), alone(reader, best, reader.policy)


reads("{$m} is {#size} under {@p}.")(lambda reader, m, p: [reader.value(m, p)])


@reads("The largest effect is that of “{owner}: {ability}”: having it moves {$m} by {#gain} under {@p}.")
def largest_ability(reader, owner, ability, m, p):
    without = reader.fight.derived().vary({f"{owner}.abilities.{ability}": None})
    return [reader.value(m, p) - reader.value(m, p, without)]


@reads("In this fight under {@p}, {#share} of GM moves are hard.")
def hard_moves(reader, p):
    moves = solved(under(reader.fight, p), True).gm_moves
    return [1 - moves.value[moves.move == "soft"].sum()]


def settings_of(fight, assumption):
    """The fight under each setting of an assumption, its own included."""
    everyone = {f"{side}.{n}": each for side in ("heroes", "foes") for n, each in enumerate(getattr(fight, side))}

    def longer(amount):
        sizes = {f"{at}.wounds.light": (each.wounds.light, 0) for at, each in everyone.items() if each.wounds}
        sizes |= {f"{at}.endurance": (each.endurance, 1) for at, each in everyone.items() if each.endurance}
        return {path: max(least, size + amount) for path, (size, least) in sizes.items()}

    other_track = {f"{at}.endurance": e.wounds.light + 2 * e.wounds.heavy + 1 for at, e in everyone.items() if e.wounds}
    for at, each in everyone.items():
        if points := each.endurance:
            other_track[f"{at}.wounds"] = {"light": points - 1 - 2 * (points // 3), "heavy": points // 3}
    settings = {
        "policy": [{"policy": name} for name in ("skilled", *LISTED)],
        "the players' skill": [{"skill": 0.75}],
        "GM profile": [{"gm": name} for name in ("gentle", "standard", "harsh")],
        "boxes or a pool": [other_track],
        "length of the harm track": [longer(-1), longer(1)],
        "trauma": [{"rules.trauma": 0}],
        "heroes fought at once": [{"foes.*.opponents": count} for count in (1, 2)],
        "targeting": [{"targeting": way} for way in ("focus", "spread", *["free"] * (fight.policy.base == "skilled"))],
        "linked positions": [{"rules.linked_positions": not fight.rules.linked_positions}],
        "pressing drives the foe back": [
            {
                f"rules.options.{press}.{key}": True
                for press in ("press", "risky_press")
                for key in ("drive", "break_cover")
            }
        ],
        "the cornered must get free first": [{"rules.get_free_first": True}],
        "refusing keeps the hit whole": [{"rules.options.refuse.dealt": 0}],
        "a missed NAVZDORY can be soft": [{"rules.moves.navzdory.miss.gm_move": "any"}],
        "reach": [{"foes.*.reach": reach} for reach in ("any", "close")],
    }
    return [fight, *map(fight.vary, settings[assumption])]


@reads("Of the assumptions, this moves {$m} most: {assumption}, by {#swing}.")
def strongest_assumption(reader, m, assumption):
    values = [reader.value(m, fight=fight) for fight in settings_of(reader.fight, assumption)]
    return [max(values) - min(values)]


@reads("The change moves {$m} by {#gap} under {@p}")
def change(reader, m, p):
    reader.metric, reader.policy = m, p
    before, after = reader.on_both_sides(m, p)
    return [after - before]


def gaps(reader, assumption):
    sides = (
        (reader.campaign(), reader.changed) if "fights to" in reader.metric else (reader.fight, reader.changed_fight)
    )
    befores, afters = (settings_of(under(side, reader.policy), assumption) for side in sides)
    return [
        reader.value(reader.metric, fight=a) - reader.value(reader.metric, fight=b)
        for a, b in zip(afters, befores, strict=True)
    ]


@reads("Of the assumptions, this moves that effect most: {assumption}, by {#swing}.")
def strongest_for_a_change(reader, assumption):
    return [max(gaps(reader, assumption)) - min(gaps(reader, assumption))]


@reads("What follows is for the scenario after the change.")
def after_the_change(reader):
    reader.scenario = reader.changed


@reads("The change is never used under {@p}.")
def unused(reader, p):
    reader.policy = p


@reads("Its largest effect is {#gap} under {@p}, with this assumption ({assumption}: ")
def largest_effect(reader, p, assumption):
    return [max(gaps(reader, assumption), key=abs)]


# Studies.


@reads("The widest gap in {$m} is {#gap}, between {first} and {last}. ")
def widest_gap(reader, m, first, last):
    def value(label):
        if not (variant := re.fullmatch(r"“(\w+): (.+) (\S+)”", label)):
            return reader.value(m, label)
        who, key, to = variant.groups()
        changed = reader.scenario.vary({f"{who}.{KEYS.get(key, key)}": to})
        return reader.value(m, reader.policy, fights_in(changed)[reader.name])

    return [abs(value(first) - value(last))]


@reads("with {#size} under {@p}.")
def target(reader, p):
    return [reader.value("win", p)]


KEYS = {"light boxes": "wounds.light", "heavy boxes": "wounds.heavy", "MAG pool": "mag"}


@reads("change to the {side} that meets the target ({goal}) is “{edits}”; then {$m} is {#size}.")
@reads("changes to the {side} meets the target ({goal}). The nearest is “{edits}”; then {$m} is {#size}.")
def tuned(reader, side, goal, edits, m):
    changes = {}
    place = side if side == "heroes" or reader.name is None else f"campaign.encounters.{reader.name}.foes"
    for who, words in re.findall(r"(\w+): ([^;]+)", edits):
        for key, value in re.findall(r"(?:^|, )(.+?) \S+ → ([^,]+)", words):
            changes[f"{place}.{who}.{'stats.' * key.isupper()}{KEYS.get(key, key)}"] = value.replace("−", "-")
    reader.tuned = getattr(reader, "tuned", {}) | {side: reader.scenario.vary(changes)}
    return [reader.value(m, reader.policy, fights_in(reader.tuned[side])[reader.name])]


reads("No change is needed to meet the target ({goal}): {$m} is {#size}.")(
    lambda reader, goal, m: [reader.value(m, reader.policy)]
)


@reads("that change to the {side}, {$m} under each policy is: ")
def tuned_for_others(reader, side, m):
    scenario = getattr(reader, "tuned", {}).get(side, reader.scenario)
    reader.listed = lambda policy: reader.value(m, policy, next(iter(fights_in(scenario).values())))


@reads("That change to the {side} has other effects: ")
def other_effects(reader, side):
    reader.changed = reader.tuned[side]
