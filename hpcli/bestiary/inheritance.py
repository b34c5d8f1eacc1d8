"""Monsters that start from others, as Fantasy Statblocks' `extends` and `traits+` have them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hpcli.files import bestiary_folder
from hpcli.model.errors import BadInput
from hpcli.model.records import value_in
from hpcli.model.words import fold, slug

from .fields import Field, Monster, as_list, prose, table
from .sheet import Sheet

MOST_ANCESTORS = 30

_POWER_LISTS = ("traits", "actions", "reactions")  # a key that ends in one of these lists powers


class Inheritance(NamedTuple):
    """A monster's fields together with those that it inherits."""

    fields: Sequence[Field]
    entry: Sheet | None = None  # the sheet of the nearest ancestor that is in the bestiary


def only_points_at_another(monster: Monster) -> bool:
    """Return whether a monster has nothing of its own, as a fence that shows `monster: Orc`."""
    return bool(monster.extends) and all(field.meaning == "layout" for field in monster.fields)


class Relatives:
    """All the monsters of one import, among which each looks for its ancestors first."""

    def __init__(self, monsters: Sequence[Monster], bestiary: Path) -> None:
        self._bestiary = bestiary
        self._by_name: dict[str, list[Monster]] = defaultdict(list)
        self._parts: dict[str, list[Field]] = defaultdict(list)
        for monster in monsters:
            if monster.is_part:
                self._parts[monster.id].extend(monster.fields)
                continue
            for field in monster.fields:
                if field.name.lower() == "name" and isinstance(field.value, str):
                    self._index(fold(field.value), monster)

    def _index(self, name: str, monster: Monster) -> None:
        """Note a monster by its name. Three that differ tell all that any number of them could."""
        namesakes = self._by_name[name]
        if len(namesakes) < 3 and all(other.fields != monster.fields for other in namesakes):
            namesakes.append(monster)

    def inherit(self, monster: Monster) -> Inheritance:
        """Return all of a monster's fields. Raise `BadInput` if they cannot be traced."""
        if monster.id:
            return Inheritance([*monster.fields, *self._parts[monster.id]])
        lineage = list(islice(self._lineage(monster, ()), MOST_ANCESTORS + 1))
        if len(lineage) > MOST_ANCESTORS:
            raise BadInput(f"it has more than {MOST_ANCESTORS} ancestors by `extends`")
        entries = [ancestor for ancestor in lineage if not isinstance(ancestor, Monster)]
        fields: Sequence[Field] = []
        for ancestor in reversed(lineage):
            if isinstance(ancestor, Monster):
                fields = _laid_over(fields, ancestor.fields)
        if entries and not any(field.name.lower() == "name" for field in fields):
            fields = [Field("name", value_in(entries[0], "name")), *fields]
        return Inheritance(fields, entries[0] if entries else None)

    def _lineage(self, monster: Monster, heirs: tuple[Monster, ...]) -> Iterator[Monster | Sheet]:
        """Yield a monster and then its ancestors. One from the bestiary comes as its sheet."""
        yield monster
        for name in monster.extends:
            parent = self._find(name, monster)
            if parent is None:
                yield self._entry(name)
            elif any(parent is heir for heir in heirs):
                raise BadInput(f"its `extends` goes in a circle, through {name}")
            else:
                yield from self._lineage(parent, (*heirs, monster))

    def _find(self, name: str, child: Monster) -> Monster | None:
        """Return the import's other monster of this name. Raise `BadInput` if two differ."""
        namesakes = self._by_name.get(fold(name), [])
        others = [monster for monster in namesakes if monster.fields != child.fields]
        if len(others) > 1:
            places = f"{others[0].place} or {others[1].place}"
            raise BadInput(f"the {name} that it extends could be {places}")
        return others[0] if others else None

    def _entry(self, name: str) -> Sheet:
        key = bestiary_folder.exact_key(self._bestiary, name) if slug(name) else None
        if key is None:
            missing = "which is neither among these files nor in the bestiary"
            raise BadInput(f"it extends {name}, {missing}; import that first")
        return bestiary_folder.sheet_of(self._bestiary, key)


def _laid_over(inherited: Sequence[Field], own: Sequence[Field]) -> list[Field]:
    """Return the inherited fields as a monster's own change them.

    A key replaces its namesake, and `key+` adds to it. Powers replace those of the same name, and
    `key-` takes them out.
    """
    replaced = set()
    dropped_powers: dict[str, set[str]] = defaultdict(set)
    added = []
    for field in own:
        key = field.name.lower()
        if key.rstrip("-~").endswith(_POWER_LISTS):
            names = {_name_of(power) for power in as_list(field.value)}
            dropped_powers[key.rstrip("-~")] |= names - {""}
        else:
            replaced.add(key)
        if not key.endswith("-"):
            added.append(field)

    kept = []
    for field in inherited:
        key = field.name.lower()
        if key in dropped_powers:
            powers = as_list(field.value)
            left = [power for power in powers if _name_of(power) not in dropped_powers[key]]
            kept.append(field._replace(value=left))
        elif key not in replaced or key.endswith("+"):
            kept.append(field)
    return kept + added


def _name_of(power: object) -> str:
    """Return the name of a power that is a table, a pair or only a name."""
    if isinstance(power, list):
        return prose(power[:1])
    return prose(table(power).get("name", "") if isinstance(power, dict) else power)
