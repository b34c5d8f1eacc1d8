"""One creature's whole sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from hpcli.model.party import Creature, Party
from hpcli.model.records import Show, as_text, fields_marked, to_plain_data
from hpcli.model.states import conditions_in_force
from hpcli.model.words import capital, count

from .labels import danger_notes, list_uses, pools, status_notes, uses_left, verdict
from .layout import Cell, bar

if TYPE_CHECKING:
    from .terminal import Screen

_BAR_WIDTH = 16
_WIDEST_LABEL = 24

_Row = tuple[str, str]  # a label and its text


def draw_sheet(screen: Screen, party: Party, creature: Creature) -> None:
    """Draw a creature's sheet. Where its numbers are secret, only its conditions are shown."""
    word = verdict(party.rules, creature)
    screen.say(f"{creature.name} ({creature.key}): {word.text}", f"bold {word.style}")
    if creature.veiled:
        rows = [_conditions_row(party, creature)]
    else:
        rows = [*_health_rows(screen, party, creature), *_other_rows(screen, creature)]
    _draw_rows(screen, [(label, text) for label, text in rows if text])


def draw_entry(screen: Screen, key: str, sheet: Mapping[str, object]) -> None:
    """Draw a monster as the bestiary has it, before its HP are rolled."""
    fields = dict(sheet)
    screen.say(f"{fields.pop('name', key)} ({key})", "bold")
    _draw_rows(screen, _rows_as_written(screen, fields))


def _draw_rows(screen: Screen, rows: Iterable[_Row]) -> None:
    screen.grid(["", ""], [[Cell(f"  {label}", "dim"), Cell(text)] for label, text in rows])


def _health_rows(screen: Screen, party: Party, creature: Creature) -> Iterator[_Row]:
    """Yield the rows on how a creature is, and how it recovers. Some may have no text."""
    for label, now, most in pools(party.rules, creature):
        yield label, f"{bar(screen.glyphs, max(now, 0) / most, _BAR_WIDTH)} {now}/{most}"
    yield "Death", ", ".join(danger_notes(party, creature))
    yield _conditions_row(party, creature)
    for condition in conditions_in_force(party.rules, creature):
        yield capital(condition.name), condition.means or ""
    if creature.nature.recovers:
        yield "Left today", list_uses(uses_left(party.rules, creature))
        yield "Used today", ", ".join(creature.used_today)
        yield "Level", f"{creature.level}, Hit Die {creature.hit_die}"


def _other_rows(screen: Screen, creature: Creature) -> Iterator[_Row]:
    yield "Abilities", f"cha {creature.cha}, awr {creature.awr}"
    for field in fields_marked(Creature, Show.AS_ROW):
        if value := getattr(creature, field):
            yield field.replace("_", " ").capitalize(), as_text(to_plain_data(value))
    for name, counter in creature.counters.items():
        yield "Refills", f"{name}: {counter.refill}"
    for moment, text in to_plain_data(creature.remind or {}).items():
        yield f"Remind ({moment})", text
    if creature.acts_at is not None:
        yield "Acts at", str(creature.acts_at)
    yield "Group", creature.group or ""
    if creature.pounds_gained:
        yield "Gained", count(creature.pounds_gained, "pound")
    for mutation in creature.mutations:
        yield "Mutation", mutation
    yield from _rows_as_written(screen, creature.own)


def _conditions_row(party: Party, creature: Creature) -> _Row:
    return "Conditions", ", ".join(status_notes(party, creature))


def _rows_as_written(screen: Screen, fields: Mapping[str, object]) -> Iterator[_Row]:
    """Yield a row for each line of each value, with its key as the label of the first."""
    for key, value in fields.items():
        label = screen.shorten(key, _WIDEST_LABEL)
        for line in as_text(value).splitlines():
            yield label, line
            label = ""
