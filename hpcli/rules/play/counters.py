"""Spell Points and counters: spent, regained and refilled."""

from collections.abc import Container

from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Counter, Creature
from hpcli.rules.schema.kinds import FrozenMap
from hpcli.rules.words import fold, listing, lookup, suggest

from .scene import Scene, rule
from .targets import find_one, typed


@rule
def spend(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Spend Spell Points or a counter, which never overdraw."""
    creature = find_one(scene.party, name)
    key, pool = _pool(creature, counter)
    points, label = scene.points(amount), key or "SP"
    if points > pool.now:
        raise Refused(f"{creature.name} has only {pool.now} {label}, and cannot spend {points}.")
    left = pool.now - points
    scene.tell("spend", creature, f"{creature.name} spends {points} {label}: {left} of {pool.max} left.")
    scene.put(_holding(creature, key, left))


@rule
def regain(scene: Scene, name: str, amount: str | int, *, counter: str | None = None) -> None:
    """Regain Spell Points or a counter, up to the maximum."""
    creature = find_one(scene.party, name)
    key, pool = _pool(creature, counter)
    now = min(pool.now + scene.points(amount), pool.max)
    scene.tell(
        "regain", creature, f"{creature.name} regains {now - pool.now} {key or 'SP'}: {now} of {pool.max}."
    )
    scene.put(_holding(creature, key, now))


def refill(scene: Scene, creature: Creature, refills: Container[str]) -> Creature:
    for key, counter in creature.counters.items():
        if counter.refill in refills and counter.now < counter.max:
            scene.tell("regain", creature, f"{creature.name} has {counter.max} {key} again.")
            creature = scene.put(_holding(creature, key, counter.max))
    return creature


def _pool(creature: Creature, counter: str | None) -> tuple[str | None, Counter]:
    """The counter that is meant and its key, or else the Spell Points."""
    setter = f"hp set {typed(creature.key)}"
    if counter is None:
        if creature.max_sp:
            return None, Counter(creature.sp, creature.max_sp)
        held = listing((f"--counter {name}" for name in creature.counters), "or")
        raise Refused(f"{creature.name} has no Spell Points. Use {held or f'`{setter} max_sp=4`'}.")
    started = [name for name in creature.counters if fold(name).startswith(fold(counter))]
    key = lookup(counter, started) or (started[0] if counter and len(started) == 1 else None)
    if key is None:
        made = f"Make it with `{setter} counters.{typed(counter)}=2`."
        hint = suggest(counter, creature.counters) if creature.counters else made
        raise BadInput(f"{creature.name} has no counter {counter!r}. {hint}")
    return key, creature.counters[key]


def _holding(creature: Creature, key: str | None, now: int) -> Creature:
    if key is None:
        return creature._replace(sp=now)
    counters = {**creature.counters, key: creature.counters[key]._replace(now=now)}
    return creature._replace(counters=FrozenMap(counters))
