"""From the data of a party file to a `Party`, with everything that is wrong with it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from hpcli.rules.errors import BadParty
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.clock import Clock, Timer
from hpcli.rules.model.party import Creature, Fight, Layout, Party
from hpcli.rules.model.roles import NATURES
from hpcli.rules.model.settings import Rules, house_rules
from hpcli.rules.model.states import is_immortal
from hpcli.rules.play.harm.conditions import DERIVED
from hpcli.rules.schema.kinds import (
    FORMAT,
    Location,
    MapOf,
    Since,
    entries,
    natural,
    positive,
    title,
)
from hpcli.rules.schema.records import Record, plain
from hpcli.rules.words import choose_from, fold, lookup, suggest

from .repair import repair_references

_MARKER = Record(Creature())


_BUILT_IN = (
    "breath",
    "recoup",
    "rest",
    "meal",
    "speech",
    "slap",
    "drink",
    "potion",
    "inspire",
    "inspired",
)
_CREATURE = Record(Creature(), required="max_hp")


def read_creature(key: str, value: object, at: Location, *, foe: bool) -> Creature:
    creature = (_MARKER if is_marker(value, at) else _CREATURE)(value, at)
    for condition in creature.conditions:
        if condition.name in DERIVED:
            cause, remedy = DERIVED[condition.name]
            (at / "conditions").problem(f"take {condition.name} out of this list. {cause}", remedy)
    roles = [role for role, nature in NATURES.items() if (nature.side == "foes") == foe]
    if creature.role and creature.role not in roles:
        (at / "role").problem(f"{creature.role} is a role of the other side.", choose_from(roles))
    return creature._replace(key=key, foe=foe, name=creature.name or key)


def is_marker(sheet: object, at: Location) -> bool:
    """A marker needs no max_hp."""
    return (
        at.format > 1
        and isinstance(sheet, dict)
        and fold(str(sheet.get(lookup("role", sheet)))) == "marker"
    )


def _side(value: object, at: Location, *, foe: bool) -> list[Creature]:
    found = []
    for key, sheet in entries(value, at).items():
        if not key.strip():
            (at / key).problem("this key is blank. Give the creature a key.")
        elif creature := (at / key).read(partial(read_creature, key, foe=foe), sheet):
            found.append(creature)
    return found


def read_rules(value: object, at: Location) -> Rules:
    rules = house_rules(value, at)
    for name in rules.recoveries:
        if name in _BUILT_IN:
            (at / "recoveries" / name).problem("that name is built in. Give yours another.")
    return rules


class _File(NamedTuple):
    format: Annotated[int, positive] = 1
    name: Annotated[str, title] = ""
    rules: Annotated[Rules, read_rules] = Rules()
    clock: Annotated[Clock, Record(Clock())] = Clock()
    characters: Annotated[tuple[Creature, ...], partial(_side, foe=False)] = ()
    foes: Annotated[tuple[Creature, ...], partial(_side, foe=True)] = ()
    fight: Annotated[Fight | None, Record(Fight())] = None
    table: Annotated[Layout, Record(Layout()), Since(2)] = Layout()
    supplies: Annotated[Mapping[str, int], MapOf(natural), Since(2)] = FrozenMap()
    timers: Annotated[Mapping[str, Timer], MapOf(Record(Timer(), required="until")), Since(2)] = (
        FrozenMap()
    )
    own: Mapping[str, Any] | None = None


def read_format(data: Mapping[str, Any], at: Location) -> bool:
    """Read the rest in the format that a file says it is in. False if that is too new."""
    at.format = Location().read(positive, data.get(lookup("format", data) or "format", 1)) or 1
    if at.format > FORMAT:
        (at / "format").problem(
            f"this file is in format {at.format}, and this hp reads {FORMAT}.", "Upgrade hp."
        )
    return at.format <= FORMAT


def read_literally(data: Mapping[str, Any], at: Location) -> Party:
    """The party as it is written, even where it names somebody who is gone."""
    if not read_format(data, at):
        return Party()
    file = Record(_File())(dict(data), at)
    for key, value in (file.own or {}).items():
        if fold(key) != "notes" and isinstance(value, dict) and lookup("max_hp", value):
            (at / key).warn(
                f"this looks like a creature. Move it to [characters.{key}] or [foes.{key}]."
            )
    characters = {fold(creature.key) for creature in file.characters}
    for foe in file.foes:
        if fold(foe.key) in characters:
            (at / "foes" / foe.key).problem("a character has this key too. Rename one of them.")
    uses = [*file.rules.all_recoveries, "inspire", "inspired"]
    for creature in file.characters:
        _check_character(file.rules, creature, uses, at / "characters" / creature.key)
    overrides = FrozenMap(
        {} if at.problems else plain(data.get(lookup("rules", data) or "rules", {}))
    )
    creatures = {creature.key: creature for creature in (*file.characters, *file.foes)}
    return Party(
        name=file.name,
        rules=file.rules,
        clock=file.clock,
        creatures=FrozenMap(creatures),
        fight=file.fight,
        table=file.table,
        supplies=file.supplies,
        timers=file.timers,
        format=file.format,
        overrides=overrides,
    )


def _check_character(rules: Rules, creature: Creature, uses: list[str], at: Location) -> None:
    if is_immortal(rules, creature):
        hint = "Add max_lp" if rules.life_points else "Set life_points = true under [rules]"
        at.problem(
            f"with no Death Points and no LP, nothing could kill them. {hint}, or set death.points."
        )
    for use in creature.used_today:
        if not lookup(use, uses):
            (at / "used_today").warn(f"{use!r} is not a daily use. {suggest(use, uses)}")


def read_party(data: Mapping[str, Any]) -> Party:
    """Make a party from data in the party file's shape, or raise `BadParty` with every problem in it."""
    at = Location()
    party = read_literally(data, at)
    if at.problems:
        raise BadParty.listing(at.problems)
    return repair_references(party, at)


def is_creature(path: Sequence[object]) -> bool:
    """Whether a path in a party file leads to a sheet."""
    return len(path) == 2 and fold(str(path[0])) in ("characters", "foes")
