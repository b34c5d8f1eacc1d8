"""One import from end to end: read every file, then turn each monster into a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hpcli.model.errors import BadInput

from . import sources
from .fields import Field, Monster, Skipped
from .headings import Headings
from .inheritance import Relatives, only_points_at_another
from .sheet import Sheet
from .statblock import StatBlock, find_conventions

# Given some items and a word for the work on them, it yields the items and shows how far it is.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]


class Candidate(NamedTuple):
    """A monster or a character whose fields are ready to be read."""

    source: Path  # the file or the folder that was named
    file: Path
    monster: Monster
    block: StatBlock
    inherited: Sheet | None


class _File(NamedTuple):
    source: Path
    path: Path
    monsters: list[Monster]


class Batch:
    """The monsters of some files and folders, and what could not be read there."""

    def __init__(self, headings: Headings, encoding: str | None, bestiary: Path) -> None:
        self.skipped: list[Skipped] = []
        self.files_without_monsters = 0  # in the folders
        self._headings = headings
        self._encoding = encoding
        self._bestiary = bestiary

    def read(self, paths: Sequence[Path], progress: Progress) -> list[Candidate]:
        """Return all that the paths hold. Raise `BadInput` for a missing path or field."""
        source_of: dict[Path, Path] = {}
        for source in paths:
            for path in sources.find_files(source):
                source_of.setdefault(path, source)
        files = []
        for path in progress(list(source_of), "Reading"):
            files.append(_File(source_of[path], path, self._read_file(path, source_of[path])))

        everybody = [monster for file in files for monster in file.monsters]
        relatives = Relatives(everybody, self._bestiary)
        candidates: list[Candidate] = []
        for file in files:
            candidates.extend(self._candidates(file, relatives))
        if everybody and (unseen := self._headings.unseen_choices()):
            raise BadInput(f"No field is called {unseen[0]!r}.", "Check the name after --map.")
        return candidates

    def _read_file(self, path: Path, source: Path) -> list[Monster]:
        """Return the monsters of one file, and note whatever else it gave."""
        try:
            found = sources.read_file(path, self._headings, self._encoding)
        except BadInput as error:
            if isinstance(error, sources.NoStatBlock) and path != source:
                self.files_without_monsters += 1
            else:
                self.skipped.append(Skipped("", str(error)))
            return []
        self.skipped.extend(item for item in found if isinstance(item, Skipped))
        return [item for item in found if isinstance(item, Monster)]

    def _candidates(self, file: _File, relatives: Relatives) -> Iterator[Candidate]:
        """Yield the monsters of one file, each with its inherited fields and their meanings."""
        labelled: list[tuple[Monster, list[Field], Sheet | None]] = []
        for monster in file.monsters:
            if monster.is_part:
                continue
            try:
                fields, inherited = relatives.inherit(monster)
                if not only_points_at_another(monster):
                    labelled.append((monster, self._headings.label(fields), inherited))
            except BadInput as error:
                self.skipped.append(Skipped(monster.place, str(error)))
        conventions = find_conventions([fields for _, fields, _ in labelled])
        for monster, fields, inherited in labelled:
            yield Candidate(
                file.source, file.path, monster, StatBlock(fields, conventions), inherited
            )
