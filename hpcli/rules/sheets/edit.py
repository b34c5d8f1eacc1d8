"""Changing a creature's fields by name: `hp set`."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Counter, Creature
from hpcli.rules.model.states import cause_of_death, is_dead, is_immortal
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.targets import targets, typed
from hpcli.rules.schema.kinds import ListOf, MapOf, signed
from hpcli.rules.schema.records import kinds, plain, pools
from hpcli.rules.words import closest, fold, lookup, suggest

from .query import FIELDS, spell
from .read import checked, read_creature
from .roster import admit

_ASSIGNMENT = re.compile(r"(?P<field>[^=]+?)\s*(?P<sign>[+-]?)=(?P<value>.*)", re.DOTALL)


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
    fields = dict.fromkeys(_assign(scene, old, sheet, assignment) for assignment in assignments)
    if "max_lp" in fields and "max_lp" not in sheet and "lp" not in fields:
        sheet.pop("lp", None)
    new = checked(lambda at: read_creature(old.key, sheet, at, foe=old.foe))
    for pool, maximum in pools(Creature).items():
        if pool in fields and pool in sheet and not getattr(new, maximum):
            raise BadInput(f"{old.name} has no {maximum}. Set {maximum} too.")
    if scene.fight and new.group != old.group:
        raise Refused("Groups stay as they are during a fight, so that nobody gains or loses a turn.")
    if is_immortal(scene.rules, new):
        raise Refused(f"These rules have no Death Points, so {old.name} needs max_lp.")
    if old.dead and not new.dead and (cause := cause_of_death(scene.rules, new)):
        raise Refused(f"{old.name} would still be dead, at {cause}. Use `hp revive {typed(old.key)}`.")
    if scene.rules.death.points:
        new = new._replace(death_points=min(new.death_points, scene.rules.death.points))
    after = plain(new) | plain(new.own)
    for field in fields | before | after:
        was, now = spell(before.get(field)), spell(after.get(field))
        if was != now or field in fields:
            change = f"{was} -> {now}" if was != now else f"stays {now}"
            scene.tell("set", old, f"{old.name}: {field} {change}.")
    scene.put(new)


def _assign(scene: Scene, creature: Creature, sheet: dict[str, Any], assignment: str) -> str:
    """Make one change to a sheet of plain data, and return the field that it is under."""
    parts = _ASSIGNMENT.fullmatch(assignment)
    if not parts:
        raise BadInput(f"{assignment!r} sets nothing. Write FIELD=VALUE with no spaces, such as max_hp=20.")
    head, *rest = parts["field"].split(".")
    settable = [*FIELDS, *creature.own, "notes"]
    field = lookup(head, settable)
    if field is None:
        likely = closest(head, settable)
        hint = (
            f"Did you mean {likely}?"
            if likely
            else "A key of your own goes into the party file by hand first."
        )
        raise BadInput(f"{head!r} is not a field that can be set. {hint}")
    kind, written = FIELDS.get(field), parts["value"].strip()
    if re.match(r"\+[0-9]", written) and not parts["sign"] and kind is not signed:
        raise BadInput(f"{assignment!r} could set or add. Write {parts['field']}+={written[1:]} to add.")
    if field == "counters" and len(rest) == 1 and written[:1] not in ("", "{"):
        # A bare number is what the counter stands at, and the maximum of a new one.
        counters = _part(sheet, field)
        counters.setdefault(lookup(rest[0], counters) or rest[0], {"max": written})
        rest.append("now")
    table, key = sheet, field
    for part in rest:
        table = _part(table, key)
        key = lookup(part, table) or part
    if field == "counters" and len(rest) == 2 and not lookup(key, kinds(Counter)):
        raise BadInput(f"A counter has no {key!r}. {suggest(key, kinds(Counter))}")

    if not written and not parts["sign"]:
        table.pop(key, None)
    elif isinstance(kind, ListOf) or isinstance(table.get(key), list):
        table[key] = _list(table.get(key, []), parts["sign"], written, split=field != "mutations")
    elif parts["sign"]:
        table[key] = _sum(scene, table.get(key, 0), parts["sign"], written, key)
    else:
        table[key] = _literal(written) if kind is None or isinstance(kind, MapOf) else written
    return field


def _part(table: dict[str, Any], key: str) -> dict[str, Any]:
    part = table.setdefault(key, {})
    if not isinstance(part, dict):
        raise BadInput(f"{key} has no parts. Write {key}=VALUE.")
    return part


def _sum(scene: Scene, now: object, sign: str, written: str, key: str) -> int:
    if type(now) is not int:
        raise BadInput(f"{key} is not a number, so {sign}= cannot change it. Use =.")
    points = scene.points(written)
    return now + points if sign == "+" else now - points


def _list(now: list[Any], sign: str, written: str, *, split: bool) -> list[Any]:
    value = _literal(written)
    words = [word.strip() for word in written.split(",")] if split else [written]
    items = value if isinstance(value, list) else [value] if isinstance(value, dict) else words
    if sign != "-":
        return now + items if sign else items
    for item in items:
        if not any(_label(held) == _label(item) for held in now):
            raise BadInput(f"{item!r} is not in that list. {suggest(str(item), map(_label, now))}")
    return [held for held in now if _label(held) not in map(_label, items)]


def _label(item: object) -> str:
    return fold(str(item.get("name") if isinstance(item, dict) else item))


def _literal(written: str) -> Any:
    """A value in TOML's spelling, or else the text itself."""
    try:
        # In brackets, a `#` outside quotes is an error rather than a comment that swallows the rest.
        [value] = tomllib.loads(f"value = [{written}]")["value"]
        return value if spell(value) != "nan" else written
    except (ValueError, RecursionError):
        return written
