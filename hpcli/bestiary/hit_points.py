"""Choosing a monster's maximum HP, by checking the fields that speak of them against each other."""

import re
from typing import NamedTuple

from hpcli.model.dice import Amount, parse_amount
from hpcli.model.errors import BadInput
from hpcli.model.probability import average

from . import abilities
from .fields import Field
from .headings import words_of
from .numbers import (
    HitPoints,
    has_another_number,
    plainly,
    read_hit_dice,
    read_hit_points,
    read_number,
)
from .powers import REGENERATION
from .statblock import StatBlock, quoted


class NoHitPoints(BadInput):
    """A monster has no field from which its HP can be read."""


class MaxHp(NamedTuple):
    """A monster's maximum HP."""

    for_sheet: int | str | list[int]  # dice, wherever they agree with what the source lists
    listed: tuple[int, ...] = ()  # what the source lists, for one monster or for each of several


class _Claim(NamedTuple):
    """What one field says of the HP."""

    field: Field
    points: HitPoints
    dice: Amount | None


def max_hp(block: StatBlock, *, keep_listed: bool = False) -> MaxHp:
    """Return the maximum HP. Raise `BadInput` if there are none, or if two fields disagree.

    A listed number always wins. Dice take its place only if their mean is within 1 of it.
    With `keep_listed` they never do, and a list such as `hp 5, 4, 3` is kept whole.
    """
    claims = _claims(block)
    if not claims:
        raise _no_hp_error(block)
    listing = _claim_with_best_number(claims)
    if listing is None:
        return MaxHp(_from_dice_alone(block, claims))

    _credit(block, listing)
    listed = listing.points.listed
    number = listed[0]
    if keep_listed and max(listed) > 0:
        return MaxHp(list(listed) if len(listed) > 1 else number, listed)
    for claim in claims:
        if claim.dice and (len(listed) > 1 or _agrees(claim.dice, number)):
            _credit(block, claim)
            return MaxHp(str(claim.dice), listed)
    _warn_of_doubts(block, listing, claims)
    return MaxHp(max(number, 1), listed)


def _claims(block: StatBlock) -> list[_Claim]:
    """Return what each field that can be read says, with those for HP before those for dice."""
    claims = []
    fields = [*block.all("hp"), *block.all("dice")]
    if not fields:  # a column such as `hp special` may then have the HP themselves
        fields = [field for field in block.all("regeneration") if "hp" in words_of(field.name)]
    for field in fields:
        if field.meaning != "dice":
            points = read_hit_points(field.value)
        elif block.conventions.hd_is_die_size:
            points = _dice_by_level(block, field)
        else:
            points = read_hit_dice(field.value)
        if points is None:
            continue
        dice = _parse_dice(points.dice)
        if dice or points.listed:
            claims.append(_Claim(field, points, dice))
    return claims


def _parse_dice(text: str) -> Amount | None:
    """Return the dice, or None if they cannot be rolled or can give no HP."""
    try:
        dice = parse_amount(text)
    except BadInput:
        return None
    return dice if dice.most >= 1 else None


def _dice_by_level(block: StatBlock, field: Field) -> HitPoints | None:
    """Return one die of the field's size for each level, with the bonus for Constitution."""
    level = read_number(block.text("level"))
    die = plainly(field.value)
    if level is None:
        return None
    if die.isdecimal() and not block.all("hp"):
        readings = f"{die}d8 or {level.value}d{die}"
        raise BadInput(f"its {field.name} could mean {readings}; give it HP, or write the dice")
    bonus = level.value * abilities.constitution(block)
    return HitPoints(dice=f"{level.value}d{die.removeprefix('d')}{bonus:+}")


def _agrees(dice: Amount, number: int) -> bool:
    return abs(average(dice) - number) <= 1


def _claim_with_best_number(claims: list[_Claim]) -> _Claim | None:
    """Return the claim whose listed number counts. Raise `BadInput` if nothing settles that."""
    listings = [claim for claim in claims if claim.points.listed]
    if not listings:
        return None
    first = listings[0]
    rivals = [claim for claim in listings if claim.points.listed != first.points.listed]
    if not rivals or "average" in words_of(first.field.name):
        return first
    if all(rival.field.meaning == "dice" for rival in rivals):
        return first  # `HD 1 (4hp), hp 7` is one monster of a kind that has 4 on average
    for listing in listings:
        if any(claim.dice and _agrees(claim.dice, listing.points.listed[0]) for claim in claims):
            return listing
    both = f"{quoted(first.field)} and {quoted(rivals[0].field)}"
    raise BadInput(f"its HP are given twice, as {both}; keep one, or choose with --map hp=COLUMN")


def _from_dice_alone(block: StatBlock, claims: list[_Claim]) -> str:
    """Return the dice of a monster that lists no number, and warn if they may not be its HP."""
    whole_dice = [claim for claim in claims if not claim.points.is_count]
    claim = (whole_dice or claims)[0]
    assert claim.dice
    _credit(block, claim)
    taken = f"its HP are taken as {claim.dice}, from {quoted(claim.field)}"

    unread = [field for field in block.all(None) if "hp" in words_of(field.name)]
    if claim.field.meaning == "dice":
        unread = block.all("hp") + unread
    if claim.points.is_range:
        block.warn(f"{taken}, which gives several sizes")
    elif unread:
        block.warn(f"{taken}, because {quoted(unread[0])} was not understood")
    elif claim.field.meaning == "dice" and not claim.dice.bonus and abilities.constitution(block):
        block.warn(f"{taken}, which may lack its bonus for Constitution")
    return str(claim.dice)


def _credit(block: StatBlock, claim: _Claim) -> None:
    """Record that a claim is used, and warn if its field has a number that was not."""
    if claim.field in block.sources["HP"]:
        return
    block.credit("HP", claim.field)
    points = claim.points
    is_all_on_sheet = not points.rest and len(points.listed) <= 1
    if claim.field.meaning == "hp" and is_all_on_sheet and not points.dice:
        block.use_up(claim.field)
    unexplained = REGENERATION.sub("", points.rest).partition(";")[0]
    is_multiplied = re.match(r"(per|times|x|\u00d7|\+) ", unexplained) is not None
    if (has_another_number(unexplained) or is_multiplied) and not points.is_range:
        block.warn(f"only the first number of {quoted(claim.field)} is used for its HP")


def _warn_of_doubts(block: StatBlock, listing: _Claim, claims: list[_Claim]) -> None:
    """Warn if a listed number is doubtful, given that no dice agree with it."""
    number, *others = listing.points.listed
    if number == 0:
        block.warn("its source lists 0 HP, so it has 1 until you give it more")
        return
    if others:
        block.warn(f"only the first number of {quoted(listing.field)} is used for its HP")
    for claim in claims:
        # Without a bonus, dice may well leave out that for Constitution.
        if claim.dice and claim.dice.bonus and not claim.points.is_count:
            least, most = claim.dice.bounds
            if not least <= number <= most:
                block.warn(f"it has the listed {number} HP, which {claim.dice} cannot give")
                return


def _no_hp_error(block: StatBlock) -> NoHitPoints:
    """Return the error for a monster without HP, which quotes any field that should have them."""
    fields = (*block.all("hp"), *block.all("dice"))
    for field in block.all("invalid"):
        if words_of(field.name) & {"hp", "hd"}:
            return NoHitPoints(f"its {quoted(field)} is not YAML")
    if fields:
        return NoHitPoints(f"its {quoted(fields[0])} is neither a whole number nor dice")
    return NoHitPoints("it has no HP and no Hit Dice")
