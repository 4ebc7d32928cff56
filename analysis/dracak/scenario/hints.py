"""What people write in place of a key or a word, in other games' terms or in Czech.

Being listed here only gets a word suggested, since it can mean another thing to another designer. The Czech that is
accepted is in `czech.py`.
"""

# Where a word is listed twice, the first entry that fits the table is the one suggested.
MISTAKEN_FOR = {
    "piercing": "ignores_armour ignores_armor ignore_armour ignore_armor armour_piercing armor_piercing ap "
    "penetration ignoruje_zbroj prurazna prurazny prurazne pruraznost prubojnost",
    "wounds": "boxes zraneni rany",
    "weapon": "harm damage dmg hit attack zbran utok utocnost zasah poskozeni ujma",
    "harm": "damage dmg hit weapon hp wounds zbran zasah poskozeni ujma zraneni",
    "endurance": "hp hit_points hitpoints health life lives zivoty zivot zivotu zdravi vydrz zivotaschopnost",
    "armour": "ac defence defense zbroj brneni obrana ochrana",
    "name": "jmeno nazev",
    "title": "name jmeno nazev nadpis",
    "count": "number amount quantity pocet",
    "stats": "attributes abilities vlastnosti atributy staty",
    "position": "postaveni pozice",
    "morale": "moralka",
    "light": "lehke lehka",
    "heavy": "tezke tezka",
    "heroes": "party players characters hrdinove hrdina postavy druzina",
    "foes": "enemies enemy monsters monster nepratele nepritel protivnici protivnik nestvury",
    "policy": "strategy tactics strategie taktika",
    "gm": "dm pj vypravec",
    "rules": "pravidla",
    "dice": "kostky",
    "campaign": "tazeni kampan",
    "objective": "goal cil",
    "heal": "leceni",
    "mag": "mana magenergie magie",
    "sil": "str strength sila",
    "obr": "dex dexterity obratnost",
    "odl": "con constitution odolnost",
    "int": "intelligence inteligence",
    "cha": "charisma",
    "melee": "close zblizka na_blizko nablizko",
    "ranged": "bow strelba na_dalku",
    "spell": "magic kouzlo",
    "touch": "dotek dotyk",
}
