"""Who is in the party file: adding characters and foes, and removing them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hpcli.rules.dice.amounts import MAX_NUMBER, Amount
from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.model.party import keys_of
from hpcli.rules.model.roles import SIDES, Role
from hpcli.rules.model.states import is_dead, is_dying, is_immortal
from hpcli.rules.names.copies import numbering
from hpcli.rules.names.targets import Names, find, find_one, targets
from hpcli.rules.play.fight import turns
from hpcli.rules.play.initiative import admit_newcomers
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import FORMAT, Location, Number, amount, entries, flag, text, title
from hpcli.rules.words import fold, lookup, slug

from .read import is_marker, read_creature
from .repair import repair_references

MAX_COPIES = 1_000
_ARRIVALS: dict[Role, str] = {
    "hero": "{} joins the party with {}.",
    "ally": "{} joins as an ally, with {}.",
    "summon": "{} is summoned, with {}.",
    "foe": "{} appears with {}.",
    "marker": "{} is added, as a marker.",
}


class Recruits(NamedTuple):
    """Creatures of one kind, before their HP are rolled."""

    key: str
    sheet: Mapping[str, Any]
    max_hp: Amount
    copies: int = 1
    group: bool | str = False  # a string names the group, as in a party file
    format: int = FORMAT  # that of the file which the sheet is from


@rule
def add_characters(scene: Scene, recruits: Recruits, summoner: str | None = None) -> None:
    """Add characters, at full health. Only a hero's name must be new: others are numbered, as foes are."""
    if summoner is not None:
        recruits = recruits._replace(
            sheet={**recruits.sheet, "summoned_by": _summoner(scene, summoner)}
        )
    if "role" not in recruits.sheet and recruits.copies == 1:
        if taken := lookup(recruits.key, scene.creatures):
            raise Refused(
                f"{scene.creatures[taken].name} is here already.", Hint("edit_sheet", taken)
            )
        _enlist(scene, recruits, {}, foe=False)
    else:
        _enlist(scene, recruits, _highest(scene), foe=False)
    admit_newcomers(scene)


def _summoner(scene: Scene, name: str) -> str:
    creature = find_one(scene.party, name)
    if creature.nature.side != "party":
        raise Refused(f"{creature.name} is a foe.", "What a foe summons is a foe too.")
    return creature.summoned_by or creature.key


@rule
def add_foes(scene: Scene, encounter: Sequence[Recruits]) -> None:
    """Add foes, each with its own roll of HP. Copies are numbered on from the highest that is there."""
    if sum(recruits.copies for recruits in encounter) > MAX_COPIES:
        raise BadInput("That is too many foes at once.", f"The limit is {MAX_COPIES:,}.")
    highest = _highest(scene)
    for recruits in encounter:
        _enlist(scene, recruits, highest, foe=True)
    admit(scene)


def _enlist(scene: Scene, recruits: Recruits, highest: dict[str, int], *, foe: bool) -> None:
    for key, name, group in _copies(recruits, highest):
        _count_copy(highest, key)
        roll = scene.roll(recruits.max_hp)
        sheet = {**recruits.sheet, "max_hp": max(roll.points, 1)}
        creature = read_creature(key, sheet, Location(recruits.format), foe=foe)._replace(
            name=name, group=group
        )
        if is_immortal(scene.rules, creature):
            cause = f"These rules have no Death Points, so {name} needs Life Points."
            raise BadInput(cause, Hint("add_life_points"))
        scene.add(creature)
        dice = f" ({roll})" if roll.amount.has_dice else ""
        scene.tell(
            "add",
            creature,
            _ARRIVALS[creature.role_in_force].format(name, f"{creature.hp} HP{dice}"),
            roll=roll,
        )


def _highest(scene: Scene) -> dict[str, int]:
    highest: dict[str, int] = {}
    for key in scene.creatures:
        _count_copy(highest, key)
    return highest


def admit(scene: Scene) -> None:
    """After a change to the sheets: place the newcomers, and find whom the sheets name."""
    admit_newcomers(scene)
    at = Location()
    repaired = repair_references(scene.party, at)
    if at.warnings:
        raise BadInput.listing(at.warnings)
    for key, creature in repaired.creatures.items():
        if creature is not scene.creatures[key]:
            scene.put(creature)
    scene.set_fight(repaired.fight)


def _copies(recruits: Recruits, highest: Mapping[str, int]) -> list[tuple[str, str, str | None]]:
    """The key, name and group of each new foe."""
    key, name = recruits.key, recruits.sheet["name"]
    named = recruits.group if isinstance(recruits.group, str) else None
    if recruits.copies == 1 and fold(key) not in highest:
        return [(key, name, named)]
    first = highest.get(fold(key), 0) + 1
    group = named or (f"{key}-{first}" if recruits.group else None)
    return [(f"{key}-{n}", f"{name} {n}", group) for n in range(first, first + recruits.copies)]


def _count_copy(highest: dict[str, int], key: str) -> None:
    """Note a key that is taken, and the highest number of each kind."""
    stem, number = numbering(key)
    highest[stem] = max(highest.get(stem, 0), number)
    highest.setdefault(fold(key), 0)


def read_recruits(key: str, value: object, at: Location, *, foe: bool = True) -> Recruits:
    """A sheet as an encounter has it, where `max_hp` may be dice and `count` and `group` may be given."""
    sheet = dict(entries(value, at))

    def take(field: str, default: object) -> object:
        return sheet.pop(lookup(field, sheet) or field, default)

    if not lookup("max_hp", sheet) and not is_marker(sheet, at):
        at.problem('max_hp is missing. Give a number, or dice such as "2d6".')
    max_hp = (at / "max_hp").read(amount, take("max_hp", 1)) or Amount(bonus=1)
    if max_hp.most < 1:
        (at / "max_hp").problem(
            f"{max_hp} will not do.",
            f"Give at least 1 HP: a number from 1 to {MAX_NUMBER:,}, or dice.",
        )
    copies = (at / "count").read(Number(1, MAX_COPIES), take("count", 1)) or 1
    grouped = take("group", False)
    group: bool | str | None = Location().read(flag, grouped)
    if group is None:
        group = (at / "group").read(text, grouped) or False
    sheet["name"] = (at / "name").read(title, take("name", "")) or key
    read_creature(key, {**sheet, "max_hp": max(max_hp.most, 1)}, at, foe=foe)
    return Recruits(new_key(key), sheet, max_hp, copies, group, at.format)


def new_key(name: str) -> str:
    key = slug(name) or name.strip()
    if not key or key in SIDES:
        raise BadInput(
            f"{name!r} cannot be a name: `party` and `foes` mean several.", "Choose another."
        )
    return key


@rule
def remove(scene: Scene, names: Names) -> None:
    """Take creatures out of the party file. Removing whoever is up starts the next turn."""
    leavers = find(scene.party, names, dead=True)
    before = dict(scene.creatures)
    for creature in leavers:
        scene.tell("remove", creature, f"{creature.name} is removed.")
        scene.remove(creature)
    turns.withdraw(scene, before, set(keys_of(leavers)))


@rule
def go_away(scene: Scene, names: Names) -> None:
    """The away take no part until they are back. A dead character who is away is retired."""
    leavers = [creature for creature in find(scene.party, names, dead=True) if not creature.away]
    before = dict(scene.creatures)
    for creature in leavers:
        if not creature.nature.recovers:
            raise Refused(
                f"{creature.name} is a {creature.role_in_force}. Only heroes and allies go away."
            )
        if is_dying(scene.rules, creature):
            raise Refused(
                f"{creature.name} is dying, and cannot go away.", Hint("ask_options", creature.key)
            )
        scene.tell(
            "away",
            creature,
            f"{creature.name} is {'retired' if is_dead(scene.rules, creature) else 'away'}.",
        )
        scene.release(scene.put(scene.creatures[creature.key]._replace(away=True)))
    turns.withdraw(scene, before, set(keys_of(leavers)))


@rule
def come_back(scene: Scene, names: Names = ()) -> None:
    """Those named, or all the living who are away. In a fight they roll initiative."""
    everybody = {key: creature._replace(away=False) for key, creature in scene.creatures.items()}
    for creature, by_name in targets(
        scene.party._replace(creatures=everybody), names or "party", dead=True
    ):
        if scene.creatures[creature.key].away and (by_name or not is_dead(scene.rules, creature)):
            scene.tell("back", scene.put(creature), f"{creature.name} is back.")
    admit_newcomers(scene)
