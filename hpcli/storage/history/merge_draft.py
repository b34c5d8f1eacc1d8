"""The data of a merge while the rules of the game correct it.

A path may be given in any spelling, so `("supplies", "rations")` finds `[Supplies]`.
"""

from copy import deepcopy
from typing import NamedTuple

from hpcli.rules.model.party import Party
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.schema.spelling import spelling_in, value_at, value_in
from hpcli.rules.sheets.read import read_party
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.syntax import Data, same

from .merge_data import DataMerge

_MUTATIONS = ("rules", "magic", "mutations")


class Version(NamedTuple):
    """One of the three files of a merge: its data, and the party that this describes."""

    data: Data
    party: Party


class Draft:
    """A merge of three versions, at first field by field.

    `our_way` and `their_way` are its data with each conflict settled for that side. `notes` are
    sentences that tell the user what was added up, and why something is a conflict.
    """

    def __init__(self, base: Version, ours: Version, theirs: Version) -> None:
        self.base = base
        self.ours = ours
        self.theirs = theirs
        self.notes: list[str] = []

        merger = DataMerge()
        # These are copies, because a merge shares its tables with the versions.
        self.our_way: Data = deepcopy(merger.merge(base.data, ours.data, theirs.data))
        self.their_way: Data = deepcopy(self.our_way)
        self.conflicts = merger.conflicts
        if self.conflicts:
            self.their_way = deepcopy(DataMerge().merge(base.data, theirs.data, ours.data))
        self._disputed: set[KeyPath] = set()

    @property
    def results(self) -> list[Data]:
        """The data settled our way and, if there are conflicts, their way."""
        if self.conflicts:
            return [self.our_way, self.their_way]
        return [self.our_way]

    def settle(self, path: KeyPath, value: object) -> None:
        """Give the result this value at a path, which is then no conflict."""
        put(self.our_way, path, value)
        put(self.their_way, path, value)
        self._forget_conflicts_in(path)

    def dispute(self, path: KeyPath) -> None:
        """Make a conflict of the whole value at a path, in which each side has its own."""
        if self.is_disputed(path):
            return
        put(self.our_way, path, value_at(self.ours.data, path))
        put(self.their_way, path, value_at(self.theirs.data, path))
        self._forget_conflicts_in(path)
        self.conflicts.append(self._as_written(path))
        self._disputed.add(path)

    def is_disputed(self, path: KeyPath) -> bool:
        """Return whether `dispute` has been called for this path, or for a table around it."""
        return any(_is_within(path, disputed) for disputed in self._disputed)

    def note(self, sentence: str) -> None:
        """Add a sentence to the notes, unless it is there already."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def conflicts_that_look_alike(self) -> list[KeyPath]:
        """Return the conflicts in which both sides have the same value."""
        paths = []
        for path in self.conflicts:
            if same(value_at(self.our_way, path), value_at(self.their_way, path)):
                paths.append(path)
        return paths

    def _forget_conflicts_in(self, path: KeyPath) -> None:
        self.conflicts = [other for other in self.conflicts if not _is_within(other, path)]

    def _as_written(self, path: KeyPath) -> KeyPath:
        """Return a path as our side spells it, or as theirs does if ours lacks it."""
        table = self.ours.data
        if value_at(table, path) is None:
            table = self.theirs.data
        keys = []
        for key in path:
            keys.append(spelling_in(table, key))
            table = value_in(table, key, default={})
        return tuple(keys)


def party_in(data: Data) -> Party:
    """Return the party in a result, or raise BadParty. A file of mutations is not opened."""
    if isinstance(value_at(data, _MUTATIONS), str):
        data = deepcopy(data)
        put(data, _MUTATIONS, None)
    return read_party(data)


def put(data: Data, path: KeyPath, value: object) -> None:
    """Put a copy of a value at a path. None removes what is there, and any table left empty."""
    key = path[0]
    if key not in data:
        key = lookup(key, data) or key
    if len(path) > 1:
        table = data.get(key, {})
        if not isinstance(table, dict):
            return
        put(table, path[1:], value)
        data[key] = table
        if not table:
            del data[key]
    elif value is None:
        data.pop(key, None)
    else:
        data[key] = deepcopy(value)


def _is_within(path: KeyPath, outer: KeyPath) -> bool:
    """Return whether a path is `outer`, or leads to something inside it."""
    start = [fold(key) for key in path[: len(outer)]]
    return start == [fold(key) for key in outer]
