"""The forecast of small fights, against their exact chances as icepool works them out."""

from collections import defaultdict

import pytest
from icepool import Die, d4, d6, d8, d20

DICE_TWICE = 'damage.crit = "dice-twice"'
PARTY_GOES_FIRST = float((d20 >= d20).probability(True))


def dealt(bonus, armor, dice, plus=0, defence=lambda points: points):
    """The damage of one attack, with a 0 for a miss."""

    def by_face(face):
        if face == 20:
            return (dice + dice + plus).map(defence)
        return (dice + plus).map(defence) if face > 1 and face + bonus >= armor else 0

    return d20.map(by_face)


def chance_to_win_duel(hero_hp, heros_turn, foe_hp, foes_turn):
    def turns_to_deal(hp, turn):
        """Hardly one duel in a million lasts the 40 turns."""

        def play(state):
            left, turns = state
            return turn.map(lambda points: (max(left - points, 0), turns + 1)) if left else state

        return Die([(hp, 0)]).map(play, star=False, repeat=40).marginals[1]

    hero, foe = turns_to_deal(foe_hp, heros_turn), turns_to_deal(hero_hp, foes_turn)
    first, second = (float(wins.probability(True)) for wins in (hero <= foe, hero < foe))
    return PARTY_GOES_FIRST * first + (1 - PARTY_GOES_FIRST) * second


def forecast(hp, options=""):
    answer = hp.json(f"odds --fights 6000 {options}")["forecast"]
    return answer["plans"], answer["error"]


def test_a_duel(hp):
    hero = 'max_hp = 20, armor = 14, attacks = ["sword +4 1d8"]'
    hp.party(DICE_TWICE, hero=hero, foes={"foe": 'max_hp = 15, armor = 13, attacks = "axe +4 1d8"'})
    exact = chance_to_win_duel(20, dealt(4, 13, d8), 15, dealt(4, 14, d8))

    plans, error = forecast(hp)

    assert round(exact, 3) == 0.717
    assert error < 0.013
    assert plans["now"]["win"] == pytest.approx(exact, abs=error)
    assert plans["now"]["death"] == pytest.approx(1 - exact, abs=error)


def test_defences(hp):
    hero = 'max_hp = 14, armor = 12, resist = ["sharp"], attacks = ["brand +3 1d6+1 fire"]'
    defences = 'vulnerable = "fire", reduction = 9'
    foe = f'max_hp = 22, armor = 15, {defences}, attacks = "saw +6 1d8+2 sharp"'
    hp.party(DICE_TWICE, hero=hero, foes={"foe": foe})
    doubled = dealt(3, 15, d6, 1, lambda points: 2 * points)  # which also gets past the reduction
    halved = dealt(6, 12, d8, 2, lambda points: (points + 1) // 2)

    plans, error = forecast(hp)

    assert plans["now"]["win"] == pytest.approx(
        chance_to_win_duel(14, doubled, 22, halved), abs=error
    )


def test_several_attacks(hp):
    hero = 'max_hp = 25, armor = 16, attacks = ["2 knives +5 1d4+1", "spark 30% 1d6"]'
    foe = 'max_hp = 24, armor = 12, attacks = ["3 claws +3 1d6 sharp + 1d4 toxic"]'
    hp.party(DICE_TWICE, hero=hero, foes={"foe": foe})
    heros_turn = 2 @ dealt(5, 12, d4, 1) + Die([d6, 0], times=[3, 7])
    exact = chance_to_win_duel(25, heros_turn, 24, 3 @ dealt(3, 16, d6 + d4))

    plans, error = forecast(hp)

    assert plans["now"]["win"] == pytest.approx(exact, abs=error)


def test_a_recovery_with_dice(hp):
    hero = 'hp = 2, max_hp = 20, armor = 14, attacks = ["sword +4 1d8"]'
    rules = f'{DICE_TWICE}\ndrink.heals = "1d8*2"'
    hp.party(rules, hero=hero, foes={"foe": 'max_hp = 9, armor = 13, attacks = "axe +4 1d8"'})
    sword, axe = dealt(4, 13, d8), dealt(4, 14, d8)
    exact = sum(chance_to_win_duel(2 + 2 * face, sword, 9, axe) for face in d8.outcomes()) / 8

    plans, error = forecast(hp)

    assert plans["drink"]["win"] == pytest.approx(exact, abs=error)


class Pair:
    """Ada, Bo and then an ogre take turns. A hero is (HP, Death Points, drinks left)."""

    DEADLY = 2
    SWORD = dealt(4, 12, d4)
    CLUB = dealt(6, 12, d6)

    def __init__(self, drinks):
        self.ends = defaultdict(float)
        states = {((5, 0, drinks), (5, 0, drinks), 10): 1.0}
        while sum(states.values()) > 1e-5:
            for turn in (self.hero_acts, self.swap, self.hero_acts, self.swap, self.ogre_acts):
                states = self.after(turn, states)

    def after(self, turn, states):
        later = defaultdict(float)
        for state, chance in states.items():
            for (ada, bo, ogre), share in turn(*state):
                if not ogre:
                    self.ends["win"] += chance * share
                if not (ada[0] or bo[0]) or (not ogre and self.DEADLY in (ada[1], bo[1])):
                    self.ends["death"] += chance * share
                if ogre and (ada[0] or bo[0]):
                    later[ada, bo, ogre] += chance * share
        return later

    def swap(self, hero, friend, ogre):
        yield (friend, hero, ogre), 1

    def hero_acts(self, hero, friend, ogre):
        if not hero[0]:
            yield ((0, min(hero[1] + 1, self.DEADLY), hero[2]), friend, ogre), 1
        elif not friend[0] and friend[1] < self.DEADLY and friend[2]:
            for points, share in chances(d6):
                yield (hero, (min(points, 5), friend[1], 0), ogre), share
        else:
            for points, share in chances(self.SWORD):
                yield (hero, friend, max(ogre - points, 0)), share

    def ogre_acts(self, ada, bo, ogre):
        standing = bool(ada[0]) + bool(bo[0])
        for points, share in chances(self.CLUB):
            if ada[0]:
                yield ((max(ada[0] - points, 0), *ada[1:]), bo, ogre), share / standing
            if bo[0]:
                yield (ada, (max(bo[0] - points, 0), *bo[1:]), ogre), share / standing


def chances(die):
    return [(outcome, ways / die.denominator()) for outcome, ways in die.items()]


def test_a_pair_with_death_points_and_a_poured_drink(hp):
    hero = 'max_hp = 5, armor = 12, attacks = ["sword +4 1d4"], acts_at = '
    ogre = 'max_hp = 10, armor = 12, attacks = ["club +6 1d6"], acts_at = 1'
    rules = f"{DICE_TWICE}\ndeath.points = 2\nslap.enabled = false"
    hp.party(rules, ada=f"{hero}3", bo=f"{hero}2", foes={"ogre": ogre})
    hp.write(f"format = 4\n{hp.text}")
    exact, with_no_drink = Pair(drinks=1).ends, Pair(drinks=0).ends

    plans, error = forecast(hp)

    assert exact["death"] > 1 - exact["win"] + 4 * error  # some die in a fight that is won
    assert with_no_drink["death"] > exact["death"] + 4 * error
    assert plans["now"]["win"] == pytest.approx(exact["win"], abs=error)
    assert plans["now"]["death"] == pytest.approx(exact["death"], abs=error)
