"""Turning the data of a party file into a `Party`, and finding everything that is wrong with it.

`read_literally` reads the party as it is written, and `repair_references` then mends the names in
it that mean nobody. `read_party` does both.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from .clock import Clock, Timer
from .condition_terms import built_in_names
from .containers import FrozenMap
from .errors import BadParty
from .kinds import FORMAT, Location, MapOf, Since, natural, positive, read_table, title
from .party import NATURES, Creature, Fight, Layout, Party
from .records import Merge, Record, field_kinds, intended_field, to_plain_data, value_in
from .settings import Rules, house_rules
from .states import DERIVED_STATES, is_immortal, living
from .words import choose_from, fold, listing, lookup, suggest

SHORT_NAMES = {
    "ac": "armor",
    "ar": "armor",
    "armour": "armor",
    "awareness": "awr",
    "charisma": "cha",
    "dp": "death_points",
    "dr": "reduction",
    "dt": "threshold",
    "exp": "xp",
    "hd": "hit_die",
    "lvl": "level",
    "maxhp": "max_hp",
    "maxlp": "max_lp",
    "maxsp": "max_sp",
    "ml": "morale",
}

# A recovery of the user's own may not take one of these names.
_BUILT_IN_NAMES = (
    "breath", "recoup", "rest", "meal", "speech", "slap", "drink", "potion", "inspire", "inspired",
)  # fmt: skip

_MARKERS_FORMAT = 2  # the first format that has markers
_CREATURE = Record(Creature(), required="max_hp")
_MARKER = Record(Creature())
_TIMERS = MapOf(Record(Timer(), required="until"))


def read_party(data: Mapping[str, Any]) -> Party:
    """Make a party from data in the party file's shape, or raise `BadParty` with every problem."""
    at = Location()
    party = read_literally(data, at)
    if at.problems:
        raise BadParty.listing(at.problems)
    return repair_references(party, at)


def read_literally(data: Mapping[str, Any], at: Location) -> Party:
    """Return the party as it is written, even where it names somebody who is gone."""
    if not read_format(data, at):
        return Party()
    file = Record(TopLevel())(dict(data), at)
    for key, value in file.own.items():
        if fold(key) != "notes" and isinstance(value, dict) and lookup("max_hp", value):
            places = f"[characters.{key}] or [foes.{key}]"
            (at / key).warn(f"this looks like a creature. Move it to {places}.")
    character_keys = {fold(character.key) for character in file.characters}
    for foe in file.foes:
        if fold(foe.key) in character_keys:
            (at / "foes" / foe.key).problem("a character has this key too. Rename one of them.")
    daily_uses = [*file.rules.all_recoveries, "inspire", "inspired"]
    for character in file.characters:
        character_at = at / "characters" / character.key
        if is_immortal(file.rules, character):
            cause = "with no Death Points and no LP, nothing could kill them."
            fix = "Add max_lp" if file.rules.life_points else "Set life_points = true under [rules]"
            character_at.problem(f"{cause} {fix}, or set death.points.")
        for use in character.used_today:
            if not lookup(use, daily_uses):
                cause = f"{use!r} is not a daily use. {suggest(use, daily_uses)}"
                (character_at / "used_today").warn(cause)

    overrides = {} if at.problems else to_plain_data(value_in(data, "rules", default={}))
    creatures = {creature.key: creature for creature in (*file.characters, *file.foes)}
    shared = {name: getattr(file, name) for name in SHARED_WITH_PARTY}
    return Party(creatures=FrozenMap(creatures), overrides=FrozenMap(overrides), **shared)


def declared_format(data: Mapping[str, Any]) -> int:
    """Return the format that a file says it is in. A missing or invalid number counts as 1."""
    return Location().read(positive, value_in(data, "format", default=1)) or 1


def read_format(data: Mapping[str, Any], at: Location) -> bool:
    """Set `at` to read in the file's format. Note a problem and return False if that is too new."""
    at.format = declared_format(data)
    if at.format > FORMAT:
        cause = f"this file is in format {at.format}, and this hp reads only up to {FORMAT}."
        (at / "format").problem(cause, "Upgrade hp.")
    return at.format <= FORMAT


def _read_side(value: object, at: Location, *, foe: bool) -> list[Creature]:
    creatures = []
    for key, sheet in read_table(value, at).items():
        if not key.strip():
            (at / key).problem("this key is blank. Give the creature a key.")
        elif creature := (at / key).read(partial(read_creature, key, foe=foe), sheet):
            creatures.append(creature)
    return creatures


def read_creature(key: str, value: Any, at: Location, *, foe: bool) -> Creature:
    """Read one sheet. A creature with no name is named by its key."""
    kind = _MARKER if is_marker(value, at) else _CREATURE
    creature = kind(value, at)
    for condition in creature.conditions:
        if condition.name in DERIVED_STATES:
            cause, remedy = DERIVED_STATES[condition.name]
            (at / "conditions").problem(f"take {condition.name} out of this list. {cause}", remedy)
        _refuse_state(condition.then, at / "conditions" / "then")
    _warn_of_keys_meant_as_rules(creature, value, at, foe=foe)
    side = "foes" if foe else "party"
    if creature.role and creature.nature.side != side:
        cause = f"{creature.role} is not a role for {'a foe' if foe else 'a character'}."
        roles = [role for role, nature in NATURES.items() if nature.side == side]
        (at / "role").problem(cause, choose_from(roles))
    return creature._replace(key=key, foe=foe, name=creature.name or key)


def _warn_of_keys_meant_as_rules(
    creature: Creature, sheet: Mapping[str, object], at: Location, *, foe: bool
) -> None:
    """Warn of `lvl = 3` where there is no `level`, and of `fatigued = true`. No rule reads them."""
    cause = "this key is not one that hp reads."
    for key, value in creature.own.items():
        field = SHORT_NAMES.get(fold(key), "")
        is_missing = field in field_kinds(Creature, at.format) and not lookup(field, sheet)
        is_warned_of = is_missing and intended_field(key, Creature, at.format)
        if is_missing and not is_warned_of and not (foe and field == "hit_die"):
            (at / key).warn(cause, f"Call it {field}.")
        elif value is True and fold(key) in built_in_names():
            (at / key).warn(cause, f'Write `conditions = ["{fold(key)}"]`.')


def is_marker(sheet: object, at: Location) -> bool:
    """Return whether a sheet that is not yet read is a marker's, which needs no max_hp."""
    if at.format < _MARKERS_FORMAT or not isinstance(sheet, dict):
        return False
    return fold(str(value_in(sheet, "role"))) == "marker"


def is_sheet_path(path: Sequence[object]) -> bool:
    """Return whether a path in a party file leads to a sheet."""
    return len(path) == 2 and fold(str(path[0])) in ("characters", "foes")


def key_meant(word: str, creature: Creature) -> str:
    """Return the key that a word means on a sheet: one of that very name, or else its long form.

    The rules read armour under any of its names, so each of them means the one that the sheet has.
    """
    if word in creature.own:
        return word
    long_form = SHORT_NAMES.get(fold(word), word)
    if fold(long_form) == "armor":
        long_form = armor_key(creature) or long_form
    return lookup(word, creature.own) or lookup(long_form, creature.own) or long_form


def armor_key(creature: Creature) -> str | None:
    """Return the own key that has a creature's armour, such as `armor` or `AC`, or None."""
    others = (key for key in creature.own if SHORT_NAMES.get(fold(key)) == "armor")
    return lookup("armor", creature.own) or next(others, None)


def read_rules(value: object, at: Location) -> Rules:
    """Read `[rules]`, and check the names of its recoveries and conditions."""
    rules = house_rules(value, at)
    for name in rules.recoveries:
        if name in _BUILT_IN_NAMES:
            (at / "recoveries" / name).problem("that name is built in. Give yours another.")
    circling = _in_circles(rules)
    for name, definition in rules.conditions.items():
        condition_at = at / "conditions" / name
        _refuse_state(name, condition_at)
        _refuse_state(definition.then, condition_at / "then")
        if fold(name) in circling:
            cause = f"this leads back to {name}, in a circle."
            (condition_at / "then").problem(cause, "Remove `then` from one of them.")
    return rules


def _refuse_state(name: str | None, at: Location) -> None:
    """Note a problem if a state, such as dying, stands where a condition should."""
    if name in DERIVED_STATES:
        at.problem(f"{name} will not do. {DERIVED_STATES[name].cause}", "Name a condition.")


def _in_circles(rules: Rules) -> set[str]:
    """Return the folded name of each condition that leads back to itself, which no wait ends."""
    unvisited = {fold(name): fold(terms.then or "") for name, terms in rules.conditions.items()}
    circling: set[str] = set()
    for name in list(unvisited):
        chain = []
        while name in unvisited:
            chain.append(name)
            name = unvisited.pop(name)
        if name in chain:
            circling.update(chain[chain.index(name) :])
    return circling


class TopLevel(NamedTuple):
    """The keys and tables at the top of a party file."""

    format: Annotated[int, positive, Merge.ALONE] = 1
    name: Annotated[str, title, Merge.ALONE] = ""
    rules: Annotated[Rules, read_rules, Merge.ALONE] = Rules()
    clock: Annotated[Clock, Record(Clock()), Merge.ALONE] = Clock()
    characters: Annotated[tuple[Creature, ...], partial(_read_side, foe=False), Merge.ALONE] = ()
    foes: Annotated[tuple[Creature, ...], partial(_read_side, foe=True), Merge.ALONE] = ()
    fight: Annotated[Fight | None, Record(Fight()), Merge.ALONE] = None
    table: Annotated[Layout, Record(Layout()), Since(2), Merge.ALONE] = Layout()
    supplies: Annotated[Mapping[str, int], MapOf(natural), Since(2), Merge.ALONE] = FrozenMap()
    timers: Annotated[Mapping[str, Timer], _TIMERS, Since(2), Merge.BY_ENTRY] = FrozenMap()
    own: Mapping[str, Any] = FrozenMap()  # the user's own keys


# The top-level fields that a `Party` holds as they are, under the same names.
SHARED_WITH_PARTY = [name for name in field_kinds(TopLevel) if name in Party._fields]


def repair_references(party: Party, at: Location) -> Party:
    """Return the party with every name spelled as its key, and warn of each that means nobody."""
    keys = {fold(creature.key): creature.key for creature in living(party)}
    creatures = {key: _repair_creature(each, keys, at) for key, each in party.creatures.items()}
    party = party._replace(creatures=FrozenMap(creatures))
    if party.fight:
        from .turn_order import repair_fight

        party = party._replace(fight=repair_fight(party, party.fight, at / "fight"))
    return party


def _repair_creature(creature: Creature, living_keys: dict[str, str], at: Location) -> Creature:
    """Return the creature without the conditions that wait for somebody who is dead or gone.

    `living_keys` has the key of each living creature, under its folded spelling.
    """

    def as_key(name: str | None) -> str | None:
        return name and living_keys.get(fold(name), name)

    if creature.summoned_by:
        creature = creature._replace(summoned_by=as_key(creature.summoned_by))
    if not any(condition.timed for condition in creature.conditions):
        return creature
    kept = []
    for condition in creature.conditions:
        if gone := [name for name in condition.awaited if fold(name) not in living_keys]:
            reason = f"{listing(gone)}, whose turn would end it, is dead or gone"
            conditions_at = at / creature.section / creature.key / "conditions"
            conditions_at.warn(f"{condition.name} has ended, because {reason}.")
        else:
            start, end = as_key(condition.until_start), as_key(condition.until_end)
            kept.append(condition._replace(until_start=start, until_end=end))
    repaired = creature._replace(conditions=tuple(kept))
    # A condition that has ended may have been raising the maximum.
    return repaired._replace(hp=min(repaired.hp, repaired.full_hp))
