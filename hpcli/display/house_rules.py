"""The rules in force: the settings, and the definitions of conditions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hpcli.model.condition_terms import NO_TERMS, Definition, built_in_names
from hpcli.model.records import as_text, declarations, field_values, is_record, to_plain_data
from hpcli.model.settings import SYSTEMS, Rules
from hpcli.model.states import definition_of

from .layout import Cell

if TYPE_CHECKING:
    from .terminal import Screen

_WIDEST_SETTING_VALUE = 16
_LEGEND = "* set by the party file"
_CREDIT = "The meanings restate the MythCraft SRD, by QuasiReal Publishing LLC, under CC BY 3.0."


def overrides(rules: Rules) -> list[str]:
    """Return the dotted names of the settings that differ from their system's."""
    defaults = _defaults(rules)
    return [name for name, value, _ in settings(rules) if defaults.get(name) != value]


def _defaults(rules: Rules) -> dict[str, object]:
    return {name: value for name, value, _ in settings(SYSTEMS[rules.system])}


def settings(record: object, prefix: str = "") -> Iterator[tuple[str, object, str]]:
    """Yield the dotted name, the value and the meaning of each setting in a record."""
    record_type: type = type(record)
    for name, value in field_values(record).items():
        if is_record(value):
            yield from settings(value, f"{prefix}{name}.")
        elif isinstance(value, dict):
            for key, entry in value.items():
                yield from settings(entry, f"{prefix}{name}.{key}.")
        elif value is not None or record_type is not Definition:
            meaning = declarations(record_type)[name][1]
            yield prefix + name, value, meaning


def draw_rules(screen: Screen, rules: Rules) -> None:
    """Draw every setting, and mark those that the party file overrides."""
    overridden = overrides(rules)
    defaults = _defaults(rules)
    rows = []
    for name, value, meaning in settings(rules):
        text = screen.shorten(_setting_text(name, value), _WIDEST_SETTING_VALUE)
        if name in overridden and name in defaults:
            meaning += f"; the default is {_setting_text(name, defaults[name])}"
        rows.append([Cell(name), _marked(text, name in overridden), Cell(meaning, "dim")])
    screen.grid(["Setting", "Value", "Meaning"], rows)
    screen.say(_LEGEND if overridden else "The party file sets no house rules.", "dim")


def _marked(text: str, is_house_rule: bool) -> Cell:
    return Cell(text, "cyan", changed=True) if is_house_rule else Cell(text)


def _setting_text(name: str, value: object) -> str:
    if name == "magic.mutations" and isinstance(value, tuple):
        return f"{len(value)} listed" if value else "built in"
    if value is None and name.endswith("per_day"):
        return "no limit"
    return as_text(to_plain_data(value))


def defined_conditions(rules: Rules) -> dict[str, Definition]:
    """Return each condition that has any terms under these rules, the party's own first."""
    known = {name: definition_of(rules, name) for name in (*rules.conditions, *built_in_names())}
    return {name: definition for name, definition in known.items() if definition != NO_TERMS}


def draw_conditions(screen: Screen, rules: Rules) -> None:
    """Draw each defined condition with its terms as a party file spells them, and its meaning."""
    rows = []
    for name, definition in defined_conditions(rules).items():
        terms = to_plain_data(definition._replace(means=None))
        written = [f"{term} = {as_text(value)}" for term, value in terms.items()]
        label = _marked(name, name in rules.conditions)
        if definition.means:
            rows.append([label, Cell(definition.means)])
            label = Cell()
        if written:
            rows.append([label, Cell("; ".join(written), "dim")])
    screen.grid(["Condition", "What it does"], rows)
    if rules.conditions:
        screen.say(_LEGEND, "dim")
    if rules.system == "mythcraft":
        screen.say(_CREDIT, "dim")
