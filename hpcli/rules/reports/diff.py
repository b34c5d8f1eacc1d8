"""The difference between two parties, in the game's words."""

from collections.abc import Callable, Iterator, Mapping

from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import state
from hpcli.rules.play.events import Event, EventKind, pool_changes
from hpcli.rules.play.harm.conditions import describe
from hpcli.rules.schema.records import leaves, plain
from hpcli.rules.sheets.query import as_text
from hpcli.rules.words import capital, duration

_UNITS = {
    "hp": "HP",
    "lp": "LP",
    "sp": "SP",
    "shield": "Shield HP",
    "death_points": "Death Points",
    "pounds_gained": "pounds gained",
}


def compare(old: Party, new: Party) -> Iterator[Event]:
    for key in {**old.creatures, **new.creatures}:
        was, now = old.creatures.get(key), new.creatures.get(key)
        if was and now:
            if changes := ", ".join(_changes(old, was, new, now)):
                yield Event(
                    "change",
                    key,
                    f"{now.name}: {changes}",
                    pools=pool_changes(was, now),
                    about=(key,),
                )
        elif now:
            yield Event(
                "add", key, f"{now.name}: new, with {now.hp} of {now.max_hp} HP", about=(key,)
            )
        elif was:
            yield Event("remove", key, f"{was.name}: removed", about=(key,))
    aspects: dict[EventKind, Callable[[Party], str]] = {
        "name": _name,
        "time": _time,
        "fight": _fight,
    }
    for kind, tell in aspects.items():
        if tell(old) != tell(new):
            turns = (party.fight.turn for party in (old, new) if party.fight and kind == "fight")
            yield Event(
                kind,
                None,
                f"{capital(kind)}: {tell(old)} -> {tell(new)}",
                about=tuple(dict.fromkeys(turns)),
            )
    if old.fight and new.fight and old.fight.order != new.fight.order:
        names = ", ".join(new.creatures[key].name for key in new.fight.order)
        yield Event("fight", None, f"Order: {names}", about=new.fight.order)
    tables: dict[tuple[EventKind, str], Callable[[Party], Mapping[str, object]]] = {
        ("rules", "Rules"): lambda party: plain(party.rules),
        ("supply", "Supplies"): lambda party: party.supplies,
        ("timer", "Timers"): lambda party: {
            name: f"until {_moment(t.until)}" for name, t in party.timers.items()
        },
        ("set", "Table"): lambda party: plain(party.table),
    }
    for (kind, label), table in tables.items():
        for name, before, after in _differences(table(old), table(new)):
            yield Event(kind, None, f"{label}: {name} {before} -> {after}")


def _changes(old: Party, was: Creature, new: Party, now: Creature) -> Iterator[str]:
    def fields(creature: Creature) -> dict[str, object]:
        counters = {
            name: f"{counter.now}/{counter.max}" for name, counter in creature.counters.items()
        }
        told_apart = {"conditions": None, "dead": None, "counters": counters}
        return dict(plain(creature) | told_apart | plain(creature.own))

    for name, before, after in _differences(fields(was), fields(now)):
        yield (
            f"{before} -> {after} {_UNITS[name]}"
            if name in _UNITS
            else f"{name} {before} -> {after}"
        )
    if state(old.rules, was) != (verdict := state(new.rules, now)):
        yield f"now {capital(verdict) if verdict == 'bloodied' else verdict}"
    if old.fight and new.fight:
        rolls = ({"initiative": fight.initiative.get(now.key)} for fight in (old.fight, new.fight))
        yield from (f"{name} {before} -> {after}" for name, before, after in _differences(*rolls))
    yield from (
        f"now {describe(new, held)}" for held in now.conditions if held not in was.conditions
    )
    yield from (
        f"no longer {capital(held.name)}" for held in was.conditions if not now.has(held.name)
    )


def _differences(
    old: Mapping[str, object], new: Mapping[str, object]
) -> Iterator[tuple[str, str, str]]:
    before, after = leaves(old), leaves(new)
    for path in before | after:
        if before.get(path) != after.get(path):
            yield ".".join(path), as_text(before.get(path)), as_text(after.get(path))


def _name(party: Party) -> str:
    return party.name or "none"


def _time(party: Party) -> str:
    return _moment(party.clock)


def _moment(clock: Clock) -> str:
    return f"day {clock.day}, {duration(clock.minutes)}"


def _fight(party: Party) -> str:
    fight = party.fight
    return f"round {fight.round}, {party.creatures[fight.turn].name}'s turn" if fight else "none"
