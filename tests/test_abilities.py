"""Each shipped ability that the reference cases leave out, against a figure worked out by hand. See `by_hand`."""

import pytest

import dracak
from by_hand import HIT, MISS, STRONG, WEAK, check, exactly, fight, foe, gm, hero, hit, miss, plays, share, strong

DUMMY = {"stance": "helpless", "endurance": 30}
ONE_ROUND = {"deadline": 1}


def using(name, **parameters):
    return [{"use": name, **parameters}]


def own(**trigger):
    return [{"name": "own", "triggers": [trigger]}]


def certain(harm, **keys):
    return {"danger": {"harm": harm, "certain": True, **keys}}


class TestAmmunition:
    def test_the_backup_takes_over(self):
        archer = hero(weapon=3, abilities=using("ammunition", uses=2, backup="1d2"))
        check(fight(4, heroes=[archer], foes=[foe(**DUMMY)]), dealt=3 + 3 + 1.5 + 1.5)

    def test_a_miss_spends_a_shot(self):
        archer = hero(weapon=3, abilities=using("ammunition", uses=1, backup=1))
        check(fight(2, heroes=[archer], foes=[foe(opponents=0)]), dealt=3 * HIT + 1 * HIT)


class TestHealingSpell:
    def healer(self, **keys):
        return hero("Healer", mag=1, weapon=0, endurance=3, abilities=using("healing_spell", **keys))

    def test_it_heals_the_most_hurt_and_spends_the_mag(self):
        # The first trap does 1 to the healer and 2 to the ally. The second does 2 to the ally alone.
        heroes = [self.healer() | {"armour": 1}, hero(weapon=0, endurance=4)]
        scenario = fight(heroes=heroes, foes=[foe(**DUMMY)], script=[certain(2), certain(2)], objective={"deadline": 3})
        result = check(scenario, hero_out=0)
        assert share(result.abilities, ability="healing_spell") == exactly(1)
        check(scenario | {"policy": plays("harm", abilities={"healing_spell": False})}, hero_out=1)

    def test_a_named_policy_waits_until_it_is_worth_it(self):
        scenario = fight(heroes=[self.healer()], foes=[foe(**DUMMY)], script=[certain(1)], objective=ONE_ROUND)
        eager = plays("harm", when=[{"harm": 1, "abilities": {"healing_spell": True}}])
        uses = [share(dracak.solve(scenario, policy=policy).abilities) for policy in ("guarded", eager)]
        assert uses == [0, 1]

    def test_the_healer_stands_aside(self):
        check(fight(3, heroes=[self.healer()], script=[certain(2)]), navzdory=1, taken=2 + 2 * MISS, hero_out=0)


class TestAreaSpell:
    def test_it_strikes_every_foe_less_armour(self):
        caster = hero(attack="spell", mag=2, abilities=using("area_spell", harm=3))
        # One MAG pays for it, and the other goes on the roll.
        check(fight(1, heroes=[caster], foes=[foe(), foe(armour=1), foe(armour=5)]), navzdory=1, dealt=5 * hit(1))

    def test_its_cost_is_not_also_spent_on_the_roll(self):
        caster = hero(attack="spell", mag=1, abilities=using("area_spell"))
        check(fight(1, heroes=[caster], foes=[foe(endurance=2, count=2)]), win=HIT, dealt=4 * HIT)

    def test_it_is_kept_for_two_foes(self):
        check(fight(1, heroes=[hero(attack="spell", mag=1, abilities=using("area_spell"))]), ztec=1)


class TestMultiattack:
    def test_a_hero_turns_to_the_next_foe(self):
        foes = [foe(stance="helpless", endurance=2, count=3)]
        for extra, wins in ((1, 0), (2, 1)):
            check(
                fight(heroes=[hero(abilities=using("multiattack", extra=extra))], foes=foes, objective=ONE_ROUND),
                win=wins,
            )

    def test_a_foe_acts_though_engaged(self):
        scenario = fight(foes=[foe(abilities=using("multiattack", extra=2))], objective=ONE_ROUND)
        check(scenario, exchanges=3, navzdory=2, taken=2 + MISS + 2 * 2 * MISS)


class TestGrab:
    def test_the_hero_struggles_until_free(self):
        # The first ZTEČ always holds the hero. A missed struggle is a hit, and so holds them anew.
        scenario = fight(3, heroes=[hero(stats={"OBR": 3})], foes=[foe(abilities=using("grab"))])
        check(scenario, ztec=1 + HIT, navzdory=1 + MISS)

    def test_it_ends_when_the_foe_falls(self):
        foes = [foe(endurance=2, abilities=using("grab")), foe(**DUMMY)]
        check(fight(2, foes=foes), navzdory=0, dealt=2 + STRONG + 2)


def test_knock_back_costs_a_step_if_the_hit_is_strong_enough():
    # Only a press reaches 3, and then the cornered foe can be finished.
    scenario = fight(2, heroes=[hero(abilities=using("knock_back", strength=3))], policy=plays("finish", "harm"))
    check(scenario, win=STRONG * HIT)
    check(scenario | {"foes": [foe(footing=2)]}, win=0)


def test_fear_lowers_rolls_while_its_source_stands():
    foes = [foe("Wraith", endurance=2, abilities=using("fear", roll=-2)), foe(weapon=0)]
    # The wraith falls to the first ZTEČ. Then comes the other foe's attack, and a ZTEČ with no fear.
    check(fight(3, foes=foes), dealt=2 + strong(-2) + 2 + STRONG, taken=2 + miss(-2) + MISS * 0 + MISS)


def test_a_leader_strengthens_allies_and_not_itself():
    heroes = [hero("Leader", abilities=using("leader", dealt=3)), hero()]
    check(fight(2, heroes=heroes, foes=[foe(**DUMMY)]), dealt=2 + 5)
    foes = [foe(), foe("Chief", stance="helpless", abilities=using("leader"))]
    check(fight(1, foes=foes), taken=3 + MISS)


class TestResistance:
    @pytest.mark.parametrize(("keys", "dealt"), [({"attack": "spell"}, 1), ({"harm_kind": "spell"}, 1), ({}, 2)])
    def test_it_goes_by_the_attack_or_the_kind(self, keys, dealt):
        check(fight(1, heroes=[hero(**keys)], foes=[foe(abilities=using("resistance"), **DUMMY)]), dealt=dealt)

    def test_it_holds_against_dangers_and_poison(self):
        proof = hero(abilities=using("resistance", against=["fire", "poison"], taken=-2))
        check(fight(heroes=[proof], foes=[], script=[certain(3, harm_kind="fire"), certain(3)]), taken=1 + 3)
        snake = foe(abilities=using("venom", strength=3))
        check(fight(1, heroes=[proof], foes=[snake]), taken=2 + MISS + 1)


def test_sunder_wears_armour_down_to_its_limit():
    scenario = fight(4, heroes=[hero(weapon=3, abilities=using("sunder", up_to=2))], foes=[foe(armour=3, **DUMMY)])
    check(scenario, dealt=0 + 1 + 2 + 2)


class TestArrivals:
    def test_a_reinforcement_comes_in_its_round(self):
        late = foe("Late", weapon=1, abilities=using("reinforcement", round=2))
        check(fight(foes=[foe(**DUMMY), late], objective={"deadline": 2}), exchanges=3, taken=MISS)

    def test_it_does_not_come_if_the_fight_is_won_first(self):
        late = foe("Late", abilities=using("reinforcement", round=2))
        result = check(fight(foes=[late, foe(endurance=2)]), win=1, exchanges=1)
        assert share(result.outs, combatant="Late") == 0

    def test_one_who_waits_has_not_fallen(self):
        foes = [foe(morale={"fallen": 1, "reaction": "yields"}), foe("Late", abilities=using("reinforcement"))]
        check(fight(1, foes=foes), ztec=1)

    def test_a_summoner_calls_one_a_round(self):
        foes = [foe(weapon=0, abilities=using("summon")), foe("Imp", weapon=1, count=3, abilities=using("summoned"))]
        # One imp attacks in round 1, and two in round 2.
        check(fight(foes=foes, objective={"deadline": 2}), navzdory=3)


def test_a_boss_rises_once_and_hits_harder():
    boss = foe(endurance=2, abilities=using("second_phase", dealt=2))
    result = check(fight(foes=[boss]), win=1, exchanges=2, taken=2 + 4 + 2 * MISS)
    assert share(result.outs, combatant="Foe") == exactly(1)


class TestReroll:
    def test_only_the_first_miss_is_rolled_again(self):
        scenario = fight(heroes=[hero(abilities=using("reroll"))], foes=[], script=[{"danger": {"harm": 1}}] * 2)
        result = check(scenario, navzdory=2, taken=MISS * MISS + (HIT * MISS * MISS + MISS * MISS))
        assert share(result.abilities) == exactly(1 - HIT**2)

    @pytest.mark.parametrize(
        ("per", "second"), [("fight", (1 - MISS**2) ** 2), ("campaign", HIT * (1 - MISS**2) + MISS * HIT**2)]
    )
    def test_its_use_lasts_a_fight_or_a_campaign(self, per, second):
        heroes = [hero(endurance=1, abilities=using("reroll", per=per))]
        scenario = fight(heroes=heroes, foes=[], script=[{"danger": {"harm": 1}}], campaign={"max_fights": 2})
        check(scenario, survival=[1 - MISS**2, second])

    def test_best_play_saves_it_for_the_roll_that_matters(self):
        script = [{"danger": {"harm": 1}}, {"danger": {"harm": 9}}]
        scenario = fight(heroes=[hero(abilities=using("reroll"))], foes=[], script=script, policy="optimal")
        check(scenario, win=1 - MISS**2)
        worth = dracak.choices(scenario).set_index("forbidden").value["reroll"]
        assert worth == exactly(MISS - MISS**2)


class TestBerserk:
    def test_it_lasts_its_rounds(self):
        raging = hero(abilities=using("berserk", rounds=2, dealt=3, taken=1))
        check(fight(3, heroes=[raging], foes=[foe(**DUMMY)]), dealt=5 + 5 + 2)
        check(fight(1, heroes=[raging]), taken=3 + MISS)

    def test_a_policy_says_when(self):
        late = plays("harm", abilities={"berserk": False}, when=[{"foe_harm": 4, "abilities": {"berserk": True}}])
        scenario = fight(3, heroes=[hero(abilities=using("berserk", dealt=3))], foes=[foe(**DUMMY)], policy=late)
        check(scenario, dealt=2 + 2 + 5)

    def test_random_play_tosses_for_it(self):
        fixed = foe(worst_position="even", **DUMMY)
        raging = hero(best_position="even", abilities=using("berserk", dealt=4))
        check(fight(1, heroes=[raging], foes=[fixed], policy="random"), dealt=2 + 4 / 2)


class TestADesignersOwn:
    def test_a_blast_on_falling_can_set_off_another(self):
        bomb = foe(stance="helpless", endurance=2, count=3, abilities=own(on="fall", to="allies", harm=2))
        check(fight(foes=[bomb]), win=1, exchanges=1, dealt=2 + 2 * 2)

    def test_an_action_with_no_move_leaves_the_foe_free_to_act(self):
        check(fight(2, heroes=[hero(abilities=own(on="action", to="opponent", harm=1))]), dealt=1, taken=2 * MISS)

    def test_the_opponent_in_an_enemys_hit_is_that_enemy(self):
        avenger = hero(abilities=own(on="hit", whose="enemy", to="opponent", harm=1))
        check(fight(1, heroes=[avenger]), dealt=2 + STRONG + 1, taken=2 + MISS)

    def test_what_is_sensible_may_depend_on_the_opponent(self):
        execution = own(on="action", to="opponent", harm=9, sensible={"target": {"harm": 4}})
        check(fight(3, heroes=[hero(abilities=execution)], foes=[foe(**DUMMY)]), dealt=2 + 2 + 9)

    def test_healing_counts_once_for_each_stack(self):
        triggers = [
            {"on": "fight_start", "give": "mending", "stacks": 2},
            {"during": "mending", "on": "round_end", "heal": 1},
        ]
        troll = foe(stance="helpless", endurance=3, abilities=[{"name": "own", "triggers": triggers}])
        check(fight(5, foes=[troll]), unfinished=1)

    def test_a_foe_brings_its_status_when_it_arrives(self):
        triggers = [
            {"on": "fight_start", "wait": True, "give": "fierce"},
            {"on": "round_start", "only_if": {"round": 2}, "arrive": True},
            {"during": "fierce", "on": "always", "dealt": 3},
        ]
        foes = [foe(**DUMMY), foe("Late", abilities=[{"name": "own", "triggers": triggers}])]
        check(fight(3, foes=foes), taken=5 * MISS)

    def test_thorns(self):
        spiky = foe(abilities=own(on="struck", only_if={"strength": 3}, to="opponent", harm=1))
        check(fight(1, foes=[spiky]), taken=2 + MISS + STRONG)

    def test_a_smite_is_paid_for_after_the_roll(self):
        smite = own(on="result", only_if={"band": "strong"}, choice=True, cost={"mag": 1}, dealt=2)
        check(fight(2, heroes=[hero(mag=1, abilities=smite)]), dealt=2 * (2 + STRONG) + 2 * (1 - (1 - STRONG) ** 2))

    def test_a_house_rules_band_counts_as_the_one_that_it_is_like(self):
        scenario = fight(
            1, heroes=[hero(abilities=using("cleave"))], foes=[foe(count=2)], rules={"bands": {"great": {"total": 12}}}
        )
        check(scenario, dealt=2 + STRONG + STRONG)

    def test_a_foe_put_to_flight_does_not_turn_back_when_it_heals(self):
        troll = foe(morale={"harm": 2}, abilities=using("regeneration", amount=9))
        check(fight(2, foes=[troll]), ztec=1, zakernost=1)


def test_nothing_heals_after_the_last_danger():
    troll = hero(endurance=3, abilities=using("regeneration"))
    # 1, healed, 1; then 2, 1, 2; and then 3.
    check(fight(heroes=[troll], foes=[], script=[certain(1)] * 2, campaign={"max_fights": 3}), survival=[1, 1, 0])


def test_a_danger_is_no_ally_of_the_foes():
    chief = foe(abilities=own(on="always", whose="ally", dealt=5))
    check(fight(1, foes=[chief], script=[certain(1)]), taken=1)


def test_regeneration_that_cancels_all_harm_is_unfinished():
    scenario = fight(
        foes=[foe(weapon=0, abilities=using("regeneration", amount=3))], gm=gm(hard=0), heroes=[hero(armour=1)]
    )
    for result in (dracak.solve(scenario), dracak.simulate(scenario, 50, seed=1)):
        assert result["unfinished"].value == 1


def test_random_play_picks_each_ally_alike():
    heroes = [hero("A", best_position="even", policy="random"), hero("B", weapon=1), hero("C", weapon=3)]
    scenario = fight(
        heroes=heroes, foes=[foe(opponents=0, worst_position="even")], objective=ONE_ROUND, rules={"help": True}
    )
    attack = STRONG * 2.5 + WEAK * 1.5
    helped = STRONG * hit(2) + WEAK * hit(1) + MISS * HIT
    check(scenario, dealt=(attack + 4 * HIT) / 2 + (helped + 3 * HIT) / 4 + (HIT + 3 * helped) / 4)
