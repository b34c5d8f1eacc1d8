"""What runs out and comes back: supplies, Spell Points and counters."""

from collections.abc import Container
from typing import NamedTuple

from hpcli.model.containers import FrozenMap
from hpcli.model.dice import die
from hpcli.model.errors import BadInput, Hint, Refused
from hpcli.model.names import find_one
from hpcli.model.party import Counter, Creature, Party, Refill
from hpcli.model.words import capital, fold, lookup_noun, prefix_matches, unknown_word_error

from .scene import Scene, rule


class Stock(NamedTuple):
    """A supply that the party lists, and how many it has."""

    key: str
    left: int


def find_stock(party: Party, name: str | None) -> Stock | None:
    """Return the supply of this name, in the singular or plural, or None if it is not listed."""
    key = name and lookup_noun(name, party.supplies)
    return Stock(key, party.supplies[key]) if key else None


def require(scene: Scene, name: str | None, wanted: int) -> None:
    """Refuse if the supply is listed and has fewer than are wanted."""
    supply = find_stock(scene.party, name)
    if supply and supply.left < wanted:
        verb = "is" if supply.left == 1 else "are"
        cause = f"That needs {wanted} of the {supply.key}, but there {verb} {supply.left} left."
        raise Refused(cause, Hint("restock", supply.key))


def take(scene: Scene, name: str | None, wanted: int, *, secret: bool = False) -> None:
    """Use up some of a supply if it is listed, or refuse if there are too few."""
    require(scene, name, wanted)
    supply = find_stock(scene.party, name)
    if not supply or not wanted:
        return
    left = supply.left - wanted
    scene.set_supplies({**scene.party.supplies, supply.key: left})
    text = f"{capital(supply.key)}: {wanted} used, {left or 'none'} left."
    scene.tell("supply", None, text, amount=wanted, secret=secret, topic=supply.key, change=-wanted)


@rule
def spend(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Spend Spell Points, or uses of a counter. Spending more than there is left is refused."""
    creature = find_one(scene.party, name, markers=True)
    pay(scene, creature, _pool_key(creature, counter), scene.roll_points(amount))


def pay(scene: Scene, creature: Creature, key: str | None, points: int) -> None:
    """Take points from a counter, or from Spell Points if `key` is None."""
    pool = pool_of(creature, key)
    label = key or "SP"
    if points > pool.now:
        raise Refused(f"{creature.name} has only {pool.now} {label}, and cannot spend {points}.")
    left = pool.now - points
    after = _with_pool_at(creature, key, left)
    predicate = f"spends {points} {label}: {left} of {pool.max} left."
    scene.tell_of("spend", creature, predicate, amount=points, becomes=after, topic=label)
    scene.put(after)


@rule
def regain(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Regain Spell Points, or uses of a counter, up to the maximum."""
    creature = find_one(scene.party, name, markers=True)
    key = _pool_key(creature, counter)
    pool = pool_of(creature, key)
    label = key or "SP"
    total = min(pool.now + scene.roll_points(amount), pool.max)
    gained = total - pool.now
    after = _with_pool_at(creature, key, total)
    predicate = f"regains {gained} {label}: {total} of {pool.max}."
    scene.tell_of("regain", creature, predicate, amount=gained, becomes=after, topic=label)
    scene.put(after)


def refill(scene: Scene, creature: Creature, refills: Container[Refill]) -> Creature:
    """Fill each counter that refills on one of these occasions.

    A counter that recharges on a d6 is also filled by a breath.
    """
    for key, counter in creature.counters.items():
        occasion = "breath" if counter.recharges_on else counter.refill
        missing = counter.max - counter.now
        if occasion in refills and missing > 0:
            predicate = f"has {counter.max} {key} again."
            scene.tell_of("regain", creature, predicate, amount=missing, topic=key)
            creature = scene.put(_with_pool_at(creature, key, counter.max))
    return creature


def recharge(scene: Scene, creature: Creature) -> Creature:
    """Roll a d6 for each spent counter that recharges."""
    for key, counter in creature.counters.items():
        missing = counter.max - counter.now
        if not counter.recharges_on or missing <= 0:
            continue
        roll = scene.roll(die(6))
        if roll.total in counter.recharges_on:
            predicate = f"recharges {key} ({roll})."
            scene.tell_of("regain", creature, predicate, amount=missing, roll=roll, topic=key)
            creature = scene.put(_with_pool_at(creature, key, counter.max))
        else:
            predicate = f"does not recharge {key} ({roll}, not {counter.refill})."
            scene.tell_of("roll", creature, predicate, roll=roll)
    return creature


def matching_counters(creature: Creature, word: str) -> list[str]:
    """Return the keys of the counters that start with the word.

    If none does, a later word of a key may start with it: `breath` finds `fire-breath`.
    """
    if keys := prefix_matches(word, creature.counters):
        return keys
    later_word = f"_{fold(word)}"
    return [key for key in creature.counters if later_word in fold(key)]


def pool_of(creature: Creature, key: str | None) -> Counter:
    """Return a counter, or the creature's Spell Points as one if `key` is None."""
    return Counter(creature.sp, creature.max_sp) if key is None else creature.counters[key]


def _pool_key(creature: Creature, word: str | None) -> str | None:
    """Return the key of the counter that a word means, or None for Spell Points."""
    counters = creature.counters
    if word is not None:
        keys = matching_counters(creature, word)
        if len(keys) == 1:
            return keys[0]
        if fold(word) != "sp":
            cause = f"{creature.name} has no counter {word!r}."
            if not counters:
                raise BadInput(cause, Hint("add_counter", creature.key, word))
            raise unknown_word_error(cause, word, keys or counters)
    if creature.max_sp:
        return None
    cause = f"{creature.name} has no Spell Points."
    if not counters:
        raise Refused(cause, Hint("set_field", creature.key, "max_sp"))
    raise Refused(cause, Hint("name_counter", *counters))


def _with_pool_at(creature: Creature, key: str | None, points: int) -> Creature:
    """Return the creature with a counter set to `points`, or its Spell Points if `key` is None."""
    if key is None:
        return creature._replace(sp=points)
    counter = creature.counters[key]._replace(now=points)
    return creature._replace(counters=FrozenMap({**creature.counters, key: counter}))
