"""What the studies of a game say. `terms` has the words for the things that they speak of."""

from dracak.translation import N_

_GROUNDS = {
    "drills": N_(
        "The heroes follow a drill: the best of some simple ways to play, picked for each monster and situation. "
        "They never help or withdraw. Skilled players can do better."
    ),
    "own play": N_("The heroes play as the game says: {policy}."),
    "game dice": N_(
        "All is simulated, {fights} fights or more for each figure, with seed {seed}; intervals are 95 %. "
        "Every fight starts with unhurt heroes, and one that is never decided counts as a defeat."
    ),
    "grades": N_(
        "A fight is fair once a hero goes out in {fair_hero_out} % of fights or the party is defeated in "
        "{fair_defeat} %; hard from {hard_hero_out} % or {hard_defeat} %; deadly from {deadly_hero_out} % or "
        "{deadly_defeat} %. Below that it is easy. These bars are assumed."
    ),
    "parties": N_(
        "The parties are: {parties}. Up to {most} of a monster are tried, and more are taken to be no easier."
    ),
    "waiting monsters": N_("These wait to arrive, and so have no fight of their own: {names}."),
    "success": N_("Success counts a win as one half, and an end with no hero out as the other."),
    "usual spread": N_(
        "The game lists no situations, so {count} usual ones are assumed, with foes from its bestiary that test "
        "this party: {names}. What a class or a stat is worth depends on how often each comes up."
    ),
    "own spread": N_("The situations are the game's own {count}, by their weights. Any scaling is to: {names}."),
    "adds": N_(
        "What a class adds is the success of a party with it, less that of the same party without it. "
        "Its companions are the first other classes, {count} in all."
    ),
    "try with": N_("To try the bonuses: {arguments}"),
    "one hero's stat": N_("One hero gets the +1, alone in a duel and otherwise in a party of {count}."),
    "how builds": N_(
        "Builds are picked by adding up what each stat gives alone, and then played. The weakest still has its "
        "highest number in its attack stat."
    ),
    "game edits": N_("What differs: {edits}."),
    "same foes": N_("Both games meet the foes that were picked for the baseline."),
}
_ENCOUNTERS = {
    "points": N_("In budget points, the monsters run from {low} for {weakest} to {high} for {strongest}."),
    "budget record": N_(
        "The budget was tried on mixed groups that it was not fitted to, {count} in all. It gave the wrong grade for "
        "{wrong}. The fight was harder than it said for {harder}, and two grades off or more for {far}."
    ),
    "budget untried": N_("No mixed groups could be made to try the budget on."),
}
_CLASSES = {
    "no classes to compare": N_("It takes two classes and a situation for a party to compare what classes add."),
    "classes fault": N_(
        "The classes are more than {goal} apart. The gap is widest at level {level}, where {most} adds {gap} more "
        "success than {least}."
    ),
    "classes fine": N_(
        "The classes are within {goal} at every level. The widest gap is {gap}, at level {level}, "
        "from {least} to {most}."
    ),
    "classes too close": N_(
        "Whether the classes are within {goal} is too close to call. The widest gap is {gap}, at level {level}, "
        "from {least} to {most}."
    ),
    "no bonuses": N_("No bonuses were found that surely narrow it."),
    "bonuses fine": N_(
        "The smallest bonuses found that bring them within {goal} at every level: {bonuses}. "
        "The widest gap is then {gap}."
    ),
    "bonuses too close": N_(
        "These bonuses bring the widest gap to {gap}, which is too close to {goal} to call: {bonuses}."
    ),
    "bonuses fault": N_(
        "No bonuses were found that bring them within {goal}. These narrow the gap to {gap}: {bonuses}."
    ),
}
_STATS = {
    "stat worth": N_("At level {level}, on average over the classes, +1 adds to success: {by_stat}."),
    "useless stats": N_(
        "Nobody should buy {stats} for these situations: at the first level and the last, no class gets even {share} "
        "of what its best stat gives."
    ),
    "doubtful stats": N_("Too close to call is whether any class gets even {share} of its best stat from {stats}."),
    "no useless stat": N_("Every stat is worth buying for some class."),
    "builds fault": N_(
        "Builds are far apart under this rule ({rule}): a party of the strongest has success {strongest}, and one "
        "of the weakest {weakest}, a gap of {gap} where {goal} would be close."
    ),
    "builds fine": N_(
        "Builds are close under this rule ({rule}): a party of the strongest has success {strongest}, and one of "
        "the weakest {weakest}, a gap of {gap}, within {goal}."
    ),
    "builds too close": N_(
        "Under this rule ({rule}) a party of the strongest builds has success {strongest}, and one of the weakest "
        "{weakest}. The gap of {gap} is too close to {goal} to call."
    ),
    "closer rule": N_("Another rule ({rule}) narrows the gap to {gap}."),
    "no closer rule": N_("No other array or cap that was tried surely narrows it."),
    "strongest build": N_("The build found that gains most on its class as written is {hero} with {build}: {gain}."),
    "no stronger build": N_("No build found is surely stronger than its class as written."),
}
_FAULTS = {
    "fault classes apart": N_("At level {level}, {most} adds {size} more success to a party than {least}."),
    "fault useless stat": N_("No class gets much from these stats: {subjects}."),
    "fault builds apart": N_("A party of the strongest builds has {size} more success than one of the weakest."),
    "fault always deadly": N_("Even one of these is deadly, for every party at every level: {subjects}."),
    "fault always easy": N_("Even {most} of these are easy, for every party at every level: {subjects}."),
    "fault no middle": N_(
        "For half or more of the parties and levels, one more of these turns an easy fight deadly: {subjects}."
    ),
    "fault budget misleads": N_("The points budget gives the wrong grade for {size} of mixed groups."),
    "fault cannot be hurt": N_(
        "The armour of these monsters stops every plain hit of the classes in brackets: {cases}."
    ),
    "fault cannot hurt": N_("Every plain hit of these monsters is stopped by the classes in brackets: {cases}."),
    "fault one blow": N_(
        "The classes in brackets take these monsters out even on a missed ZTEČ, half the time or more: {cases}."
    ),
    "fault stalemate": N_("The duel of {hero} and {names} at level {level} stalls in {size} under {size.policy}."),
    "fault position route": N_(
        "Position gets round toughness. Against a much tougher {names}, {hero} at level {level} wins {size} more by "
        "cornering it than by trading blows."
    ),
    "fault mutual falls": N_(
        "In the duel of {hero} and {names} at level {level}, both fall in {size} under {size.policy}."
    ),
    "fault death spiral": N_(
        "Heavy wounds breed more. Without trauma, {hero} at level {level} would beat {names} more often by {size} "
        "under {size.policy}."
    ),
}
_CHANGES = {
    "game fixed": N_("Fixed: {checks}."),
    "game broke": N_("Broken: {checks}."),
    "nothing fixed": N_("No fault is shown to be fixed."),
    "nothing broke": N_("Nothing is shown to be broken."),
    "game still a fault": N_("Still at fault: {checks}."),
    "game moved": N_("Moved: {checks}."),
    "game left alone": N_("Checks and figures in all: {every}; left alone: {alone}; too close to call: {close}."),
}
TEMPLATES = _GROUNDS | _ENCOUNTERS | _CLASSES | _STATS | _FAULTS | _CHANGES
