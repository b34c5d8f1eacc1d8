"""Changing a creature's fields by name: `hp set`."""

import re
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from typing import Any

from hpcli.rules.errors import BadInput, Correction, Hint, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.party import Counter, Creature
from hpcli.rules.model.states import cause_of_death, is_dead, is_dying, is_immortal
from hpcli.rules.names.targets import Names, targets
from hpcli.rules.play.events import POOLS
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import KeyPath, Kind, ListOf, Location, MapOf, checked, signed
from hpcli.rules.schema.records import Record, kinds, misspelt, plain, pools
from hpcli.rules.words import closest, fold, lookup, lower, suggest

from .assignments import Assignment, inner_table, literal, read_assignment
from .query import FIELDS, as_text
from .read import read_creature
from .roster import admit

# What `hp get` answers, but that follows from other fields.
_DERIVED = {
    "state": Hint("change_pools"),
    "bloodied": Hint("change_pools"),
    "turns_left": Hint("change_pools"),
    "initiative": Hint("set_initiative"),
    "init": Hint("set_initiative"),
}


@rule
def set_fields(
    scene: Scene, names: Names, assignments: Sequence[str], *, new: bool = False
) -> None:
    """Apply `FIELD=VALUE`, `FIELD+=VALUE` and `FIELD-=VALUE`. A new maximum keeps the pool, or caps it.

    An unknown field becomes a key of the user's own, unless it looks like a slip and is not said to be `new`.
    """
    changes = list(map(read_assignment, assignments))
    in_use = list(
        dict.fromkeys(key for creature in scene.creatures.values() for key in creature.own)
    )
    for creature, by_name in targets(scene.party, names, dead=True):
        if by_name or not is_dead(scene.rules, creature):
            spelled = [
                c._replace(path=(_key(c, creature, in_use, new=new), *c.path[1:])) for c in changes
            ]
            _edit(scene, scene.creatures[creature.key], spelled)
    admit(scene)


def _key(change: Assignment, creature: Creature, in_use: list[str], *, new: bool) -> str:
    """The key that a change is to: one of the user's own, a field, or a new one."""
    name = change.path[0]
    if name in creature.own:
        return name
    if key := lookup(name, [*creature.own, *FIELDS, "notes", *in_use]):
        return key
    if not name or fold(name) in _DERIVED:
        raise BadInput(f"{name!r} is not a field that can be set.", _DERIVED.get(fold(name), ""))
    started = (field for field in FIELDS if field.startswith(f"{fold(name)}_"))
    likely = (
        misspelt(name, Creature)
        or next(started, None)
        or closest(name, [*in_use, "notes"], cutoff=0.8)
    )
    if likely and len(name) > 2 and not new:
        cause = f"{name!r} is not a field. Did you mean {likely}?"
        raise BadInput(cause, Hint("say_new"), corrections=[Correction(name, likely)])
    return name


def _edit(scene: Scene, old: Creature, changes: Sequence[Assignment]) -> None:
    # Two tables, since in format 1 a key of the user's own may be spelled like a field.
    sheet, own = plain(old), plain(old.own)
    if not old.max_sp:
        del sheet["sp"]  # so that a first max_sp starts full
    keys = dict.fromkeys(change.path[0] for change in changes)
    for change in changes:
        is_field = change.path[0] in FIELDS and change.path[0] not in old.own
        _assign(
            scene, sheet if is_field else own, change, FIELDS[change.path[0]] if is_field else None
        )
    if "max_lp" in keys and "max_lp" not in sheet and "lp" not in keys:
        sheet.pop("lp", None)
    new = checked(lambda at: read_creature(old.key, sheet, at, foe=old.foe))._replace(
        own=FrozenMap(own)
    )
    _require_sound(scene, old, new, [key for key in keys if key in sheet])
    if scene.rules.death.points:
        new = new._replace(death_points=min(new.death_points, scene.rules.death.points))
    _tell_changes(scene, old, new, keys)
    _warn_of_caps(scene, new, sheet, keys)
    scene.put(new)


def _require_sound(scene: Scene, old: Creature, new: Creature, given: Container[str]) -> None:
    for pool, kind in pools(Creature).items():
        if pool in given and not getattr(new, kind.maximum):
            raise BadInput(f"{old.name} has no {kind.maximum}.", f"Set {kind.maximum} too.")
    if scene.fight and (new.group != old.group or _turn(scene, new) != _turn(scene, old)):
        raise Refused(
            "Who shares a turn stays as it is during a fight, so that nobody gains or loses one."
        )
    if new.away != old.away and (scene.fight or is_dying(scene.rules, new)):
        raise Refused(
            "Coming and going has its rules in a fight, and for the dying.", Hint("use_away")
        )
    if new.role == "summon" != old.role and not new.summoned_by:
        raise Refused(
            f"A summon leaves with the fight, and nobody summoned {old.name}.",
            "Set summoned_by too.",
        )
    if is_immortal(scene.rules, new):
        raise Refused(f"These rules have no Death Points, so {old.name} needs max_lp.")
    if old.dead and not new.dead and (cause := cause_of_death(scene.rules, new)):
        raise Refused(f"{old.name} would still be dead, at {cause}.", Hint("revive", old.key))


def _turn(scene: Scene, creature: Creature) -> Hashable:
    return order.turn_id(scene.creatures, scene.fight, creature)


def _tell_changes(scene: Scene, old: Creature, new: Creature, keys: Mapping[str, None]) -> None:
    before, after = (plain(creature) | plain(creature.own) for creature in (old, new))
    for key in {**keys, **before, **after}:
        changes = list(_differences(key, before.get(key), after.get(key)))
        if key in keys and not changes:
            changes = [f"{key} stays {as_text(after.get(key))}"]
        if changes:
            changed = old._replace(**{key: getattr(new, key)}) if key in POOLS else None
            about = [other for sheet in (old, new) for other in _mentioned(sheet, key)]
            detail = "; ".join(changes)
            text = f"{old.name}: {detail}."
            scene.tell("set", old, text, becomes=changed, about=about, detail=detail)


def _differences(name: str, was: Any, now: Any) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _differences(f"{name}.{key}", was.get(key), now.get(key))
    elif as_text(was) != as_text(now):
        yield f"{name} {as_text(was)} -> {as_text(now)}"


def _warn_of_caps(scene: Scene, new: Creature, asked: dict[str, Any], keys: Container[str]) -> None:
    limits = [
        (pool, asked.get(pool), getattr(new, pool), kind.maximum)
        for pool, kind in pools(Creature).items()
    ]
    limits.append(
        ("death_points", asked.get("death_points"), new.death_points, "the rule death.points")
    )
    for name, counter in asked.get("counters", {}).items():
        if isinstance(counter, dict) and (held := new.counters.get(lower(name))):
            limits.append(
                (f"counters.{name}", counter.get("now"), held.now, f"counters.{name}.max")
            )
    for name, wanted, got, maximum in limits:
        if (
            name.partition(".")[0] in keys
            and wanted is not None
            and signed(wanted, Location()) > got
        ):
            text = f"{new.name} has {name} capped at {got}, not {wanted}. Raise {maximum} for more."
            scene.tell("warning", new, text)


def _mentioned(creature: Creature, field: str) -> list[str]:
    """The keys of others that a field holds."""
    if field == "conditions":
        return [key for condition in creature.conditions for key in condition.awaited]
    return (
        [key] if field in ("slap_by", "summoned_by") and (key := getattr(creature, field)) else []
    )


def _assign(scene: Scene, sheet: dict[str, Any], change: Assignment, kind: Kind | None) -> None:
    """Make one change to a table of plain data. A key of the user's own has no kind."""
    (field, *path), sign, written = change
    if kind is not signed:
        change.require_plain()
    if kind is None and re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", written):
        number = written.replace(",", "")
        raise BadInput(
            f"{written} could be a number or text.", corrections=[Correction(written, number)]
        )
    table, key = sheet, field
    if kind is FIELDS["remind"] and not path and written[:1] not in ("", "{"):
        path = ["turn"]  # the other moments stay
    for part in _counter_path(sheet, change) if kind is FIELDS["counters"] else path:
        table = inner_table(table, key)
        key = lookup(part, table) or part

    if not written and not sign:
        table.pop(key, None)
    elif isinstance(kind, ListOf) or isinstance(table.get(key), list):
        table[key] = _list(table.get(key, []), sign, written, split=field != "mutations")
    elif sign:
        table[key] = _sum(scene, table.get(key, 0), sign, written, key)
    else:
        table[key] = (
            literal(written)
            if kind is None or isinstance(kind, MapOf) or (isinstance(kind, Record) and not path)
            else written
        )


def _counter_path(sheet: dict[str, Any], assignment: Assignment) -> KeyPath:
    """The way into `counters`. A bare number is what a counter stands at, and the maximum of a new one."""
    path = assignment.path[1:]
    if len(path) == 1 and assignment.value[:1] not in ("", "{"):
        counters = inner_table(sheet, "counters")
        counters.setdefault(lookup(path[0], counters) or path[0], {"max": assignment.value})
        return (*path, "now")
    if len(path) == 2 and not lookup(path[1], kinds(Counter)):
        raise BadInput(f"A counter has no {path[1]!r}.", suggest(path[1], kinds(Counter)))
    return path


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
