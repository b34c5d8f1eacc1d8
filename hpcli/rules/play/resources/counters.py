"""Spell Points and counters: spent, regained and refilled."""

from collections.abc import Container

from hpcli.rules.dice.amounts import die
from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Counter, Creature, Refill
from hpcli.rules.names.targets import find_one
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import fold, starting, unknown


@rule
def spend(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Spend Spell Points or a counter, which never overdraw."""
    creature = find_one(scene.party, name, markers=True)
    key, pool = _pool(creature, counter)
    points, label = scene.points(amount), key or "SP"
    if points > pool.now:
        raise Refused(f"{creature.name} has only {pool.now} {label}, and cannot spend {points}.")
    spent = _holding(creature, key, pool.now - points)
    text = f"{creature.name} spends {points} {label}: {pool.now - points} of {pool.max} left."
    scene.tell("spend", creature, text, amount=points, becomes=spent)
    scene.put(spent)


@rule
def regain(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Regain Spell Points or a counter, up to the maximum."""
    creature = find_one(scene.party, name, markers=True)
    key, pool = _pool(creature, counter)
    now = min(pool.now + scene.points(amount), pool.max)
    refilled = _holding(creature, key, now)
    text = f"{creature.name} regains {now - pool.now} {key or 'SP'}: {now} of {pool.max}."
    scene.tell("regain", creature, text, amount=now - pool.now, becomes=refilled)
    scene.put(refilled)


def refill(scene: Scene, creature: Creature, refills: Container[Refill]) -> Creature:
    for key, counter in creature.counters.items():
        if (
            "breath" if counter.recharges_on else counter.refill
        ) in refills and counter.now < counter.max:
            text = f"{creature.name} has {counter.max} {key} again."
            scene.tell("regain", creature, text, amount=counter.max - counter.now)
            creature = scene.put(_holding(creature, key, counter.max))
    return creature


def recharge(scene: Scene, creature: Creature) -> Creature:
    """Roll a d6, in the open, for each spent counter that recharges."""
    for key, counter in creature.counters.items():
        if counter.recharges_on and counter.now < counter.max:
            roll = scene.roll(die(6))
            if roll.total in counter.recharges_on:
                text = f"{creature.name} recharges {key} ({roll})."
                scene.tell("regain", creature, text, amount=counter.max - counter.now, roll=roll)
                creature = scene.put(_holding(creature, key, counter.max))
            else:
                text = f"{creature.name} does not recharge {key} ({roll}, not {counter.refill})."
                scene.tell("roll", creature, text, roll=roll)
    return creature


def counters_meant(creature: Creature, word: str) -> list[str]:
    """By the start of its name, or else of a later word in it: `breath` for `fire-breath`."""
    return starting(word, creature.counters) or [
        key for key in creature.counters if f"_{fold(word)}" in fold(key)
    ]


def _pool(creature: Creature, counter: str | None) -> tuple[str | None, Counter]:
    """The counter that is meant and its key, or else the Spell Points."""
    if counter is None:
        if creature.max_sp:
            return None, Counter(creature.sp, creature.max_sp)
        held = creature.counters
        remedy = Hint("name_counter", *held) if held else Hint("set_field", creature.key, "max_sp")
        raise Refused(f"{creature.name} has no Spell Points.", remedy)
    if len(keys := counters_meant(creature, counter)) == 1:
        return keys[0], creature.counters[keys[0]]
    if fold(counter) == "sp":
        return _pool(creature, None)
    cause = f"{creature.name} has no counter {counter!r}."
    if not creature.counters:
        raise BadInput(cause, Hint("add_counter", creature.key, counter))
    raise unknown(cause, counter, keys or creature.counters)


def _holding(creature: Creature, key: str | None, now: int) -> Creature:
    if key is None:
        return creature._replace(sp=now)
    counters = {**creature.counters, key: creature.counters[key]._replace(now=now)}
    return creature._replace(counters=FrozenMap(counters))
