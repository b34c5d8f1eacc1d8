"""From files, folders or a pasted text to stat blocks, each with the fields that it inherits.

The readers of Markdown and YAML are slow to import, so they are imported only for a text.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hpcli.files import bestiary_folder, disk
from hpcli.model.errors import BadInput
from hpcli.model.records import value_in
from hpcli.model.words import fold, listing

from . import json_files, spreadsheets
from .conversion import Sheet, monster_sheet
from .fields import Field, Found, Headings, Monster, Skipped, as_list, prose
from .stat_block import StatBlock, share_conventions

STANDARD_INPUT = Path("-")

_MAX_MEBIBYTES = 32
_SUFFIXES = (".json", ".md", ".markdown", ".txt", ".csv", ".tsv")
_MOST_ANCESTORS = 30
_POWER_LISTS = ("traits", "actions", "reactions")  # a key that ends in one of these lists powers
_EXAMPLE = "Write it as in `Orc: AC 6 [13], HD 1 (4hp), ML 6`."

# Given some items and a word for the work on them, it yields the items and shows how far it is.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]


class PreparedMonster(NamedTuple):
    """A monster or a character whose fields are ready to be read."""

    source: Path  # the file or the folder that was named
    file: Path
    monster: Monster
    block: StatBlock
    inherited: Sheet  # the entry of the bestiary that it extends, or else empty


class Batch:
    """The monsters of some files and folders, and what could not be read there."""

    def __init__(self, headings: Headings, encoding: str | None, bestiary: Path) -> None:
        self.skipped: list[Skipped] = []
        self.files_without_monsters = 0  # in the folders, where that is not worth a warning
        self._headings = headings
        self._encoding = encoding
        self._bestiary = bestiary

    def read(self, paths: Sequence[Path], progress: Progress) -> list[PreparedMonster]:
        """Return all that the paths hold. Raise `BadInput` for a missing path or field."""
        source_of: dict[Path, Path] = {}
        for source in paths:
            for file in _find_files(source):
                source_of.setdefault(file, source)
        files = progress(list(source_of), "Reading")
        monsters_in = {file: self._monsters_in(file, source_of[file]) for file in files}

        everybody = [monster for monsters in monsters_in.values() for monster in monsters]
        relatives = _Relatives(everybody, self._bestiary)
        prepared = []
        for file, monsters in monsters_in.items():
            of_file = list(self._prepare(source_of[file], file, monsters, relatives))
            share_conventions([monster.block for monster in of_file])
            prepared.extend(of_file)
        if everybody and (unseen := self._headings.unseen_choices()):
            raise BadInput(f"No field is called {unseen[0]!r}.", "Check the name after --map.")
        return prepared

    def _monsters_in(self, file: Path, source: Path) -> list[Monster]:
        """Return the monsters of one file, and note whatever else it gave."""
        try:
            found = _read_file(file, self._headings, self._encoding)
        except BadInput as error:
            found = [Skipped("", str(error))]
        if not found and file == source:
            found = [Skipped("", f"{label_of(file)} holds no stat block.")]
        elif not found:
            self.files_without_monsters += 1
        self.skipped.extend(item for item in found if isinstance(item, Skipped))
        return [item for item in found if isinstance(item, Monster)]

    def _prepare(
        self, source: Path, file: Path, monsters: Sequence[Monster], relatives: "_Relatives"
    ) -> Iterator[PreparedMonster]:
        for monster in monsters:
            if monster.is_part:
                continue
            try:
                fields, inherited = relatives.inherit(monster)
                # A fence may only show another monster, as `monster: Orc` does.
                has_own_fields = any(field.meaning != "layout" for field in monster.fields)
                if has_own_fields or not monster.extends:
                    block = StatBlock(self._headings.label(fields), monster.format)
                    yield PreparedMonster(source, file, monster, block, inherited)
            except BadInput as error:
                self.skipped.append(Skipped(monster.place, str(error)))


def read_pasted(text: str, *, has_count: bool) -> tuple[Sheet, list[str]]:
    """Return an encounter's sheet for a stat block, and any warnings. Raise `BadInput` for none.

    A module prints the HP of the very monsters in the room, so listed HP are never rolled again.
    `has_count` says that the number of foes is given apart from the text.
    """
    from . import books

    headings = Headings()
    found = [one for one in books.read(text, "", headings) if isinstance(one, Monster)]
    if len(found) > 1:
        raise BadInput("That holds several stat blocks.", "Give each a line of its own.")
    if not found:
        raise BadInput("That stat block has no HP or Hit Dice that can be read.", _EXAMPLE)

    block = StatBlock(headings.label(found[0].fields), books.FORMAT)
    count = block.take_text("count")
    try:
        sheet = monster_sheet(block, {}, keep_listed_hp=True)
    except BadInput as error:
        raise BadInput(f"That stat block cannot be used: {error.cause}.", _EXAMPLE) from None
    if count.isdecimal():
        sheet["count"] = int(count)
    elif count and not has_count:
        cause = f"The stat block says that there are {count}."
        raise BadInput(cause, "Roll that, and add --count N.")
    if block.unapplied:
        block.warn(f"this is only a reminder: {'; '.join(block.unapplied)}")
    return sheet, [f"{sheet['name']}: {warning}." for warning in block.warnings]


def label_of(path: Path) -> str:
    """Return what messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def _find_files(source: Path) -> list[Path]:
    """Return the file that is named, or the files at any depth in a folder that can be imported."""
    if source != STANDARD_INPUT and not source.exists():
        raise BadInput(f"{source} does not exist.", "Check its name.")
    if source == STANDARD_INPUT or not source.is_dir():
        return [source]
    files = []
    for path in sorted(source.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(source).parts)
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not is_hidden:
            files.append(path)
    return files


def _read_file(path: Path, headings: Headings, encoding: str | None) -> list[Found]:
    label = label_of(path)
    suffix = path.suffix.lower()
    if path != STANDARD_INPUT and suffix not in _SUFFIXES:
        hint = f"It reads {listing(_SUFFIXES)}."
        raise BadInput(f"{label} is no kind of file that hp imports.", hint)
    text = _read_text(path, label, encoding)

    if suffix == ".json" or (not suffix and text.lstrip().startswith(("{", "["))):
        return json_files.read(text, label, headings)
    is_text = suffix in (".txt", "")
    if suffix in (".csv", ".tsv") or (is_text and spreadsheets.find_headings(text, headings)):
        return spreadsheets.read(text, label, headings)

    from . import obsidian

    return obsidian.read(text.replace("\r\n", "\n"), label, headings)


def _read_text(path: Path, label: str, encoding: str | None) -> str:
    if path != STANDARD_INPUT and not path.is_file():
        raise BadInput(f"{label} is not an ordinary file.", "Name a text file.")
    source = sys.stdin.buffer if path == STANDARD_INPUT else path
    content = disk.read_bytes(source, label, BadInput, _MAX_MEBIBYTES)
    disk.require_small(len(content), label, BadInput, _MAX_MEBIBYTES)
    try:
        return content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise BadInput(f"There is no encoding {encoding!r}.", "Try cp1252 or utf-16.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        hint = "Name its encoding, as in --encoding cp1252 or --encoding utf-16."
        raise BadInput(f"{label}: line {line} is not {encoding or 'UTF-8'}.", hint) from None


class _Relatives:
    """All the monsters of one import, among which each looks for its parts and its ancestors.

    Ancestors come from Fantasy Statblocks' `extends`, and may also be entries of the bestiary.
    """

    def __init__(self, monsters: Sequence[Monster], bestiary: Path) -> None:
        self._bestiary = bestiary
        self._by_name: dict[str, list[Monster]] = defaultdict(list)
        self._parts: dict[str, list[Field]] = defaultdict(list)
        for monster in monsters:
            if monster.is_part:
                self._parts[monster.id].extend(monster.fields)
                continue
            for field in monster.fields:
                if field.key == "name" and isinstance(field.value, str):
                    namesakes = self._by_name[fold(field.value)]
                    is_new = all(one.fields != monster.fields for one in namesakes)
                    if is_new and len(namesakes) < 3:  # three tell all that any number could
                        namesakes.append(monster)

    def inherit(self, monster: Monster) -> tuple[list[Field], Sheet]:
        """Return all of a monster's fields, and the sheet of its nearest ancestor in the bestiary.

        Raise `BadInput` if its ancestors cannot be traced.
        """
        if monster.id:
            return [*monster.fields, *self._parts[monster.id]], {}
        lineage = list(islice(self._lineage(monster, ()), _MOST_ANCESTORS + 1))
        if len(lineage) > _MOST_ANCESTORS:
            raise BadInput(f"it has more than {_MOST_ANCESTORS} ancestors by `extends`")
        fields: list[Field] = []
        entry: Sheet = {}
        for ancestor in reversed(lineage):
            if isinstance(ancestor, Monster):
                fields = _laid_over(fields, ancestor.fields)
            else:
                entry = ancestor
        if entry and not any(field.key == "name" for field in fields):
            fields.insert(0, Field("name", value_in(entry, "name")))
        return fields, entry

    def _lineage(self, monster: Monster, heirs: tuple[Monster, ...]) -> Iterator[Monster | Sheet]:
        """Yield a monster and then its ancestors. One from the bestiary comes as its sheet."""
        yield monster
        for name in monster.extends:
            parents = [
                other for other in self._by_name[fold(name)] if other.fields != monster.fields
            ]
            if len(parents) > 1:
                places = f"{parents[0].place} or {parents[1].place}"
                raise BadInput(f"the {name} that it extends could be {places}")
            if not parents:
                yield self._entry(name)
            elif any(parents[0] is heir for heir in heirs):
                raise BadInput(f"its `extends` goes in a circle, through {name}")
            else:
                yield from self._lineage(parents[0], (*heirs, monster))

    def _entry(self, name: str) -> Sheet:
        key = bestiary_folder.exact_key(self._bestiary, name)
        if not key:
            missing = "which is neither among these files nor in the bestiary"
            raise BadInput(f"it extends {name}, {missing}; import that first")
        return bestiary_folder.read_entry(self._bestiary, key).sheet


def _laid_over(inherited: Sequence[Field], own: Sequence[Field]) -> list[Field]:
    """Return the inherited fields as a monster's own change them.

    A key replaces its namesake, and `key+` adds to it. Powers replace those of the same name, and
    `key-` takes them out.
    """
    replaced = set()
    dropped: dict[str, set[str]] = defaultdict(set)  # the names of powers, by their list
    for field in own:
        list_key = field.key.rstrip("-~")
        if list_key.endswith(_POWER_LISTS):
            dropped[list_key].update(filter(None, map(_name_of, as_list(field.value))))
        else:
            replaced.add(field.key)

    kept = []
    for field in inherited:
        if field.key in dropped:
            powers = as_list(field.value)
            left = [power for power in powers if _name_of(power) not in dropped[field.key]]
            kept.append(field._replace(value=left))
        elif field.key not in replaced or field.key.endswith("+"):
            kept.append(field)
    return kept + [field for field in own if not field.key.endswith("-")]


def _name_of(power: object) -> str:
    """Return the name of a power that is a table, a pair or only a name."""
    if isinstance(power, list):
        return prose(power[:1])
    return prose(power.get("name") if isinstance(power, dict) else power)
