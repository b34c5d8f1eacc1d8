"""Changing what is the whole party's: its house rules, its columns and its supplies."""

from collections.abc import Sequence
from typing import Any

from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Layout, names_of
from hpcli.rules.model.states import is_immortal
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import KeyPath, Location, checked, natural, word
from hpcli.rules.schema.records import plain
from hpcli.rules.words import capital, closest, listing, lookup, lookup_noun, unknown

from .assignments import Assignment, inner_table, literal, read_assignment
from .query import FIELDS, as_text
from .read import read_rules


@rule
def set_rules(scene: Scene, assignments: Sequence[str]) -> None:
    """Apply `SETTING=VALUE`. With no value, the setting goes back to its system's."""
    overrides = plain(scene.party.overrides)
    changes = [read_assignment(text, "rest.lp=1") for text in assignments]
    for change in changes:
        _override(overrides, change)
    before, rules = plain(scene.rules), checked(lambda at: read_rules(overrides, at))
    if immortal := [
        creature for creature in scene.creatures.values() if is_immortal(rules, creature)
    ]:
        raise Refused(
            f"Under those rules nothing could kill {names_of(immortal)}.", "Give them max_lp first."
        )
    scene.set_rules(rules, overrides)
    for change in changes:
        was, now = (as_text(_setting(data, change.path)) for data in (before, plain(rules)))
        scene.tell(
            "rules",
            None,
            f"Rules: {'.'.join(change.path)} {f'{was} ->' if was != now else 'stays'} {now}.",
        )


def _override(table: dict[str, Any], change: Assignment) -> None:
    if change.sign:
        raise BadInput(f"{change.sign}= does not change a rule.", "Give its new value with =.")
    *parents, last = change.path
    for name in parents:
        table = inner_table(table, lookup(name, table) or name)
    key = lookup(last, table) or last
    if change.value:
        table[key] = literal(change.value)
    else:
        table.pop(key, None)


def _setting(data: Any, path: KeyPath) -> Any:
    for name in path:
        data = data.get(lookup(name, data)) if isinstance(data, dict) else None
    return data


@rule
def set_columns(scene: Scene, keys: Sequence[str]) -> None:
    """Choose which of the user's own keys the table shows."""
    columns = tuple(
        dict.fromkeys(part.strip() for key in keys for part in key.split(",") if part.strip())
    )
    for key in columns:
        owned = any(lookup(key, creature.own) for creature in scene.creatures.values())
        if not owned and lookup(key, FIELDS):
            raise BadInput(
                f"{key} is one of hp's fields.", "A column shows a key of your own, such as armor."
            )
    scene.set_table(Layout(columns))
    scene.tell("set", None, f"The table shows {listing(columns) or 'none of your own keys'}.")


@rule
def set_supplies(scene: Scene, assignments: Sequence[str]) -> None:
    """Apply `NAME=N`, `NAME+=N` and `NAME-=N`. With no value, the supply is no longer counted."""
    for change in (read_assignment(text, "torches=6") for text in assignments):
        change.require_plain()
        path, sign, written = change
        supplies, name = dict(scene.party.supplies), word(".".join(path), Location())
        key = lookup_noun(name, supplies) or name
        was = supplies.get(key)

        if was is None and (
            sign == "-" or not written or (sign and closest(name, supplies, cutoff=0.8))
        ):
            raise unknown(f"There is no supply {name!r}.", name, supplies)
        if written or sign:
            points = scene.points(written)
            supplies[key] = {"": points, "+": (was or 0) + points, "-": (was or 0) - points}[sign]
            if supplies[key] < 0:
                raise Refused(f"{capital(key)}: only {was} left, and {points} cannot be taken.")
            natural(supplies[key], Location())
        else:
            del supplies[key]
        scene.set_supplies(supplies)
        scene.tell(
            "supply", None, f"{capital(key)}: {as_text(was)} -> {as_text(supplies.get(key))}."
        )
