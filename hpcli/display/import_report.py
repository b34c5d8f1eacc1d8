"""The report of an import: which field of each source gave what."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from hpcli.bestiary.importing import Imported
from hpcli.bestiary.numbers import plainly
from hpcli.bestiary.sources import label_of
from hpcli.bestiary.statblock import Topic
from hpcli.model.words import capital, count, listing
from hpcli.rules.queries import as_text

from .layout import Cell
from .terminal import Screen

# A file with so many monsters has a report of its own, even in a folder.
_LARGE_FILE = 10
_MOST_FILES_APART = 3
_MOST_FIELDS = 6
_LONGEST_EXAMPLE = 24
_SHEET_FIELDS: dict[Topic, tuple[str, ...]] = {
    "HP": ("max_hp",),
    "armour": ("armor",),
    "initiative": ("awr",),
    "defences": ("immune", "resist", "vulnerable", "affinity", "absorb", "reduction", "threshold"),
}


class Source(NamedTuple):
    """The monsters that came in one format from one file, one folder or many small files."""

    name: str
    format: str
    monsters: Sequence[Imported]

    def fields_for(self, topic: Topic) -> list[str]:
        """Return the names of the fields that gave something, with the most used first."""
        names: Counter[str] = Counter()
        for monster in self.monsters:
            names.update(field.name for field in monster.converted.sources.get(topic, ()))
        return [name for name, _ in names.most_common()]

    def unread_rules(self) -> list[str]:
        """Return the names of the fields that look like rules, but went only to the notes."""
        names: dict[str, None] = {}
        for monster in self.monsters:
            names.update(dict.fromkeys(monster.converted.unread_rules))
        return list(names)

    def example(self) -> Imported:
        """Return the first of the monsters that show the most."""

        def topics_shown(monster: Imported) -> int:
            return sum(1 for fields in monster.converted.sources.values() if fields)

        return max(self.monsters, key=topics_shown)


def group_by_source(imported: Sequence[Imported]) -> list[Source]:
    """Return the monsters by their source, in the order in which they came."""
    sizes = Counter(monster.candidate.file for monster in imported)
    named_files = {
        one.candidate.file for one in imported if one.candidate.file == one.candidate.source
    }
    groups: dict[tuple[str, str], list[Imported]] = defaultdict(list)
    for monster in imported:
        file = monster.candidate.file
        if sizes[file] >= _LARGE_FILE:
            name = label_of(file)
        elif file in named_files and len(named_files) > _MOST_FILES_APART:
            name = "Several files"
        else:
            name = label_of(monster.candidate.source)
        groups[name, monster.candidate.monster.format].append(monster)
    return [Source(name, format, monsters) for (name, format), monsters in groups.items()]


def source_json(source: Source) -> dict[str, Any]:
    """Return the report on one source as plain data."""
    return {
        "source": source.name,
        "format": source.format,
        "monsters": len(source.monsters),
        "fields": {topic.lower(): source.fields_for(topic) for topic in get_args(Topic)},
        "only_in_notes": source.unread_rules(),
    }


def draw_source(screen: Screen, source: Source) -> None:
    """Draw which fields were read, with one monster as it came and as it is now."""
    monsters = count(len(source.monsters), "monster")
    screen.say(f"{source.name}: {monsters}, read as {source.format}", "bold")
    example = source.example()
    sheet = example.converted.sheet
    rows = []
    for topic in get_args(Topic):
        fields = listing(source.fields_for(topic), most=_MOST_FIELDS) or "no field"
        came_as = [plainly(field.value) for field in example.converted.sources.get(topic, ())]
        is_now = [as_text(sheet[key]) for key in _SHEET_FIELDS[topic] if key in sheet]
        if came_as and not is_now:
            is_now = ["0" if topic == "initiative" else "none"]
        texts = [screen.cut("; ".join(parts), _LONGEST_EXAMPLE) for parts in (came_as, is_now)]
        rows.append([Cell(capital(topic), "dim"), *map(Cell, texts), Cell(fields)])
    name = screen.cut(sheet["name"], _LONGEST_EXAMPLE - len(" had"))
    screen.grid(["", f"{name} had", "Its sheet has", "Read from"], rows)

    if unread := source.unread_rules():
        names = listing(unread, most=_MOST_FIELDS)
        screen.say(f"These look like rules, but are only in the notes: {names}.")
        screen.say("To use one, name it with --map, as in --map hp=COLUMN.", "dim")
