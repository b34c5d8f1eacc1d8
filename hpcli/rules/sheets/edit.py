"""Changing a creature's fields by name: `hp set`."""

import re
from collections.abc import Sequence
from typing import Any

from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.model.party import Counter, Creature, Layout
from hpcli.rules.model.states import cause_of_death, is_dead, is_immortal
from hpcli.rules.play.events import POOLS
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.targets import targets
from hpcli.rules.schema.kinds import KeyPath, ListOf, MapOf, signed
from hpcli.rules.schema.records import kinds, plain, pools
from hpcli.rules.words import closest, fold, listing, lookup, suggest

from .assignments import Assignment, literal, read_assignment
from .query import FIELDS, spell
from .read import checked, read_creature
from .roster import admit


@rule
def set_fields(scene: Scene, name: str, assignments: Sequence[str]) -> None:
    """Apply `FIELD=VALUE`, `FIELD+=VALUE` and `FIELD-=VALUE`. A new maximum keeps the pool, or caps it."""
    for creature, by_name in targets(scene.party, name, dead=True):
        if by_name or not is_dead(scene.rules, creature):
            _edit(scene, scene.creatures[creature.key], assignments)
    admit(scene)


def _edit(scene: Scene, old: Creature, assignments: Sequence[str]) -> None:
    before = plain(old) | plain(old.own)
    sheet = plain(before)
    if not old.max_sp:
        del sheet["sp"]  # so that a first max_sp starts full
    fields = dict.fromkeys(_assign(scene, old, sheet, read_assignment(text)) for text in assignments)
    if "max_lp" in fields and "max_lp" not in sheet and "lp" not in fields:
        sheet.pop("lp", None)
    new = checked(lambda at: read_creature(old.key, sheet, at, foe=old.foe))
    for pool, maximum in pools(Creature).items():
        if pool in fields and pool in sheet and not getattr(new, maximum):
            raise BadInput(f"{old.name} has no {maximum}.", f"Set {maximum} too.")
    if scene.fight and new.group != old.group:
        raise Refused("Groups stay as they are during a fight, so that nobody gains or loses a turn.")
    if is_immortal(scene.rules, new):
        raise Refused(f"These rules have no Death Points, so {old.name} needs max_lp.")
    if old.dead and not new.dead and (cause := cause_of_death(scene.rules, new)):
        raise Refused(f"{old.name} would still be dead, at {cause}.", Hint("revive", old.key))
    if scene.rules.death.points:
        new = new._replace(death_points=min(new.death_points, scene.rules.death.points))
    after = plain(new) | plain(new.own)
    for field in fields | before | after:
        was, now = spell(before.get(field)), spell(after.get(field))
        if was != now or field in fields:
            change = f"{was} -> {now}" if was != now else f"stays {now}"
            changed = old._replace(**{field: getattr(new, field)}) if field in POOLS else None
            about = [key for sheet in (old, new) for key in _mentioned(sheet, field)]
            scene.tell("set", old, f"{old.name}: {field} {change}.", becomes=changed, about=about)
    scene.put(new)


def _mentioned(creature: Creature, field: str) -> list[str]:
    """The keys of others that a field holds."""
    if field == "conditions":
        return [key for condition in creature.conditions for key in condition.awaited]
    return [creature.slap_by] if field == "slap_by" and creature.slap_by else []


def _assign(scene: Scene, creature: Creature, sheet: dict[str, Any], assignment: Assignment) -> str:
    """Make one change to a sheet of plain data, and return the field that it is under."""
    field = _field(assignment.path[0], creature)
    kind, sign, written = FIELDS.get(field), assignment.sign, assignment.value
    if re.match(r"\+[0-9]", written) and not sign and kind is not signed:
        target = ".".join(assignment.path)
        raise BadInput(f"'{target}={written}' could set or add.", f"Write {target}+={written[1:]} to add.")
    path = _counter_path(sheet, assignment) if field == "counters" else assignment.path[1:]
    table, key = sheet, field
    for part in path:
        table = _part(table, key)
        key = lookup(part, table) or part

    if not written and not sign:
        table.pop(key, None)
    elif isinstance(kind, ListOf) or isinstance(table.get(key), list):
        table[key] = _list(table.get(key, []), sign, written, split=field != "mutations")
    elif sign:
        table[key] = _sum(scene, table.get(key, 0), sign, written, key)
    else:
        table[key] = literal(written) if kind is None or isinstance(kind, MapOf) else written
    return field


def _field(name: str, creature: Creature) -> str:
    settable = [*FIELDS, *creature.own, "notes"]
    if field := lookup(name, settable):
        return field
    likely = closest(name, settable)
    hint = (
        f"Did you mean {likely}?" if likely else "A key of your own goes into the party file by hand first."
    )
    raise BadInput(f"{name!r} is not a field that can be set.", hint)


def _counter_path(sheet: dict[str, Any], assignment: Assignment) -> KeyPath:
    """The way into `counters`. A bare number is what a counter stands at, and the maximum of a new one."""
    path = assignment.path[1:]
    if len(path) == 1 and assignment.value[:1] not in ("", "{"):
        counters = _part(sheet, "counters")
        counters.setdefault(lookup(path[0], counters) or path[0], {"max": assignment.value})
        return (*path, "now")
    if len(path) == 2 and not lookup(path[1], kinds(Counter)):
        raise BadInput(f"A counter has no {path[1]!r}.", suggest(path[1], kinds(Counter)))
    return path


def _part(table: dict[str, Any], key: str) -> dict[str, Any]:
    part = table.setdefault(key, {})
    if not isinstance(part, dict):
        raise BadInput(f"{key} has no parts.", f"Write {key}=VALUE.")
    return part


def _sum(scene: Scene, now: object, sign: str, written: str, key: str) -> int:
    if type(now) is not int:
        raise BadInput(f"{key} is not a number, so {sign}= cannot change it.", "Use =.")
    points = scene.points(written)
    return now + points if sign == "+" else now - points


def _list(now: list[Any], sign: str, written: str, *, split: bool) -> list[Any]:
    value = literal(written)
    words = [word.strip() for word in written.split(",")] if split else [written]
    items = value if isinstance(value, list) else [value] if isinstance(value, dict) else words
    if sign != "-":
        return now + items if sign else items
    for item in items:
        if not any(_label(held) == _label(item) for held in now):
            raise BadInput(f"{item!r} is not in that list.", suggest(str(item), map(_label, now)))
    return [held for held in now if _label(held) not in map(_label, items)]


def _label(item: object) -> str:
    return fold(str(item.get("name") if isinstance(item, dict) else item))


@rule
def set_columns(scene: Scene, keys: Sequence[str]) -> None:
    """Choose which of the user's own keys the table shows."""
    columns = tuple(dict.fromkeys(part.strip() for key in keys for part in key.split(",") if part.strip()))
    for key in columns:
        owned = any(lookup(key, creature.own) for creature in scene.creatures.values())
        if not owned and lookup(key, FIELDS):
            raise BadInput(
                f"{key} is one of hp's fields.", "A column shows a key of your own, such as armor."
            )
    scene.set_table(Layout(columns))
    scene.tell("set", None, f"The table shows {listing(columns) or 'none of your own keys'}.")
