"""Two evenings that are merged, against the same two played one after the other."""

import random
from collections import Counter
from typing import NamedTuple

import pytest
import tomli
from chaos import random_command
from conftest import EXAMPLE, merged, seeds

from hpcli.model.party import Party
from hpcli.model.records import field_values
from hpcli.model.states import conditions_in_force
from hpcli.rules import RandomDice, read_party

SETUP = [
    "supply rations=40 whiskey=9 torches=9",
    "set marcus counters.luck=2 counters.luck.refill=day",
    "set avery max_hp=60",
]
# These are mixed with the usual random commands, to which time and supplies seldom matter.
EXPEDITION = [
    "supply rations-=4", "supply rations-=4", "supply rations+=5", "meal", "drink avery",
    "drink marcus", "newday", "newday", "rest --days 7", "wait 2h", "timer torch 1h --repeat",
    "timer alarm 3d", "c wren poisoned --for 1h", "c avery rot --damage 1 --every day",
    "spend marcus 1 --counter luck", "spend wren 1", "damage avery 2",
    "foe add goblin --hp 7 --count 2", "foe add goblin --hp 7 --count 3",
]  # fmt: skip


class Parties(NamedTuple):
    base: Party
    ours: Party
    theirs: Party
    merged: Party
    in_turn: list[Party]  # ours and then theirs, and the other way round


@pytest.fixture(autouse=True)
def steady_dice(monkeypatch):
    """Make the same dice always roll the same, so that the order of play changes no roll."""
    roll = RandomDice.roll
    monkeypatch.setattr(RandomDice, "roll", lambda _, amount: roll(RandomDice(seed=1), amount))


def random_evening(chaos):
    """Return one to four random commands."""
    commands = []
    for _ in range(chaos.randint(1, 4)):
        if chaos.random() < 0.6:
            commands.append(chaos.choice(EXPEDITION))
        else:
            commands.append(random_command(chaos))
    return commands


def play(hp, text, commands):
    """Return the text after the commands, of which some may be refused."""
    hp.write(text)
    for command in commands:
        hp.attempt(f"{command} -q")
    return hp.text


def party_of(text):
    return read_party(tomli.loads(text))


def facts(party):
    """Return what a party says, under paths such as ("creatures", "wren", "hp")."""
    found = {("clock",): party.clock, ("fight",): party.fight}
    for name, left in party.supplies.items():
        found["supplies", name] = left
    for name, timer in party.timers.items():
        found["timers", name] = timer
    for key, creature in party.creatures.items():
        fields = field_values(creature)
        fields["used_today"] = sorted(fields["used_today"])
        for condition in fields.pop("conditions"):
            found["creatures", key, "conditions", condition.name] = condition
        for name, counter in fields.pop("counters").items():
            found["creatures", key, "counters", name] = counter
        for name, value in fields.items():
            found["creatures", key, name] = value
    return found


def faults(parties):
    """Return what the merge has lost, even if some order of play would give the same."""
    base, ours, theirs, result, _ = parties
    found = []
    for name, before in base.supplies.items():
        used = 2 * before - ours.supplies[name] - theirs.supplies[name]
        if result.supplies[name] != before - used:
            found.append(f"the {name} do not add up")

    for name, timer in result.timers.items():
        if not result.clock.left(timer.until):
            found.append(f"{name} is overdue")

    our_foes = {key: foe for key, foe in ours.foes.items() if key not in base.foes}
    their_foes = {key: foe for key, foe in theirs.foes.items() if key not in base.foes}
    if our_foes.keys() & their_foes.keys() and our_foes != their_foes:
        found.append("new foes share a key")

    for creature in result.creatures.values():
        found += missed_conditions(parties, creature)
        found += unspent_uses(parties, creature)
    return found


def as_it_is_today(parties, creature):
    """Return the creature as each side has it whose day is that of the merge."""
    versions = []
    for side in (parties.ours, parties.theirs):
        if side.clock.day == parties.merged.clock.day and creature.key in side.creatures:
            versions.append(side.creatures[creature.key])
    return versions


def missed_conditions(parties, creature):
    """Return a fault for each of a creature's conditions that has missed its time."""
    today = as_it_is_today(parties, creature)
    found = []
    for condition in conditions_in_force(parties.merged.rules, creature):
        if condition.until and not parties.merged.clock.left(condition.until):
            found.append(f"{condition.name} is overdue")
        if condition.is_daily and not any(own.has(condition.name) for own in today):
            found.append(f"{condition.name} has missed a day")
    return found


def unspent_uses(parties, creature):
    """Return a fault for each thing that a creature spent on a new day, and has back."""
    if parties.merged.clock.day == parties.base.clock.day:
        return []
    found = []
    for own in as_it_is_today(parties, creature):
        if Counter(own.used_today) - Counter(creature.used_today):
            found.append("a daily use is unspent")
        for name, counter in own.counters.items():
            if counter.refill == "day" and counter.now < creature.counters[name].now:
                found.append("a daily counter is unspent")
    return found


def has_newcomers(parties):
    """Return whether the merged fight has somebody in its order who was in neither side's."""
    if not parties.merged.fight:
        return False
    newcomers = set(parties.merged.fight.order)
    for side in (parties.ours, parties.theirs):
        if side.fight:
            newcomers -= set(side.fight.order)
    return bool(newcomers)


def is_second_copy(parties, key):
    """Return whether only playing in turn gives this creature, as both sides added the same."""
    our_keys = parties.ours.creatures.keys() - parties.base.creatures.keys()
    added_by_both = our_keys & parties.theirs.creatures.keys()
    return bool(added_by_both) and key not in parties.merged.creatures


def named_difference(parties, path):
    """Return the manual's name for why a fact differs from both orders of play, or None."""
    base, ours, theirs, result = (facts(party).get(path) for party in parties[:4])
    both_took_time = parties.base.clock not in (parties.ours.clock, parties.theirs.clock)

    if path == ("clock",):
        later = max(ours, theirs, key=lambda clock: clock.total)
        return "the later clock" if result == later else None
    if path == ("fight",) and has_newcomers(parties) and base in (ours, theirs):
        return "newcomers go last"
    if path[0] == "creatures" and is_second_copy(parties, path[1]):
        return "the same change"
    if path[-1] == "used_today" and parties.ours.clock.day != parties.theirs.clock.day:
        later = ours if parties.ours.clock.day > parties.theirs.clock.day else theirs
        return "the later clock" if result == (later or []) else None
    if path[0] == "supplies":  # `faults` has checked the sum
        return "played apart"
    if ours == theirs == result and ours != base:
        return "the same change"
    if path[-1] == "used_today" and both_took_time and result in (ours, theirs):
        return "the later clock"

    changed_by_one_at_most = base in (ours, theirs)
    changed = theirs if ours == base else ours
    if not changed_by_one_at_most or result != changed:
        return None
    if both_took_time and (path[0] == "timers" or "conditions" in path):
        return "the later clock"
    return "played apart"


def outcomes(parties):
    """Return ["equal"], or else the name of each way in which the merge differs from play."""
    result = facts(parties.merged)
    one_order, other_order = (facts(party) for party in parties.in_turn)
    if result in (one_order, other_order):
        return ["equal"]

    names = set()
    for path in result | one_order | other_order:
        if result.get(path) not in (one_order.get(path), other_order.get(path)):
            names.add(named_difference(parties, path) or f"unnamed: {path}")
    # With no name, each fact is that of one order of play, though not all of the same order.
    return sorted(names) or ["played apart"]


@seeds
def test_a_clean_merge_differs_from_playing_in_turn_only_as_the_manual_says(hp, seed):
    chaos = random.Random(f"evenings {seed}")
    base = play(hp, EXAMPLE, [*SETUP, *random_evening(chaos)])
    our_evening = random_evening(chaos)
    their_evening = random_evening(chaos)
    ours = play(hp, base, our_evening)
    theirs = play(hp, base, their_evening)
    in_turn = [play(hp, ours, their_evening), play(hp, theirs, our_evening)]

    exit_code, text = merged(hp, base, ours, theirs)

    if exit_code:
        assert exit_code == 1
        assert "<<<<<<<" in text
        return
    versions = [party_of(version) for version in (base, ours, theirs, text)]
    parties = Parties(*versions, in_turn=[party_of(version) for version in in_turn])
    named = {"equal", "the later clock", "the same change", "played apart", "newcomers go last"}
    assert faults(parties) == []
    assert set(outcomes(parties)) <= named
