"""One creature's whole sheet, and the rules in force."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import SYSTEMS, Rules
from hpcli.rules.model.states import life_points
from hpcli.rules.schema.records import declarations, is_record, leaves, plain, values
from hpcli.rules.sheets.query import as_text
from hpcli.rules.words import count

from .labels import death_track, meaning, notes, verdict
from .layout import Cell, bar

if TYPE_CHECKING:
    from .terminal import Screen

_DEFENCES = ("immune", "resist", "vulnerable", "affinity", "absorb", "reduction", "threshold")


def draw_sheet(screen: Screen, party: Party, creature: Creature) -> None:
    word, colour = verdict(party.rules, creature)
    screen.say(f"{creature.name} ({creature.key}): {word}", f"bold {colour}")
    lines = (
        [("Conditions", ", ".join(notes(party, creature)))]
        if creature.veiled
        else _lines(screen, party, creature)
    )
    screen.grid(
        ["", ""], [[Cell(f"  {label}", "dim"), Cell(text)] for label, text in lines if text]
    )


def _lines(screen: Screen, party: Party, creature: Creature) -> Iterator[tuple[str, str]]:
    pools = {
        "HP": (creature.hp if creature.shows_hp else None, creature.full_hp),
        "LP": (life_points(party.rules, creature), creature.max_lp),
        "SP": (creature.sp, creature.max_sp),
    }
    for label, (now, most) in pools.items():
        if now is not None and most:
            yield label, f"{bar(screen.glyphs, max(now, 0) / most, 16)} {now}/{most}"
    yield "Death", death_track(screen.glyphs, party, creature)
    yield "Conditions", ", ".join(notes(party, creature))
    if creature.nature.recovers:
        left = {
            use: limit - creature.times_used(use) for use, limit in party.rules.daily_uses.items()
        }
        yield (
            "Left today",
            ", ".join(meaning(use) + f" x{n}" * (n > 1) for use, n in left.items() if n > 0),
        )
        yield "Used today", ", ".join(creature.used_today)
        yield "Level", f"{creature.level}, Hit Die {creature.hit_die}"
    yield "Abilities", f"cha {creature.cha}, awr {creature.awr}"
    for defence in _DEFENCES:
        if held := getattr(creature, defence):
            yield defence.capitalize(), as_text(plain(held))
    for name, counter in creature.counters.items():
        yield "Refills", f"{name}: {counter.refill}"
    for moment, text in plain(creature.remind or {}).items():
        yield f"Remind ({moment})", text
    yield "Acts at", "" if creature.acts_at is None else str(creature.acts_at)
    yield "Group", creature.group or ""
    yield "Gained", count(creature.pounds_gained, "pound") if creature.pounds_gained else ""
    for mutation in creature.mutations:
        yield "Mutation", mutation
    yield from _as_written(screen, creature.own)


def draw_entry(screen: Screen, key: str, sheet: Mapping[str, object]) -> None:
    """A monster as the bestiary has it, before its HP are rolled."""
    screen.say(f"{sheet.get('name', key)} ({key})", "bold")
    lines = _as_written(screen, {field: value for field, value in sheet.items() if field != "name"})
    screen.grid(["", ""], [[Cell(f"  {label}", "dim"), Cell(text)] for label, text in lines])


def _as_written(screen: Screen, keys: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in keys.items():
        for number, line in enumerate(as_text(value).splitlines()):
            yield "" if number else screen.shorten(key, 24), line


def overrides(rules: Rules) -> list[str]:
    """The settings that differ from their system's."""
    defaults = leaves(plain(SYSTEMS[rules.system]))
    return [
        ".".join(path)
        for path, value in leaves(plain(rules)).items()
        if defaults.get(path) != value
    ]


def settings(record: object, prefix: str = "") -> Iterator[tuple[str, object, str]]:
    """Each setting's dotted name, value and meaning."""
    declaring: type = type(record)
    for name, value in values(record).items():
        if is_record(value):
            yield from settings(value, f"{prefix}{name}.")
        elif isinstance(value, dict):
            for key, recovery in value.items():
                yield from settings(recovery, f"{prefix}{name}.{key}.")
        else:
            yield prefix + name, value, declarations(declaring)[name][1]


def draw_rules(screen: Screen, rules: Rules) -> None:
    changed, rows = overrides(rules), []
    defaults = {name: value for name, value, _ in settings(SYSTEMS[rules.system])}

    def shown(name: str, value: object) -> str:
        if name == "magic.mutations" and isinstance(value, tuple):
            return f"{len(value)} listed" if value else "built in"
        return "no limit" if value is None and name.endswith("per_day") else as_text(plain(value))

    for name, value, purpose in settings(rules):
        house = name in changed
        was = (
            f"; the system has {shown(name, defaults[name])}" if house and name in defaults else ""
        )
        value_cell = Cell(
            screen.shorten(shown(name, value), 16), "cyan" if house else "", changed=house
        )
        rows.append([Cell(name), value_cell, Cell(purpose + was, "dim")])
    screen.grid(["Setting", "Value", "Meaning"], rows)
    screen.say("* set by the party file" if changed else "The party file overrides nothing.", "dim")
