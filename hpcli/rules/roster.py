"""Who is in the party file: adding creatures, taking them out, and copying their sheets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hpcli.model import turn_order
from hpcli.model.dice import MAX_NUMBER, Amount
from hpcli.model.errors import BadInput, Hint, Refused
from hpcli.model.kinds import (
    ListOf,
    Location,
    Number,
    amount,
    flag,
    positive,
    read_table,
    text,
    title,
)
from hpcli.model.names import Names, find, find_one, skipped, stem_and_number, targets
from hpcli.model.party import SIDES, Creature, Role, keys_of, names_of
from hpcli.model.records import spelling_in, to_plain_data
from hpcli.model.states import is_dead, is_dying, is_immortal
from hpcli.model.validation import is_marker, read_creature, repair_references
from hpcli.model.words import fold, lookup, slug, split_number

from . import turns
from .initiative import admit_newcomers
from .scene import Scene, rule

Sheet = dict[str, Any]

_MAX_COPIES = 1_000

# What play has done to a foe, and a fresh copy starts without.
_FROM_PLAY = ("hp", "lp", "sp", "shield", "death_points", "dead", "away", "used_today")
# These speak of others, who do not come along with a copied sheet.
_ABOUT_OTHERS = ("summoned_by", "slap_pending", "slap_by", "slap_round")

# What follows a newcomer's name in the sentence that announces them.
_ARRIVALS: dict[Role, str] = {
    "hero": "joins the party with {hp}.",
    "ally": "joins as an ally, with {hp}.",
    "summon": "is summoned, with {hp}.",
    "foe": "appears with {hp}.",
    "marker": "is added, as a marker.",
}


class Recruits(NamedTuple):
    """Creatures of one kind, before their HP are rolled."""

    key: str
    sheet: Mapping[str, Any]
    max_hp: Amount
    copies: int
    group: bool | str  # whether they share a turn; a string names the group, as in a party file
    format: int  # the format that the sheet is written in
    listed_hp: tuple[int, ...] = ()  # the HP of each copy, where they are not to be rolled
    count_dice: Amount | None = None  # rolled in place of `copies`, which is their highest total


def read_recruits(key: str, value: object, at: Location, *, foe: bool = True) -> Recruits:
    """Read a sheet as an encounter has it: with `count` and `group`, and dice for `max_hp`."""
    sheet = dict(read_table(value, at))

    def take(field: str, default: object) -> object:
        return sheet.pop(spelling_in(sheet, field), default)

    if not lookup("max_hp", sheet) and not is_marker(sheet, at):
        at.problem('max_hp is missing. Give a number, or dice such as "2d6".')
    written_hp = take("max_hp", 1)
    listed_hp: tuple[int, ...] = ()
    if isinstance(written_hp, list) and written_hp:
        listed_hp = (at / "max_hp").read(ListOf(positive), written_hp) or ()
        written_hp = max(listed_hp, default=1)
    max_hp = (at / "max_hp").read(_read_max_hp, written_hp) or Amount(bonus=1)
    copies = (at / "count").read(Number(1, _MAX_COPIES), take("count", len(listed_hp) or 1)) or 1
    if listed_hp and len(listed_hp) != copies:
        cause = f"max_hp lists {len(listed_hp)} numbers for {copies} foes."
        at.problem(cause, "Give one for each.")
    group = (at / "group").read(_read_group, take("group", False)) or False
    sheet["name"] = (at / "name").read(title, take("name", "")) or key
    # This only checks the other fields. Each copy is read again once its HP are rolled.
    read_creature(key, {**sheet, "max_hp": max_hp.most}, at, foe=foe)
    return Recruits(_key_for(key), sheet, max_hp, copies, group, at.format, listed_hp)


def with_average_hp(recruits: Recruits) -> Recruits:
    """Return the recruits with the mean of their HP dice, rounded down."""
    from hpcli.model.probability import average  # which is slow to load

    return recruits._replace(max_hp=Amount(bonus=int(average(recruits.max_hp))))


def _read_max_hp(value: object, at: Location) -> Amount:
    max_hp = amount(value, at)
    if max_hp.most < 1:
        hint = f"Give at least 1 HP: a number from 1 to {MAX_NUMBER:,}, or dice."
        raise BadInput(f"{max_hp} will not do.", hint)
    return max_hp


def _read_group(value: object, at: Location) -> bool | str:
    try:
        return flag(value, at)
    except BadInput:
        return text(value, at)


def _key_for(name: str) -> str:
    key = slug(name) or name.strip()
    if not key:
        raise BadInput("The name is blank.", "Give one.")
    if key in SIDES:
        cause = f"{name!r} cannot be a name: `party` and `foes` mean several."
        raise BadInput(cause, "Choose another.")
    return key


@rule
def add_characters(scene: Scene, recruits: Recruits, summoner: str | None = None) -> None:
    """Add characters at full health. A lone hero's name must be new, and others are numbered."""
    if summoner is not None:
        owner = find_one(scene.party, summoner)
        if owner.nature.side != "party":
            raise Refused(f"{owner.name} is a foe.", "What a foe summons is a foe too.")
        # What a summon summons belongs to its own summoner.
        sheet = {**recruits.sheet, "summoned_by": owner.summoned_by or owner.key}
        recruits = recruits._replace(sheet=sheet)
    is_lone_hero = "role" not in recruits.sheet and recruits.copies == 1
    if is_lone_hero and (namesake := lookup(recruits.key, scene.creatures)):
        name = scene.creatures[namesake].name
        raise Refused(f"{name} is here already.", Hint("edit_sheet", namesake))
    _add_recruits(scene, recruits, foe=False, keeps_name=is_lone_hero)
    admit_newcomers(scene)


@rule
def add_new_characters(scene: Scene, newcomers: Sequence[Recruits]) -> None:
    """Add those characters whose names are not in the party yet. Refuse if that is none of them."""
    present = []
    for recruits in newcomers:
        name = slug(recruits.sheet["name"])
        if namesake := lookup(recruits.key, scene.creatures) or lookup(name, scene.creatures):
            present.append(scene.creatures[namesake])
        else:
            _add_recruits(scene, recruits, foe=False, keeps_name=True)
    verb = "is" if len(present) == 1 else "are"
    are_here = f"{names_of(present)} {verb} here already"
    if len(present) == len(newcomers):
        raise Refused(f"{are_here}.", Hint("edit_sheet", present[0].key))
    if present:
        text = f"{are_here}, and {verb} left unchanged."
        scene.tell("note", present[0], text, about=keys_of(present))
    admit_newcomers(scene)


@rule
def add_foes(scene: Scene, encounter: Sequence[Recruits]) -> None:
    """Add foes, each with its own roll of HP. Copies are numbered on from the highest there is."""
    if sum(recruits.copies for recruits in encounter) > _MAX_COPIES:
        raise BadInput("That is too many foes at once.", f"The limit is {_MAX_COPIES:,}.")
    for recruits in encounter:
        _add_recruits(scene, recruits, foe=True, keeps_name=False)
    settle_roster(scene)


def _add_recruits(scene: Scene, recruits: Recruits, *, foe: bool, keeps_name: bool) -> None:
    if recruits.count_dice:
        rolled = max(scene.roll_points(str(recruits.count_dice)), 1)
        recruits = recruits._replace(copies=rolled, listed_hp=recruits.listed_hp[:rolled])
    amounts = [Amount(bonus=hp) for hp in recruits.listed_hp] or [recruits.max_hp] * recruits.copies
    copies = _name_copies(scene, recruits, keeps_name=keeps_name)
    for (key, name, group), max_hp in zip(copies, amounts, strict=True):
        roll = scene.roll(max_hp)
        sheet = {**recruits.sheet, "max_hp": max(roll.points, 1)}
        creature = read_creature(key, sheet, Location(recruits.format), foe=foe)
        creature = creature._replace(name=name, group=group)
        if is_immortal(scene.rules, creature):
            cause = f"These rules have no Death Points, so {name} needs Life Points."
            raise BadInput(cause, Hint("add_life_points"))
        scene.add(creature)

        hp = f"{creature.hp} HP ({roll})" if roll.amount.has_dice else f"{creature.hp} HP"
        scene.tell_of("add", creature, _ARRIVALS[creature.role_in_force].format(hp=hp), roll=roll)


def _name_copies(
    scene: Scene, recruits: Recruits, *, keeps_name: bool
) -> list[tuple[str, str, str | None]]:
    """Return the key, name and group of each copy.

    A lone one gets no number if it `keeps_name`, or is the only one of its kind.
    """
    key = recruits.key
    name = recruits.sheet["name"]
    group = recruits.group if isinstance(recruits.group, str) else None
    taken = [number for stem, number in map(stem_and_number, scene.creatures) if stem == fold(key)]
    is_first = not taken and not lookup(key, scene.creatures)
    if recruits.copies == 1 and (keeps_name or is_first):
        return [(key, name, group)]
    first = max(taken, default=0) + 1
    if recruits.group is True:
        group = f"{key}-{first}"
    numbers = range(first, first + recruits.copies)
    return [(f"{key}-{number}", f"{name} {number}", group) for number in numbers]


def settle_roster(scene: Scene) -> None:
    """Put newcomers into the fight, and spell as keys the names that sheets refer to.

    Raise `BadInput` if a sheet refers to somebody who is not there.
    """
    admit_newcomers(scene)
    at = Location()
    repaired = repair_references(scene.party, at)
    if at.warnings:
        raise BadInput.listing(at.warnings)
    for key, creature in repaired.creatures.items():
        if creature is not scene.creatures[key]:
            scene.put(creature)
    scene.set_fight(repaired.fight)


@rule
def remove(scene: Scene, names: Names) -> None:
    """Take creatures out of the party file. Removing whoever is up starts the next turn."""
    leavers = find(scene.party, names, dead=True)
    staying = [creature for creature in skipped(scene.party, names) if creature.away]
    before = dict(scene.creatures)
    for creature in leavers:
        scene.tell_of("remove", creature, "is removed.")
        scene.remove(creature)
    scene.tell_of_skipped(staying)
    turns.withdraw(scene, before, set(keys_of(leavers)))


@rule
def go_away(scene: Scene, names: Names) -> None:
    """Take creatures out of play until they are back. A dead character who is away is retired."""
    leavers = []
    for creature, by_name in targets(scene.party, names, dead=True):
        is_dead_foe = creature.foe and is_dead(scene.rules, creature)
        if is_dead_foe and by_name:
            raise Refused(f"{creature.name} is dead.", "Only a living foe can come back.")
        if not creature.away and not is_dead_foe:
            leavers.append(creature)
    if fight := scene.fight:
        # Those who have no turn to come in this round get none by coming back.
        waiting = turn_order.waiting(scene.creatures, fight)
        to_come = turn_order.without(waiting, turn_order.surprised(fight))
        acted = [*(fight.acted or ()), *turn_order.without(keys_of(leavers), to_come)]
        scene.set_fight(fight._replace(acted=tuple(dict.fromkeys(acted)) or None))

    before = dict(scene.creatures)
    for creature in leavers:
        if creature.nature.leaves_after_fight:
            role = creature.role_in_force
            raise Refused(f"{creature.name} is a {role}. Only heroes, allies and foes go away.")
        if is_dying(scene.rules, creature):
            hint = Hint("ask_options", creature.key)
            raise Refused(f"{creature.name} is dying, and cannot go away.", hint)
        predicate = "is retired." if is_dead(scene.rules, creature) else "is away."
        scene.tell_of("away", creature, predicate)
        current = scene.creatures[creature.key]  # an earlier leaver may have ended a condition
        absent = scene.put(current._replace(away=True))
        scene.end_conditions_awaiting(absent)
    turns.withdraw(scene, before, set(keys_of(leavers)))


@rule
def come_back(scene: Scene, names: Names = ()) -> None:
    """Bring back those named, or all the living who are away. In a fight they roll initiative."""
    # Names for several leave out whoever is away, so they are looked up with everybody present.
    everybody = {key: creature._replace(away=False) for key, creature in scene.creatures.items()}
    all_present = scene.party._replace(creatures=everybody)
    for creature, by_name in targets(all_present, names or "party", dead=True):
        if scene.creatures[creature.key].away and (by_name or not is_dead(scene.rules, creature)):
            returned = scene.put(creature)
            scene.tell_of("back", returned, "is back.")
    admit_newcomers(scene)


def character_sheet(creature: Creature) -> Sheet:
    """Return a character as they are, without what ties them to their party's clock or fight."""
    untimed = [condition for condition in creature.conditions if not condition.timed]
    conditions = tuple(condition._replace(until=None, calendar=None) for condition in untimed)
    sheet = _sheet(creature._replace(conditions=conditions))
    # Left out, these would be read as full.
    sheet["hp"] = creature.hp
    if creature.max_sp:
        sheet["sp"] = creature.sp
    return sheet


def encounter_sheets(foes: Iterable[Creature]) -> dict[str, Sheet]:
    """Return the sheets of an encounter that brings these foes back at full health.

    Numbered copies that are alike become one sheet, which lists the HP of each.
    """
    kinds: dict[str, list[Creature]] = defaultdict(list)
    for foe in foes:
        stem, _ = stem_and_number(foe.key)
        kinds[stem].append(foe)

    sheets = {}
    for stem, copies in kinds.items():
        if shared := _sheet_of_copies(copies):
            sheets[stem.replace("_", "-")] = shared
        else:
            sheets.update({foe.key: _fresh_sheet(foe) for foe in copies})
    return sheets


def _sheet_of_copies(copies: Sequence[Creature]) -> Sheet | None:
    """Return one sheet for several foes, or None if they differ in more than number and HP."""
    sheets = []
    for foe in copies:
        name, _ = split_number(foe.name)
        sheets.append(_fresh_sheet(foe._replace(name=name, max_hp=copies[0].max_hp)))
    sheet = sheets[0]
    if len(copies) == 1 or any(other != sheet for other in sheets):
        return None
    sheet["count"] = len(copies)
    hit_points = [foe.max_hp for foe in copies]
    if len(set(hit_points)) > 1:
        sheet["max_hp"] = hit_points
    if sheet.get("group") in keys_of(copies):
        sheet["group"] = True
    return sheet


def _fresh_sheet(foe: Creature) -> Sheet:
    """Return a foe as it was before any play. Regeneration without an end is a part of it."""
    healing = [condition for condition in foe.conditions if condition.heals is not None]
    traits = tuple(each._replace(stopped=None) for each in healing if not each.has_end)
    sheet = _sheet(foe._replace(conditions=traits), _FROM_PLAY)
    for counter in sheet.get("counters", {}).values():
        del counter["now"]
    return sheet


def _sheet(creature: Creature, left_out: Sequence[str] = ()) -> Sheet:
    """Return the fields that are not at their default, and then the user's own keys."""
    sheet: Sheet = {"name": creature.name}
    if not creature.nature.is_marker:
        sheet["max_hp"] = creature.max_hp
    for field, value in to_plain_data(creature, defaults=False).items():
        if field not in ("counters", *_ABOUT_OTHERS, *left_out):
            sheet[field] = value
    if creature.counters:
        sheet["counters"] = to_plain_data(creature.counters)
    sheet.update(to_plain_data(creature.own))
    return sheet
