"""The story so far: as a log, as a Markdown recap and as a chart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from hpcli.rules.reports.recap import Chapter
from hpcli.rules.reports.story import Snapshot, Step, Tally
from hpcli.rules.words import count

from .data import events_json
from .layout import Cell, Column
from .sentences import STYLES
from .text import escape_controls

if TYPE_CHECKING:
    from .terminal import Screen

_CHART_HEIGHT = 4
_MOST_LINES_HELD = 1_000
NOTHING_YET = "Nothing has happened yet."


def _chapters(steps: Iterable[Step]) -> Iterator[tuple[str, Iterator[Step]]]:
    for (day, round), chapter in groupby(steps, lambda step: (step.day, step.round)):
        yield f"Day {day}" + (f", round {round}" if round else ""), chapter


def draw_log(screen: Screen, steps: Iterable[Step]) -> None:
    title = None
    for title, chapter in _chapters(steps):
        screen.say(title, "bold")
        for step in chapter:
            for number, event in enumerate(step.events):
                screen.say(
                    f"{' ' if number else '-'} {'Secret: ' * event.secret}{event.text}",
                    STYLES.get(event.kind, ""),
                    indent=2,
                )
            if len(screen.lines) > _MOST_LINES_HELD:
                screen.flush()
    if title is None:
        screen.say(NOTHING_YET)


def log_json(steps: Iterable[Step]) -> Iterator[dict[str, object]]:
    return (
        {"day": step.day, "round": step.round, "events": events_json(step.events)} for step in steps
    )


def markdown(title: str, chapters: Sequence[Chapter], cast: Sequence[Tally]) -> str:
    lines = [f"# {_escaped(title)}"]
    for heading, items in chapters:
        lines += ["", f"## {_escaped(heading)}", *[""] * bool(items)]
        lines += (f"{'  ' * item.within_fight}- {_escaped(item.text)}" for item in items)
    if not chapters:
        lines += ["", NOTHING_YET]
    if cast:
        lines += [
            "",
            "## The toll",
            "",
            "| Character | Damage taken | Healing | Closest call |",
            "|---|--:|--:|---|",
        ]
        lines += (
            f"| {_escaped(t.name)} | {t.damage} | {t.healing} | {closest_call(t.closest_call)} |"
            for t in cast
        )
    return "\n".join(lines)


def closest_call(pools: Snapshot | None) -> str:
    if pools is None:
        return "none"
    parts: list[str] = [pools.state] if pools.state in ("dying", "dead") else []
    parts.append(f"{pools.hp} of {pools.max_hp} HP")
    if pools.lp is not None and not pools.hp:
        parts.append(f"{pools.lp} LP")
    if pools.death_points:
        parts.append(count(pools.death_points, "Death Point"))
    return ", ".join(parts)


def _escaped(text: str) -> str:
    text = re.sub(
        r"[\\`*_\[\]<>|#~&$]|^[-+=]|:(?=\w+:|//)", r"\\\g<0>", escape_controls(text).strip()
    )
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)


def draw_chart(screen: Screen, cast: Sequence[Tally]) -> None:
    """One column for each change of HP. Where there are too many, a column shows the lowest of several."""
    if not cast:
        screen.say(NOTHING_YET)
    levels, room = screen.glyphs.levels, screen.width - 10
    fine = len(levels) - 1
    for number, tally in enumerate(cast):
        hp, stride = tally.hp, -(-len(tally.hp) // room)
        lows = [min(hp[start : start + stride]) for start in range(0, len(hp), stride)]
        heights = [-(-low * _CHART_HEIGHT * fine // tally.max_hp) for low in lows]
        wide, rows = min(room // len(lows), 3), []
        for row in reversed(range(_CHART_HEIGHT)):
            drawn = "".join(
                levels[min(max(height - row * fine, 0), fine)] * wide for height in heights
            )
            label = str(tally.max_hp) if row == _CHART_HEIGHT - 1 else ""
            rows.append([Cell(label, "dim"), Cell(drawn, "green" if row > 1 else "yellow")])
        rows.append([Cell("0", "dim"), Cell(screen.glyphs.rule * wide * len(lows), "dim")])
        if number:
            screen.say()
        screen.say(f"{tally.name}: {hp[0]} HP at first, {min(hp)} at worst, {hp[-1]} now", "bold")
        screen.grid([Column(right=True), ""], rows)
