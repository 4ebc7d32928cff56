"""What studies say, in words."""

from collections.abc import Iterable

from dracak.present.findings import standing_words
from dracak.present.games.words import TEMPLATES as OF_GAMES
from dracak.present.sentences import clause, say
from dracak.studies.study import Statement
from dracak.translation import N_, ngettext

_METHODS = {
    "exact": N_("All figures are exact."),
    "solved": N_("No figure is simulated."),
    "simulated": N_("All figures are simulated, {fights} fights each with seed {seed}; intervals are 95 %."),
    "mixed": N_(
        "Figures with an interval are simulated, {fights} fights each with seed {seed}; intervals are 95 %. "
        "The rest are solved."
    ),
    "fewer fights": N_("Runs that had to be made longer have fewer fights, and wider intervals to match."),
    "raised max_exchanges": N_("Where fights outlasted max_exchanges, it was raised, as far as {limit}."),
    "raised max_fights": N_("Where campaigns outlasted max_fights, it was raised, as far as {limit}."),
    "cut off": N_("Some runs were cut off before their end. A figure marked ≥, ≤ or unknown is only a bound."),
    "learned": N_(
        "Skilled play was learned from simulated fights, and may fall a little short of the best. "
        "The intervals allow for luck in that learning."
    ),
    "stand-in gm": N_("Too large for a cruel or kind GM: the worst or best GM profile stands in, and is not a bound."),
    "default campaign": N_("The scenario has no [campaign], so its fight is repeated with no healing."),
    "fair gm": N_("A cruel or kind GM settles only the chance to win, so a GM who draws by weight is used."),
    "skilled for optimal": N_("Best play settles only the chance to win, so skilled play is used."),
    "illustrative": N_("Presets are illustrative; only the ranger's gear is the game's."),
    "from elsewhere": N_("Taken from presets or files, and not from the scenario or its --set: {names}."),
}
_COMPARISONS = {
    "compare best": N_("{variants} is best."),
    "compare tie": N_("{variants} tie."),
    "compare never used": N_("{variants} play exactly alike, since what differs between them is never used."),
    "compare undecided": N_("{variants} cannot be told apart, since their runs were cut off."),
    "compare not run": N_("No verdict on {variants}: the fight is too large to run that as written."),
    "depends on the policy": N_("It depends on the policy."),
    "widest gap": N_("The widest gap in {gap.metric} is {gap}, between {first} and {last}."),
    "higher is better": N_("{metric} counts as better the higher it is."),
    "lower is better": N_("{metric} counts as better the lower it is."),
    "one policy": N_("These figures are for the policy {policy} alone, not for the game; vary policy to see others."),
    "path never used": N_("{path} is never used, so its values all play exactly alike."),
    "gear": N_("{hero} has weapon {weapon} and armour {armour}; {foe} has {foe_weapon} and {foe_armour}."),
    "without abilities": N_("That is without any abilities."),
}
_WEIGHTS = {
    "best improvement": N_("For {hero}, {improvement} moves {gain.metric} most, by {gain}."),
    "best improvements": N_("For {hero}, {improvement} moves {gain.metric} by {gain}; {improvements} may do as much."),
    "no improvement": N_("No single improvement to {hero} moves {metric} measurably."),
    "weights undecided": N_("The runs were cut off before any improvement to {hero} showed in {metric}."),
    "never rolled": N_("{hero} never rolls {stats}, so this says nothing of what they are worth in other fights."),
    "not even": N_("No change to the foes that was tried gives even odds; the nearest is {win}."),
}
_TUNING = {
    "already met": N_("No change is needed to meet the target ({targets}): {figures}."),
    "tune yes": N_("The smallest change to {side} that meets the target ({targets}) is {edits}; then {figures}."),
    "tune too close": N_(
        "No change to {side} surely meets the target ({targets}). Too close to call without more fights is {edits}; "
        "then {figures}."
    ),
    "tune cut off": N_(
        "No change to {side} surely meets the target ({targets}). One that may, as its run was cut off, is {edits}; "
        "then {figures}."
    ),
    "tune no": N_(
        "Nothing among {tried} changes to {side} meets the target ({targets}). The nearest is {edits}; then {figures}."
    ),
    "tuned for others": N_("With that change to {side}, {metric} under each policy is: {by_policy}."),
    "also moves": N_("That change to {side} has other effects: {moves}."),
    "one encounter": N_("The targets for one fight are met in {name} alone; --encounter names another."),
    "balance yes": N_("These bonuses leave {gap} between the heroes in {gap.metric}."),
    "already balanced": N_("As they are, there are {gap} between the heroes in {gap.metric}."),
    "balance no": N_(
        "No bonuses tried bring them within {goal}. The nearest leave {gap} between them in {gap.metric}."
    ),
    "balance too close": N_(
        "These bonuses leave {gap} between the heroes in {gap.metric}, which is too close to {goal} to call; "
        "run more fights."
    ),
    "balance cut off": N_("Some runs were cut off, so it cannot be told whether the heroes are within {goal}."),
    "settled fights": N_("But these fights are all but settled, so they cannot tell the heroes apart."),
    "mean over": N_("Each figure is the mean over {names}; a matrix shows each foe."),
    "balanced for others": N_("A balance holds for one policy. With these bonuses the gap is: {by_policy}."),
}
_BEST_PLAY = {
    "plan skilled": N_("Skilled play wins {win}, and a hero goes out in {hero_out} of fights."),
    "lines": N_(
        "By the lines below the heroes win {win}, a difference of {less}, and a hero goes out in {hero_out}, "
        "a difference of {more}."
    ),
    "regrets skilled": N_("What each named policy loses against skilled play in the chance to win: {by_policy}."),
    "wins skilled": N_("The fight is too large for best play. With the same aim, skilled play wins {win}."),
    "no choice shows": N_("No single choice makes a difference that can be measured."),
    "plan optimal": N_("Best play wins {win}, and a hero goes out in {hero_out} of fights."),
    "regrets optimal": N_("What each named policy loses against best play in the chance to win: {by_policy}."),
    "wins optimal": N_("Best play wins {win}."),
    "dearest choice": N_("Without the choice “{choice}” it loses most: {loss}."),
    "no choice needed": N_("It needs none of these choices."),
    "nothing to choose": N_("The heroes have nothing to choose."),
    "forbidden alone": N_("Each choice is forbidden alone. One that is the only thing on offer is still taken."),
    "loss of aim": N_("What they lose is measured in that."),
    "own aim": N_("The heroes aim at {aim}, less any prices in [best_play]."),
    "any gm": N_("Whatever the scenario's GM picks, the chance to win is between {low} and {high}."),
    "gm profiles": N_("The fight is too large for bounds. Over the GM profiles, the heroes win from {low} to {high}."),
    "idle foes": N_(
        "The lower bound is 0 because idle foes can take a hero out by GM moves, with no roll. "
        "Where a roll is always allowed (gm.idle.move = 0), it is {low} under {low.policy}."
    ),
    "bounds meet": N_("The bounds meet: under this policy no pick of that GM's changes who wins."),
    "profile outside": N_(
        "A profile lies outside the bounds: it has other moves, or another story_only, than that GM."
    ),
    "no fault": N_("No faults found."),
    "options unchecked": N_(
        "Too large for best play, so the options and the price of a NEPŘÍJEMNOST were not checked."
    ),
}
_ROBUSTNESS = {
    "level": N_("{size.metric} is {size} under {size.policy}."),
    "target yes": N_("The target {target} is met, with {size} under {size.policy}."),
    "target no": N_("The target {target} is missed even as written, with {size} under {size.policy}."),
    "target too close": N_("The target {target} is too close to call, with {size} under {size.policy}."),
    "target cut off": N_(
        "The target {target} cannot be judged from a run that was cut off at {size} under {size.policy}."
    ),
    "change moves": N_("The change moves {size.metric} by {size} under {size.policy}."),
    "change tie": N_(
        "The change moves {size.metric} by {size} under {size.policy}, which cannot be told from nothing."
    ),
    "change unused": N_("The change is never used under {size.policy}."),
    "change cut": N_("What the change does to {size.metric} is not known: its runs were cut off, or too large to run."),
    "change never used": N_("The change is never used in this fight, under any policy or assumption tried."),
    "target for change": N_("The target {target} is for that difference, and not for the figure itself."),
    "unused by": N_("The change is never used under {policy}, so it is judged by the policy that it moves most."),
    "largest elsewhere": N_("Its largest effect is {size} under {size.policy}, with this assumption ({attempt})."),
    "not tested": N_("These were not tested, since they are never rolled or used in this fight: {edits}."),
    "strongest assumption": N_("Of the assumptions, this moves {swing.metric} most: {assumption}, by {swing}."),
    "strongest for change": N_("Of the assumptions, this moves that effect most: {assumption}, by {swing}."),
    "no strong assumption": N_("No assumption tried moves it measurably."),
    "gm bounds": N_(
        "Beyond the assumptions, a GM who picks every move against the heroes, or for them, "
        "takes the chance to win to {low} or {high} under {low.policy}."
    ),
    "same for any gm": N_("Whatever the GM picks, the chance to win is {win} under {win.policy}."),
    "one at a time": N_("One assumption is changed at a time."),
    "no bounds": N_("Too large for the cruel and kind bounds; only the GM profiles are shown."),
    "unmatched": N_("In only one of the two scenarios, and so not compared: {names}."),
}
TEMPLATES = _METHODS | _COMPARISONS | _WEIGHTS | _TUNING | _BEST_PLAY | _ROBUSTNESS | OF_GAMES


def _sentence(statement: Statement) -> str:
    facts = statement.facts
    match statement.what:
        case "count fault":
            return ngettext("{count} fault found.", "{count} faults found.", facts["count"])
        case "count near miss":
            return ngettext("{count} check is near a fault.", "{count} checks are near a fault.", facts["count"])
        case "standing":
            return standing_words(facts["finding"])
    return (clause if statement.policies else say)(TEMPLATES[statement.what], **facts)


def worded(statement: Statement) -> str:
    sentence = _sentence(statement)
    if statement.policies:
        sentence = say("Under {policies}, {sentence}", policies=statement.policies, sentence=sentence)
    return f"{statement.fight} – {sentence}" if statement.fight else sentence


def all_worded(statements: Iterable[Statement]) -> str:
    """One after another. A fight is named where the talk turns to it."""
    sentences, fight = [], ""
    for statement in statements:
        sentences.append(worded(statement._replace(fight="") if statement.fight == fight else statement))
        fight = statement.fight
    return " ".join(sentences)
