"""The story so far: as a log, as a Markdown recap and as a chart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import TYPE_CHECKING

from hpcli.model.words import count
from hpcli.story.event_kinds import kind_of
from hpcli.story.recap import Chapter, Item, Tally
from hpcli.story.steps import Snapshot, Step

from .json_output import event_json
from .layout import Cell, Column, Glyphs, clamp, escape_controls, split_into_runs

if TYPE_CHECKING:
    from .terminal import Screen

_NOTHING_YET = "Nothing has happened yet."

_MOST_BUFFERED_LINES = 1_000
_CHART_HEIGHT = 4  # lines
_CHART_MARGIN = 10  # characters, for the labels of the axis
_WIDEST_CHART_COLUMN = 3
_TOLL_HEAD = ("| Character | Damage taken | Healing | Closest call |", "|---|--:|--:|---|")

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
        heading = f"Day {step.day}, round {step.round}" if step.round else f"Day {step.day}"
        if heading != last_heading:
            screen.say(heading, "bold")
            last_heading = heading
        for position, event in enumerate(step.events):
            bullet = " " if position else "-"
            label = "Secret: " if event.secret else ""
            date = f" ({step.date})" if event.kind == "session" and step.date else ""
            screen.say(f"{bullet} {label}{event.text}{date}", kind_of(event).style, indent=2)
        if len(screen.lines) > _MOST_BUFFERED_LINES:
            screen.flush()
    if last_heading is None:
        screen.say(_NOTHING_YET)


def log_json(steps: Iterable[Step]) -> Iterator[dict[str, object]]:
    for step in steps:
        events = list(map(event_json, step.events))
        yield {"day": step.day, "round": step.round, "events": events, "time": step.time}


def markdown(title: str, chapters: Sequence[Chapter], cast: Sequence[Tally]) -> str:
    """Return the recap as Markdown: its chapters, and a table of what each character suffered."""
    blocks = [f"# {_escape_markdown(title)}"]
    for chapter in chapters:
        blocks.append(f"## {_escape_markdown(chapter.title)}")
        if chapter.date:
            blocks.append(f"Played on {chapter.date}.")
        if chapter.items:
            blocks.append("\n".join(map(_list_item, chapter.items)))
    if not chapters:
        blocks.append(_NOTHING_YET)
    if cast:
        rows = list(_TOLL_HEAD)
        for tally in cast:
            name = _escape_markdown(tally.name)
            worst = _describe_closest_call(tally.closest_call) if tally.closest_call else "none"
            rows.append(f"| {name} | {tally.damage} | {tally.healing} | {worst} |")
        blocks += ["## The toll", "\n".join(rows)]
    return "\n\n".join(blocks)


def _list_item(item: Item) -> str:
    indent = "  " if item.within_fight else ""
    return f"{indent}- {_escape_markdown(item.text)}"


def _describe_closest_call(snapshot: Snapshot) -> str:
    """Return a character's worst moment in words, such as `dying, 0 of 16 HP, 7 LP`."""
    parts: list[str] = [snapshot.state] if snapshot.state in ("dying", "dead") else []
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
        screen.say(_NOTHING_YET)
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
    runs = split_into_runs(tally.hp, width)
    heights = [ceil(min(run) * full_height / tally.max_hp) for run in runs]
    column_width = min(width // len(heights), _WIDEST_CHART_COLUMN)

    rows = []
    label = str(tally.max_hp)
    for row in reversed(range(_CHART_HEIGHT)):
        levels = [clamp(height - row * levels_per_row, 0, levels_per_row) for height in heights]
        blocks = "".join(glyphs.levels[level] * column_width for level in levels)
        colour = "green" if row >= _CHART_HEIGHT // 2 else "yellow"
        rows.append([Cell(label, "dim"), Cell(blocks, colour)])
        label = ""  # only the top row has one
    axis = glyphs.rule * column_width * len(heights)
    rows.append([Cell("0", "dim"), Cell(axis, "dim")])
    return rows
