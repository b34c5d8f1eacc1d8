"""Who is in the party file: adding characters and foes, and removing them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.model.roles import SIDES
from hpcli.rules.model.states import is_immortal
from hpcli.rules.play import order, turns
from hpcli.rules.play.copies import numbering
from hpcli.rules.play.events import keys_of
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.targets import Names, find
from hpcli.rules.schema.kinds import FORMAT, Location, Number, amount, checked, entries, flag, text, title
from hpcli.rules.words import fold, lookup, slug

from .read import is_marker, read_creature
from .repair import repair_references

MAX_COPIES = 1_000


class Recruits(NamedTuple):
    """Foes of one kind, before their HP are rolled."""

    key: str
    sheet: Mapping[str, Any]
    max_hp: Amount
    copies: int = 1
    group: bool | str = False  # a string names the group, as in a party file
    format: int = FORMAT  # that of the file which the sheet is from


@rule
def add_character(scene: Scene, name: str, sheet: Mapping[str, Any]) -> None:
    """Add a character, whose sheet has the keys of the party file."""
    key = new_key(name)
    if taken := lookup(key, scene.creatures):
        raise Refused(f"{scene.creatures[taken].name} is here already.", Hint("edit_sheet", taken))
    creature = checked(lambda at: read_creature(key, {"name": name.strip(), **sheet}, at, foe=False))
    if is_immortal(scene.rules, creature):
        cause = f"These rules have no Death Points, so {creature.name} needs Life Points."
        raise BadInput(cause, Hint("add_life_points"))
    scene.add(creature)
    scene.tell("add", creature, f"{creature.name} joins the party with {creature.max_hp} HP.")
    order.admit_newcomers(scene)


@rule
def add_foes(scene: Scene, encounter: Sequence[Recruits]) -> None:
    """Add foes, each with its own roll of HP. Copies are numbered on from the highest that is there."""
    if sum(recruits.copies for recruits in encounter) > MAX_COPIES:
        raise BadInput("That is too many foes at once.", f"The limit is {MAX_COPIES:,}.")
    highest: dict[str, int] = {}
    for key in scene.creatures:
        _count_copy(highest, key)
    for recruits in encounter:
        for key, name, group in _copies(recruits, highest):
            _count_copy(highest, key)
            roll = scene.roll(recruits.max_hp)
            sheet = {**recruits.sheet, "max_hp": max(roll.total, 1)}
            foe = read_creature(key, sheet, Location(recruits.format), foe=True)._replace(
                name=name, group=group
            )
            scene.add(foe)
            dice = f" ({roll})" if roll.amount.has_dice else ""
            text = (
                f"{name} is added, as a marker."
                if foe.nature.bodiless
                else f"{name} appears with {foe.hp} HP{dice}."
            )
            scene.tell("add", foe, text, roll=roll)
    admit(scene)


def admit(scene: Scene) -> None:
    """After a change to the sheets: place the newcomers, and find whom the sheets name."""
    order.admit_newcomers(scene)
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


def read_recruits(key: str, value: object, at: Location) -> Recruits:
    """A foe's sheet in an encounter, where `max_hp` may be dice and `count` and `group` may be given."""
    sheet = dict(entries(value, at))

    def take(field: str, default: object) -> object:
        return sheet.pop(lookup(field, sheet) or field, default)

    if not lookup("max_hp", sheet) and not is_marker(sheet, at):
        at.problem('max_hp is missing. Give a number, or dice such as "2d6".')
    max_hp = (at / "max_hp").read(amount, take("max_hp", 1)) or Amount(bonus=1)
    if max_hp.most < 1:
        (at / "max_hp").problem(f"{max_hp} will not do. A foe has at least 1 HP.")
    copies = (at / "count").read(Number(1, MAX_COPIES), take("count", 1)) or 1
    grouped = take("group", False)
    group: bool | str | None = Location().read(flag, grouped)
    if group is None:
        group = (at / "group").read(text, grouped) or False
    sheet["name"] = (at / "name").read(title, take("name", "")) or key
    read_creature(key, {**sheet, "max_hp": max(max_hp.most, 1)}, at, foe=True)
    return Recruits(new_key(key), sheet, max_hp, copies, group, at.format)


def new_key(name: str) -> str:
    key = slug(name) or name.strip()
    if not key or key in SIDES:
        raise BadInput(f"{name!r} cannot be a name: `party` and `foes` mean several.", "Choose another.")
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
