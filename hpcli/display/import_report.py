"""The report of an import: what came, what is in doubt, and which field gave what."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hpcli.bestiary.fields import Skipped
from hpcli.bestiary.importing import ImportedMonster
from hpcli.bestiary.numbers import plainly
from hpcli.bestiary.sources import label_of
from hpcli.bestiary.stat_block import Topic
from hpcli.model.errors import BadInput, Message
from hpcli.model.records import as_text
from hpcli.model.words import capital, count, listing
from hpcli.rules.events import Event

from .layout import Cell
from .report import Report
from .terminal import Screen

_MOST_SHOWN = 10  # of each kind of warning, unless the answer is JSON
_MOST_FILES_APART = 3
_MOST_FIELDS = 6
_LONGEST_EXAMPLE = 24
_NO_FILE = "There is no file of a kind that hp imports."
_SHEET_FIELDS: dict[Topic, tuple[str, ...]] = {
    "HP": ("max_hp",),
    "armour": ("armor",),
    "initiative": ("awr",),
    "defences": ("immune", "resist", "vulnerable", "affinity", "absorb", "reduction", "threshold"),
}


class _SourceReport(NamedTuple):
    """The monsters that came in one format from one file, one folder or many files."""

    name: str
    format: str
    monsters: Sequence[ImportedMonster]

    def fields_for(self, topic: Topic) -> list[str]:
        """Return the names of the fields that gave something, with the most used first."""
        names = Counter(field.name for one in self.monsters for field in one.block.sources[topic])
        return [name for name, _ in names.most_common()]

    def as_json(self) -> dict[str, Any]:
        return {
            "source": self.name,
            "format": self.format,
            "monsters": len(self.monsters),
            "fields": {topic.lower(): self.fields_for(topic) for topic in _SHEET_FIELDS},
        }

    def draw(self, screen: Screen) -> None:
        """Draw which fields were read, with the fullest monster as it came and as it is now."""
        monsters = count(len(self.monsters), "monster")
        screen.say(f"{self.name}: {monsters}, read as {self.format}", "bold")
        example = max(self.monsters, key=lambda one: sum(map(bool, one.block.sources.values())))
        rows = []
        for topic, keys in _SHEET_FIELDS.items():
            fields = listing(self.fields_for(topic), most=_MOST_FIELDS) or "no field"
            came_as = [plainly(field.value) for field in example.block.sources[topic]]
            is_now = [as_text(example.sheet[key]) for key in keys if key in example.sheet]
            if came_as and not is_now:
                is_now = ["0" if topic == "initiative" else "none"]
            texts = [screen.cut("; ".join(parts), _LONGEST_EXAMPLE) for parts in (came_as, is_now)]
            rows.append([Cell(capital(topic), "dim"), *map(Cell, texts), Cell(fields)])
        name = screen.cut(example.sheet["name"], _LONGEST_EXAMPLE - len(" had"))
        screen.grid(["", f"{name} had", "Its sheet has", "Read from"], rows)


def import_report(
    imported: Sequence[ImportedMonster],
    skipped: Sequence[Skipped],
    left_out: Sequence[str],
    bestiary: Path,
    *,
    in_full: bool,
) -> Report:
    """Return the warnings, the totals and each source's table, or raise `BadInput` if none came.

    `left_out` says what was passed over on purpose. Without `in_full`, many warnings are cut short.
    """
    failures = [failure.sentence for failure in skipped]
    if not imported:
        reasons = [*failures[:_MOST_SHOWN], *left_out] or [_NO_FILE]
        raise BadInput("No monster was imported.", more=[Message(text) for text in reasons])

    doubts: list[str] = []
    kept = []
    statuses: dict[str, str] = {}
    reminders = {}
    for monster in imported:
        statuses.setdefault(monster.key, monster.status)  # a monster may be printed twice
        if monster.status == "kept":
            kept.append(f"{monster.key} is there already and differs, so it stays.")
        else:
            doubts.extend(f"{monster.key}: {doubt}." for doubt in monster.block.warnings)
            if monster.block.unapplied:
                reminders[monster.key] = monster.block.unapplied

    events: list[Event] = []
    for texts in (failures, doubts, kept):
        events.extend(Event("warning", None, text) for text in (texts if in_full else _cut(texts)))
    if reminders:
        text = f"These have defences or regeneration that are only reminders: {listing(reminders)}."
        events.append(Event("warning", None, text))
    events.append(Event("bestiary", None, _totals(imported, len(skipped), bestiary)))
    events.extend(Event("note", None, text) for text in left_out)
    came = [one for one in imported if one.status != "kept" and "attacks" not in one.sheet]
    unread = [one.key for one in came if one.block.all("attacks", "damage", "action")]
    if unread:
        events.append(Event("note", None, f"No attacks could be read for {listing(unread)}."))
    if kept:
        text = f"{len(kept)} that differ stayed as they were. --replace overwrites them."
        events.append(Event("note", None, text))
    sources = _group_by_source(imported)
    data = {"imported": statuses, "skipped": failures, "reminders": reminders, "unarmed": unread}
    return Report(
        events=events,
        views=[source.draw for source in sources],
        data=lambda: data | {"sources": [source.as_json() for source in sources]},
    )


def _cut(warnings: list[str]) -> list[str]:
    others = len(warnings) - _MOST_SHOWN
    if others <= 1:
        return warnings
    return [*warnings[:_MOST_SHOWN], f"There are {others:,} more like these. --json lists all."]


def _totals(imported: Sequence[ImportedMonster], skipped: int, bestiary: Path) -> str:
    statuses = Counter(monster.status for monster in imported)
    others = {
        "replaced": statuses["replaced"],
        "there already": statuses["unchanged"],
        "did not come": skipped,
    }
    rest = "".join(f", {number} {label}" for label, number in others.items() if number)
    return f"{count(statuses['added'], 'monster')} came into {bestiary}{rest}."


def _group_by_source(imported: Sequence[ImportedMonster]) -> list[_SourceReport]:
    are_many = len({monster.source for monster in imported}) > _MOST_FILES_APART
    groups: dict[tuple[str, str], list[ImportedMonster]] = defaultdict(list)
    for monster in imported:
        name = "Several files" if are_many else label_of(monster.source)
        groups[name, monster.block.format].append(monster)
    return [_SourceReport(name, format, monsters) for (name, format), monsters in groups.items()]
