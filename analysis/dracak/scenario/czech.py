"""The Czech for every key, word and preset. It is both what is shown and what can be typed.

After a "|" come further spellings, which are read but never shown.
"""

from dracak.translation import current

# fmt: off
USE = {"use": "vzor|použij"}
_HITS = {"dealt": "udělený ZÁSAH|udělený", "taken": "obdržený ZÁSAH|obdržený"}
_SCENE = {"title": "název", "foes": "nepřátelé", "script": "průběh", "objective": "cíl"}
_SHARED = {
    "format": "formát", "values": "hodnoty", "policy": "styl hry", "skill": "zkušenost", "targeting": "výběr cílů",
    "max_exchanges": "nejvýše výměn", "gm": "PJ", "rules": "domácí pravidla|pravidla", "best_play": "optimalizace",
}
_BLOW = {"piercing": "průraznost", "fixed_grade": "pevný stupeň", "harm_kind": "druh zranění"}
_COMBATANT = {
    "name": "jméno", "weapon": "zbraň", "armour": "zbroj", **_BLOW, "endurance": "výdrž",
    "wounds": "políčka zranění|zranění", "position": "postavení", "best_position": "nejlepší postavení",
    "worst_position": "nejhorší postavení", "ignores_advantage": "nedbá na VÝHODNÉ postavení",
    "count": "počet", "abilities": "schopnosti",
}
_LISTS = {
    "base": "základ", "intents": "záměry", "options": "volby", "spend": "MAGů na hod", "ally": "spojenec",
    "abilities": "schopnosti",
}
_STATE = {
    "harm": "zranění", "trauma": "trauma", "mag": "zásoba MAGů", "position": "postavení", "can_drop": "může klesnout",
    "ignores_advantage": "nedbá na VÝHODNÉ postavení", "has": "má stav", "lacks": "nemá stav",
}
_GRADES = {"fair": "přiměřený", "hard": "těžký", "deadly": "smrtící"}
_SETTINGS = {
    "format": "formát", "title": "název", "levels": "úrovně", "parties": "družiny", "most_foes": "nejvýše nepřátel",
    "within": "tolerance", "difficulty": "obtížnost", "builds": "sestavy", "situations": "situace",
}
_STATS = {stat: stat for stat in ("SIL", "OBR", "ODL", "INT", "CHA", "MAG")}

KEYS: dict[str, dict[str, str]] = {
    "Scenario": {
        **_SCENE, "heroes": "hrdinové", **_SHARED, "turn_order": "pořadí hrdinů", "campaign": "tažení", **USE,
    },
    "Hero": {
        **_COMBATANT, "stats": "vlastnosti", "attack": "útok", "stat": "útočná vlastnost", "policy": "styl hry",
        "skill": "zkušenost", "mag": "zásoba MAGů", "ranged_intents": "záměry na dálku", "rules": _SHARED["rules"],
        **USE,
    },
    "Foe": {
        **_COMBATANT, "stance": "chování", "opponents": "počet protivníků naráz|soupeři", "defy": "hod NAVZDORY na",
        "morale": "morálka", "footing": "stabilita", "finish_after": "zranění nutné k vyřazení přes postavení",
        "reach": "dosah", "horde": "horda", **USE,
    },
    "Stats": _STATS,
    "Wounds": {"light": "lehká|lehká políčka", "heavy": "těžká|těžká políčka"},
    "Morale": {"harm": "zranění", "fallen": "padlí", "reaction": "reakce"},
    "Policy": {**_LISTS, "targets": "cíle", "targeting": "výběr cílů", "when": "když", "function": "funkce"},
    "When": {
        **_LISTS, "harm": "zranění", "heavy": "těžká zranění", "position": "postavení", "threat": "hrozba",
        "mag": "zásoba MAGů", "foe": "nepřítel", "foe_harm": "zranění nepřítele", "foe_position": "postavení nepřítele",
        "heroes_out": "vyřazení hrdinové", "foes_out": "vyřazení nepřátelé", "progress": "splněné kroky",
        "rounds_left": "zbývá kol",
    },
    "BestPlay": {
        "aim": "usiluje o", "method": "metoda", "complication_price": "cena NEPŘÍJEMNOSTI", "harm_price": "cena ZÁSAHU",
        "forbid": "zakázat",
    },
    "GM": {
        "style": "styl", "hard": "šance na tvrdý tah", "story_only": "jen v příběhu", "complications": "NEPŘÍJEMNOSTI",
        "hard_moves": "tvrdé tahy", "idle": "nezapojený nepřítel", **USE,
    },
    "ScriptRound": {"heroes": "hrdinové", "foes": "nepřátelé", "ambush": "přepadení", "danger": "nebezpečí"},
    "Danger": {"harm": "ZÁSAH|zranění", "stat": "vlastnost", "certain": "jisté", **_BLOW},
    "Objective": {
        "steps": "kroky", "by": "způsob", "stat": "vlastnost", "kind": "druh", "deadline": "poslední kolo",
        "foe_steps": "kroky nepřátel",
    },
    "Campaign": {
        "heal": "léčení", "mag": "obnova MAGů", "max_fights": "nejvýše bojů", "encounters": "střety", "order": "pořadí",
        **USE,
    },
    "Encounter": {**_SCENE, "weight": "váha", **USE},
    "Rules": {
        "dice": "kostky", "strong": "práh 10+", "weak": "práh 7–9", "trauma": "trauma", "hurt": "zranění navíc",
        "linked_positions": "propojená postavení", "get_free_first": "nejdřív se vymanit", "levelling": "vyrovnání",
        "retreat": "ústup", "help": "pomoc", "first_aid": "první pomoc", "help_stat": "vlastnost pro pomoc",
        "first_aid_stat": "vlastnost pro první pomoc", "bands": "pásma", "moves": "tahy", "options": "volby",
        "complications": "NEPŘÍJEMNOSTI", "gm_moves": "tahy PJ", **USE,
    },
    "Effect": {
        "deal": "udělí ZÁSAH", "take": "obdrží ZÁSAH", **_HITS, "hurt": "zranění navíc", "achieve": "dosáhne záměru",
        "halve": "půl kroku", "drop": "zhorší postavení", "setback": "tah proti postavení", "threat": "hrozba",
        "escape": "únik nepřítele", "foe_step": "krok nepřátel", "drive": "zatlačí nepřítele",
        "break_cover": "opustí VÝHODNÉ", "bonus": "bonus", "options": "volby", "complication": "NEPŘÍJEMNOST",
        "gm_move": "tah PJ", "instead": "místo toho", "remove": "odebrat",
    },
    "Band": {
        "total": "součet od", "natural": "na kostkách od", "total_at_most": "součet do",
        "natural_at_most": "na kostkách do", "like": "jako",
    },
    "Ability": {
        "name": "název|jméno", "uses": "použití", "per": "použití za", "from_level": "od úrovně",
        "to_level": "do úrovně", "czech": "česky", "triggers": "spouštěče", **USE,
    },
    "Trigger": {
        "on": "kdy", "whose": "čí", "during": "během stavu", "only_if": "jen když", "cost": "cena",
        "choice": "volitelné", "sensible": "rozumné když", "on_request": "jen na vyžádání", "intent": "záměr",
        "move": "tah", "stat": "vlastnost", "aside": "stranou boje", "keeps_ground": "necouvá", "roll": "hod",
        "reroll": "přehod", **_HITS, "armour": "zbroj", "weapon": "zbraň", "ambushed": "zaskočený",
        "pinned": "znehybněný", "intercept": "převezme ZÁSAH", "again": "tahy navíc", "danger": "nebezpečí",
        "to": "na koho", "prefer": "přednost", "harm": "ZÁSAH|zranění", "harm_kind": "druh zranění",
        "ignores_armour": "nedbá na zbroj", "heal": "léčení", "treat": "ošetří traumata", "drop": "zhorší postavení",
        "give": "dá stav", "rounds": "počet kol|kola", "stacks": "vrstvy", "up_to": "nejvýše vrstev",
        "while_giver_stands": "dokud původce stojí", "end": "ukončí stav", "leave": "opustí boj", "wait": "čeká",
        "arrive": "dorazí", "revive": "znovu vstane",
    },
    "Condition": {
        **_STATE, "used_up": "vyčerpáno", "round": "od kola", "every": "jednou za kol", "enemies": "stojící nepřátelé",
        "allies_out": "vyřazení spojenci", "opponent": "protivník", "target": "cíl", "move": "tah", "band": "pásmo",
        "intent": "záměr", "achieved": "záměr se zdařil", "idle": "vlastní akce nepřítele", "strength": "síla ZÁSAHU",
        "harm_kind": "druh zranění",
    },
    "State": _STATE,
    "Cost": {"uses": "použití", "mag": "MAGy"},
    "Game": {"classes": "povolání", "bestiary": "bestiář", "changes": "změny", **_SETTINGS, **_SHARED, **USE},
    "GameSettings": _SETTINGS,
    "Difficulty": _GRADES,
    "Bar": {"hero_out": "VYŘAZENÍ hrdiny", "defeat": "porážka"},
    "Builds": {"array": "řada", "points": "body", "lowest": "nejméně", "highest": "nejvýše"},
    "TypicalFight": {
        **_SCENE, "kind": "druh", "weight": "váha", "levels": "úrovně", "rank": "síla nestvůry", "success": "úspěšnost",
    },
}
"""By the name of the table's class."""

_ATTACKS = {
    "spell": "kouzlo", "ranged": "střelba|na dálku", "melee": "nablízko|na blízko|zblízka", "touch": "dotyk|dotek",
}
_MOVES = {
    "ztec": "ZTEČ", "zakernost": "ZÁKEŘNOST", "navzdory": "NAVZDORY", "help": "pomoc", "certain_hit": "jistý ZÁSAH",
    "certain_danger": "jisté nebezpečí",
}
_BANDS = {"strong": "10+|silná trefa", "weak": "7–9|slabá trefa", "miss": "POTÍŽE"}

WORDS: dict[str, dict[str, str]] = {
    "position": {"advantage": "VÝHODNÉ", "even": "ROVNÉ", "disadvantage": "NEVÝHODNÉ"},
    "stat": _STATS,
    "attack": _ATTACKS,
    "stance": {"fights": "bojuje", "flees": "prchá", "helpless": "bezbranný|bezmocný"},
    "reaction": {"flees": "prchá", "yields": "vzdává se|vzdá se"},
    "reach": {"any": "libovolný|na dálku", "close": _ATTACKS["melee"]},
    "policy": {
        "steady": "vytrvalec", "aggressive": "útočník", "cautious": "opatrník", "guarded": "obránce",
        "tactician": "taktik", "random": "náhoda", "optimal": "optimální hra", "skilled": "zkušená hra",
    },
    "targeting": {
        "focus": "všichni na jednoho", "spread": "rozdělit se", "weakest": "nejslabší první",
        "dangerous": "nejnebezpečnější první", "free": "vlastní volba",
    },
    "intent": {
        "harm": "zranit", "push": "zatlačit", "finish": "vyřadit", "break_out": "probít se", "slip_out": "vyklouznout",
        "climb": "získat VÝHODNÉ postavení|získat výhodu", "seize": "prosadit cíl silou", "dash": "proklouznout k cíli",
        "level": "získat stejnou výhodu", "withdraw": "ustoupit z boje", "help": "pomoci spojenci",
        "first_aid": "poskytnout první pomoc", "avoid": "vyhnout se",
    },
    "option": {
        "press": "dorážet", "cover": "krýt se", "clean": "plný úspěch", "risky_press": "dorážet za cenu NEPŘÍJEMNOSTI",
        "risky_cover": "krýt se za cenu NEPŘÍJEMNOSTI", "risky": "úspěch za cenu NEPŘÍJEMNOSTI",
        "careful": "udeřit opatrně", "pay": "zaplatit cenu", "refuse": "odmítnout cenu", "blood": "přijmout zranění",
        "ground": "couvnout",
    },
    "move": {**_MOVES, "none": "žádný", "attack": "útok"},
    "band": _BANDS,
    "row": {"always": "VŽDY", **_BANDS},
    "complication": {
        "partial": "částečný úspěch", "price": "cena", "lesser_evil": "menší zlo", "future": "budoucí potíže",
    },
    "hard move": {"harm": "zranění", "position": "postavení"},
    "idle move": {"danger": "nebezpečí", "clash": "ZTEČ", "move": "tah PJ"},
    "GM move": {"none": "žádný", "any": "libovolný", "hard": "tvrdý"},
    "style": {"fair": "nestranný", "cruel": "krutý", "kind": "laskavý"},
    "aim": {
        "win": "výhra", "standing": "nikdo nevyřazen", "balanced": "obojí napůl", "flawless": "výhra bez VYŘAZENÍ",
    },
    "method": {"auto": "automaticky", "exact": "přesně", "learned": "učením"},
    "way": {"force": "silou", "navzdory": "NAVZDORY", "either": "obojím"},
    "kind": {
        "seize": "zmocnit se", "stop": "zastavit", "duel": "souboj", "pack": "smečka", "boss": "silný protivník",
        "ambush": "přepadení", "trap": "past", "objective": "úkol",
    },
    "order": {"listed": "popořadě", "random": "náhodně"},
    "recovery": {"full": "úplně"},
    "span": {"fight": "boj", "campaign": "tažení"},
    "trigger": {
        "always": "vždy", "fight_start": "začátek boje", "round_start": "začátek kola", "turn": "začátek tahu",
        "action": "akce", "roll": "hod", "result": "výsledek hodu", "hit": "udělí ZÁSAH", "struck": "obdrží ZÁSAH",
        "fall": "VYŘAZENÍ", "turn_end": "konec tahu", "round_end": "konec kola",
    },
    "word": {"own": "vlastní", "ally": "spojenec", "enemy": "nepřítel", "first": "první", "most_hurt": "nejzraněnější"},
    "target": {
        "self": "sám", "opponent": "protivník", "ally": "spojenec", "self_or_ally": "sám nebo spojenec",
        "waiting_ally": "čekající spojenec", "allies": "spojenci", "enemies": "nepřátelé",
        "other_enemies": "ostatní nepřátelé",
    },
    "kind of harm": {**_ATTACKS, "fire": "oheň", "poison": "jed"},
    "grade": {"easy": "snadný", **_GRADES},
    "truth": {"true": "ano|pravda", "false": "ne|nepravda"},
    "value": {"level": "úroveň", "scale": "měřítko"},
    "parameter": {
        **_HITS, "against": "proti", "amount": "množství", "backup": "náhradní zbraň", "every": "jednou za kol",
        "extra": "tahy navíc", "from_harm": "od zranění", "harm": "zranění|ZÁSAH", "harm_kind": "druh zranění",
        "mag": "MAGy", "roll": "hod", "round": "od kola|kolo", "rounds": "počet kol|kola", "stat": "vlastnost",
        "strength": "síla ZÁSAHU|síla", "up_to": "nejvýše vrstev", "weapon": "zbraň",
    },
    "kind of preset": {
        "scenarios": "scénáře", "heroes": "hrdinové", "foes": "nepřátelé", "gm": "PJ", "rules": _SHARED["rules"],
        "abilities": "schopnosti", "games": "hry",
    },
    "side": {"heroes": "hrdinové", "foes": "nepřátelé"},
    "counter": {
        "dealt": "udělený ZÁSAH", "taken": "obdržený ZÁSAH", "complications": "NEPŘÍJEMNOSTI", "rounds": "kola",
    },
    "progress": {"fights": "boje", "campaigns": "tažení", "learning": "hledání zkušené hry"},
}
"""By what messages call such a word."""

PRESETS: dict[str, dict[str, str]] = {
    "scenarios": {
        "archers": "lučištníci", "bandit": "lapka", "bog": "bažina", "duel": "souboj", "expedition": "výprava",
        "party": "družina", "rampart": "val", "shaman": "šaman", "statue": "soška", "tournament": "turnaj",
    },
    "heroes": {
        "alchymista": "alchymista", "hranicar": "hraničář", "kouzelnik": "kouzelník", "valecnik": "válečník",
        "zlodej": "zloděj",
    },
    "foes": {
        "archer": "lučištník", "bandit": "lapka", "basilisk": "bazilišek", "dragon": "drak", "goblin": "goblin",
        "knight": "rytíř", "ogre": "zlobr", "orc": "skřet", "shaman": "šaman", "skeleton": "kostlivec",
        "troll": "troll", "wolf": "vlk",
    },
    "gm": {"gentle": "mírný", "harsh": "přísný", "standard": "běžný"},
    "rules": {
        "consequences": "důsledky voleb", "criticals": "kritické zásahy", "firm_refusal": "pevné odmítnutí",
        "get_free_first": "nejdřív se vymanit", "soft_navzdory": "měkké NAVZDORY", "teamwork": "spolupráce",
    },
    "abilities": {
        "ammunition": "střelivo", "area_spell": "plošné kouzlo", "backstab": "rána do zad", "berserk": "běsnění",
        "breath": "dech", "burst": "nápor", "cleave": "rozmach", "fear": "strach", "grab": "sevření",
        "healing_spell": "léčivé kouzlo", "knock_back": "odhození", "leader": "vůdce", "multiattack": "více útoků",
        "protector": "ochránce", "rage": "zuřivost", "regeneration": "regenerace", "reinforcement": "posila",
        "reroll": "přehod", "resistance": "rezistence|odolnost", "second_phase": "druhá fáze", "stun": "omráčení",
        "summon": "vyvolání", "summoned": "vyvolaný", "sunder": "ničení zbroje", "venom": "jed",
    },
    "games": {"example": "vzorová hra"},
}

NOUNS = {
    "key": "klíč", "position": "postavení", "stat": "vlastnost", "attack": "druh útoku", "stance": "chování",
    "reaction": "reakce", "reach": "dosah", "policy": "styl hry", "targeting": "výběr cílů", "intent": "záměr",
    "option": "volba", "move": "tah", "band": "pásmo", "row": "řádek", "GM move": "tah PJ", "style": "styl PJ",
    "aim": "cíl", "method": "metoda", "way": "způsob", "kind": "druh", "order": "pořadí", "span": "období",
    "trigger": "okamžik", "word": "možnost", "target": "cíl", "kind of harm": "druh zranění", "value": "hodnota",
    "kind of preset": "druh vzoru", "side": "strana", "preset": "vzor", "example": "vzorový scénář", "hero": "hrdina",
    "foe": "nepřítel", "class": "povolání", "monster": "nestvůra", "status": "stav", "function": "funkce",
    "name": "název", "entry": "položka", "table or combatant": "oddíl, hrdina či nepřítel",
    "row or sheet": "řádek či list", "intent or move": "záměr či tah", "option, intent or move": "volba, záměr či tah",
    "choice of an ability": "volitelná schopnost", "metric": "ukazatel", "encounter": "střet", "table": "tabulka",
    "language": "jazyk", "topic": "téma", "engine": "způsob výpočtu",
}
"""What a message calls a word that it does not know."""
ARGUMENTS = {
    "fights": "počet bojů", "fight": "číslo boje", "seed": "semínko", "workers": "počet procesů",
    "counts": "počty", "stat": "vlastnost",
}
# fmt: on


def _joined(*sections: dict[str, str]) -> dict[str, str]:
    words = dict.fromkeys(word for section in sections for word in section)
    return {word: "|".join(section[word] for section in sections if word in section) for word in words}


_SECTIONS = KEYS | WORDS | PRESETS
_SECTIONS |= {
    "intent or move": _joined(WORDS["intent"], _MOVES),
    "option, intent or move": _joined(WORDS["option"], WORDS["intent"], _MOVES),
    "preset": _joined(*PRESETS.values()),
    "key of an ability": KEYS["Ability"] | WORDS["parameter"],
    "example": PRESETS["scenarios"],
}
_ANYWHERE = {word: czech for section in reversed(_SECTIONS.values()) for word, czech in section.items()}
_ANYWHERE |= {"stat": "vlastnost", "ally": "spojenec"}


def section(within: str) -> dict[str, list[str]]:
    """Every spelling of the keys of one table, the words of one sort, or the presets of one kind."""
    return {word: czech.split("|") for word, czech in _SECTIONS.get(within, {}).items()}


def czech_for(word: str, within: str = "") -> str | None:
    czech = _SECTIONS.get(within, {}).get(word) or _ANYWHERE.get(word)
    return czech and czech.partition("|")[0]


def typed(word: str, within: str) -> str:
    """As one would type it in the current language. Any word that is not of `within` stays as it is."""
    if current() != "cs" or word not in _SECTIONS.get(within, {}):
        return word
    czech = czech_for(word, within) or word
    return czech.replace(" ", "_").replace("–", "-") if within in (*KEYS, "key of an ability") else czech
