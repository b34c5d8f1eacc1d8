"""The story so far: as a log, as a Markdown recap and as a chart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from hpcli.rules.reports.recap import Chapter
from hpcli.rules.reports.steps import Snapshot, Step
from hpcli.rules.reports.toll import Tally
from hpcli.rules.words import count

from .data import events_json
from .layout import Cell, Column, Glyphs, clamp, divide_rounding_up, split_into_runs
from .sentences import STYLES
from .text import escape_controls

if TYPE_CHECKING:
    from .terminal import Screen

NOTHING_YET = "Nothing has happened yet."

_MOST_BUFFERED_LINES = 1_000
_CHART_HEIGHT = 4  # lines
_CHART_MARGIN = 10  # characters, for the labels of the axis
_WIDEST_CHART_COLUMN = 3

# Punctuation that Markdown reads, a list's or heading's mark, and the colon of an emoji or a link.
_MARKDOWN_SYNTAX = r"[\\`*_\[\]<>|#~&$]|^[-+=]|:(?=\w+:|//)"
_OBSIDIAN_SYNTAX = r"\^|%(?=%)|(?<=%)%|=(?==)|(?<==)="  # a block's id, a comment, a highlight
_DISCORD_CALL = r"@(?=everyone|here)"
_ZERO_WIDTH_SPACE = "\u200b"
_MARKDOWN_LIST_NUMBER = r"^(\d+)([.)])"


def draw_log(screen: Screen, steps: Iterable[Step]) -> None:
    """Draw the steps, under a heading for each day and round. A long log is written in parts."""
    last_heading = None
    for step in steps:
        heading = f"Day {step.day}"
        if step.round:
            heading += f", round {step.round}"
        if heading != last_heading:
            screen.say(heading, "bold")
            last_heading = heading
        _draw_step(screen, step)
        if len(screen.lines) > _MOST_BUFFERED_LINES:
            screen.flush()
    if last_heading is None:
        screen.say(NOTHING_YET)


def _draw_step(screen: Screen, step: Step) -> None:
    """Draw a step's events, with a bullet before the first."""
    bullet = "-"
    for event in step.events:
        text = event.text
        if event.secret:
            text = f"Secret: {text}"
        if event.kind == "session" and step.date:
            text += f" ({step.date})"
        screen.say(f"{bullet} {text}", STYLES.get(event.kind, ""), indent=2)
        bullet = " "


def log_json(steps: Iterable[Step]) -> Iterator[dict[str, object]]:
    """Yield the JSON of each step."""
    for step in steps:
        data = {"day": step.day, "round": step.round, "events": events_json(step.events)}
        yield {**data, "time": step.time}


def markdown(title: str, chapters: Sequence[Chapter], cast: Sequence[Tally]) -> str:
    """Return the recap as Markdown: its chapters, and a table of what each character suffered."""
    lines = [f"# {_escape_markdown(title)}"]
    for chapter in chapters:
        lines += _chapter_lines(chapter)
    if not chapters:
        lines += ["", NOTHING_YET]
    if cast:
        lines += _toll_lines(cast)
    return "\n".join(lines)


def _chapter_lines(chapter: Chapter) -> Iterator[str]:
    """Yield a chapter's heading and list. What happened in a fight is nested under the fight."""
    yield ""
    yield f"## {_escape_markdown(chapter.title)}"
    if chapter.date:
        yield ""
        yield f"Played on {chapter.date}."
    if chapter.items:
        yield ""
    for item in chapter.items:
        indent = "  " if item.within_fight else ""
        yield f"{indent}- {_escape_markdown(item.text)}"


def _toll_lines(cast: Sequence[Tally]) -> Iterator[str]:
    """Yield the table of each character's damage, healing and closest call."""
    yield ""
    yield "## The toll"
    yield ""
    yield "| Character | Damage taken | Healing | Closest call |"
    yield "|---|--:|--:|---|"
    for tally in cast:
        name = _escape_markdown(tally.name)
        closest_call = _describe_closest_call(tally.closest_call)
        yield f"| {name} | {tally.damage} | {tally.healing} | {closest_call} |"


def _describe_closest_call(snapshot: Snapshot | None) -> str:
    """Return a character's worst moment in words, such as `dying, 0 of 16 HP, 7 LP`."""
    if snapshot is None:
        return "none"
    parts: list[str] = []
    if snapshot.state in ("dying", "dead"):
        parts.append(snapshot.state)
    parts.append(f"{snapshot.hp} of {snapshot.max_hp} HP")
    if snapshot.lp is not None and snapshot.hp == 0:
        parts.append(f"{snapshot.lp} LP")
    if snapshot.death_points:
        parts.append(count(snapshot.death_points, "Death Point"))
    return ", ".join(parts)


def _escape_markdown(text: str) -> str:
    """Return the text as one line, with a backslash before whatever Markdown would interpret."""
    text = escape_controls(text).strip()
    text = re.sub(f"{_MARKDOWN_SYNTAX}|{_OBSIDIAN_SYNTAX}", r"\\\g<0>", text)
    text = re.sub(_DISCORD_CALL, f"@{_ZERO_WIDTH_SPACE}", text)  # a backslash would not stop it
    return re.sub(_MARKDOWN_LIST_NUMBER, r"\1\\\2", text)


def draw_chart(screen: Screen, cast: Sequence[Tally]) -> None:
    """Draw a chart of each character's HP over time."""
    if not cast:
        screen.say(NOTHING_YET)
    for number, tally in enumerate(cast):
        if number > 0:
            screen.say()
        hp = tally.hp
        screen.say(f"{tally.name}: {hp[0]} HP at first, {min(hp)} at worst, {hp[-1]} now", "bold")
        rows = _chart_rows(screen.glyphs, tally, screen.width - _CHART_MARGIN)
        screen.grid([Column(right=True), ""], rows)


def _chart_rows(glyphs: Glyphs, tally: Tally, width: int) -> list[list[Cell]]:
    """Return a chart's rows, from the top down, with a column for each change of HP.

    Where there are too many changes for the width, a column shows the lowest of several.
    """
    levels_per_row = len(glyphs.levels) - 1
    full_height = _CHART_HEIGHT * levels_per_row
    heights = []
    for run in split_into_runs(tally.hp, width):
        heights.append(divide_rounding_up(min(run) * full_height, tally.max_hp))
    column_width = min(width // len(heights), _WIDEST_CHART_COLUMN)

    rows = []
    label = str(tally.max_hp)
    for row in reversed(range(_CHART_HEIGHT)):
        blocks = ""
        for height in heights:
            level = clamp(height - row * levels_per_row, 0, levels_per_row)
            blocks += glyphs.levels[level] * column_width
        colour = "green" if row >= _CHART_HEIGHT // 2 else "yellow"
        rows.append([Cell(label, "dim"), Cell(blocks, colour)])
        label = ""  # only the top row has one
    axis = glyphs.rule * column_width * len(heights)
    rows.append([Cell("0", "dim"), Cell(axis, "dim")])
    return rows
