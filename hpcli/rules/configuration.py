"""Changing what belongs to the whole party: its house rules, its columns and its supplies."""

from collections.abc import Mapping, Sequence

from hpcli.model.errors import BadInput, Hint, Refused
from hpcli.model.kinds import Location, natural, read_or_raise, word
from hpcli.model.party import Layout, names_of
from hpcli.model.records import as_text, spelling_in, to_plain_data, value_at
from hpcli.model.states import is_immortal
from hpcli.model.validation import SHORT_NAMES, key_meant, read_rules
from hpcli.model.words import (
    capital,
    closest,
    fold,
    listing,
    lookup,
    lookup_noun,
    unknown_word_error,
)

from .assignments import Assignment, find_slot, read_assignment, toml_or_text
from .queries import FIELDS, own_keys
from .scene import Scene, rule


@rule
def set_rules(scene: Scene, assignments: Sequence[str]) -> None:
    """Apply each `SETTING=VALUE`. With no value, the setting goes back to its system's default."""
    overrides = to_plain_data(scene.party.overrides)
    changes = [read_assignment(text, example="rest.lp=1") for text in assignments]
    for change in changes:
        if change.sign:
            cause = f"A rule cannot be changed with {change.sign}=."
            raise BadInput(cause, "Give its new value with =.")
        table, key = find_slot(overrides, spelling_in(overrides, change.key), change.inner_keys)
        if change.value:
            table[key] = toml_or_text(change.value)
        else:
            table.pop(key, None)
    rules = read_or_raise(lambda at: read_rules(overrides, at))

    if immortals := [one for one in scene.creatures.values() if is_immortal(rules, one)]:
        cause = f"Under those rules nothing could kill {names_of(immortals)}."
        raise Refused(cause, "Give them max_lp first.")

    before = to_plain_data(scene.rules)
    after = to_plain_data(rules)
    scene.set_rules(rules, overrides)
    for change in changes:
        path = (change.key, *change.inner_keys)
        old, new = value_at(before, path), value_at(after, path)
        was = "unset" if old is None else as_text(old)
        outcome = f"stays {was}" if old == new else f"{was} -> {as_text(new)}"
        scene.tell("rules", None, f"Rules: {change.dotted_path} {outcome}.")


@rule
def set_columns(scene: Scene, keys: Sequence[str]) -> None:
    """Choose which of the user's own keys the table shows. Commas may separate them too."""
    parts = [part.strip() for part in ",".join(keys).split(",")]
    in_use = own_keys(scene.party)
    meant = [key if lookup(key, in_use) else SHORT_NAMES.get(fold(key), key) for key in parts]
    columns = tuple(dict.fromkeys(filter(None, meant)))
    sheets = scene.creatures.values()
    unused = [key for key in columns if not any(key_meant(key, one) in one.own for one in sheets)]
    for key in unused:
        if lookup(key, FIELDS):
            hint = "Name a key of your own, such as armor."
            raise BadInput(f"{key} is a built-in field, so it cannot be added as a column.", hint)
    scene.set_layout(Layout(columns=columns))
    shown = listing(columns) or "none of your own keys"
    scene.tell("set", None, f"The table shows {shown}.")
    for key in unused:
        text = f"Nobody has the key {key}, so its column is absent."
        scene.tell("warning", None, text, hint=Hint("set_field", "NAME", key))


@rule
def set_supplies(scene: Scene, assignments: Sequence[str]) -> None:
    """Apply `NAME=N`, `NAME+=N` and `NAME-=N`. With no value, the supply is no longer counted."""
    for text in assignments:
        change = read_assignment(text, example="torches=6")
        change.refuse_leading_plus()
        supplies = dict(scene.party.supplies)
        key = _supply_key(supplies, change)
        old = supplies.get(key)
        gained = 0
        if change.value or change.sign:
            points = scene.roll_points(change.value)
            stock = change.applied_to(old or 0, points)
            if stock < 0:
                raise Refused(f"{capital(key)}: only {old} left, and {points} cannot be taken.")
            supplies[key] = natural(stock, Location())
            if old is not None or change.sign:  # a first count is no gain
                gained = stock - (old or 0)
        else:
            del supplies[key]
        scene.set_supplies(supplies)
        text = f"{capital(key)}: {as_text(old)} -> {as_text(supplies.get(key))}."
        scene.tell("supply", None, text, topic=key, change=gained)


def _supply_key(supplies: Mapping[str, int], change: Assignment) -> str:
    """Return the key of the supply that a change is to, which may be a new one.

    Raise `BadInput` for taking from an unknown supply, or adding to what looks like a typo.
    """
    name = word(change.dotted_path, Location())  # checked, and put in lower case
    if key := lookup_noun(name, supplies):
        return key
    must_exist = change.sign == "-" or not change.value
    is_likely_typo = change.sign == "+" and closest(name, supplies, cutoff=0.8)
    if must_exist or is_likely_typo:
        raise unknown_word_error(f"There is no supply {name!r}.", name, supplies)
    return name
