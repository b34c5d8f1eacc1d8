"""New foes, characters, hirelings and summons."""

import re
from typing import NamedTuple

from hpcli.reader.fit import Fit, Reading, offered
from hpcli.rules.model.party import Creature
from hpcli.rules.words import lookup, lookup_noun, plain_slug, singulars

from .sheets import defence_assignments, key_of

_HIT_DIE = 8  # sides of a monster's Hit Die


class Newcomer(NamedTuple):
    """What a line says of a newcomer without naming an option."""

    name: str
    copies: str | None = None
    hp: str | None = None


def foe(fit: Fit) -> list[Reading]:
    """Spell `foe 6 orcs hp d8`, `foe ogre 19hp ac 14 dr 2` and `2 more goblins`."""
    fields = _fields(fit)
    hit_dice = fields.pop("hit_die", "")
    if hit_dice and fit.has("--hp"):
        fields["level"] = hit_dice
    readings = []
    for newcomer in _newcomers(fit):
        others = _copies_of(fit, newcomer.name)
        if hit_dice and not fit.has("--hp"):
            dice = re.sub(r"^[0-9]+(?![0-9d])", rf"\g<0>d{_HIT_DIE}", hit_dice)
            newcomer = newcomer._replace(hp=dice)
        is_described = newcomer.hp or fit.has("--hp") or _is_in_bestiary(fit, newcomer.name)
        maximums = {other.max_hp for other in others}
        if not is_described and len(maximums) == 1:  # `2 more goblins` are like the rest
            newcomer = newcomer._replace(hp=str(maximums.pop()))
        # `foes roll 15` and `2 more rounds` bring nobody in.
        is_counted = newcomer.copies is not None
        sure = fit.has("foe") or (is_counted and (fit.has("foes") or (fit.has("more") and others)))
        is_nobodys = not lookup(newcomer.name, fit.party.creatures)
        if sure or (is_nobodys and fit.has("--hp")) or (is_counted and (is_described or others)):
            readings += fit.reading(*_arguments(fit, newcomer, fields), sure=bool(sure))
    return readings


def character(fit: Fit) -> list[Reading]:
    """Spell `hire Hob 4hp 4lp`, `add Bram hp 8 lp 4` and `wren summons a wolf, 2d8`."""
    role = ["--ally"] if fit.has("ally") else []
    if summoner := fit.first("summoner"):
        role = ["--summoned-by", *summoner.values]
    if fit.has("summon") and not fit.has("--summoned-by"):
        return []
    readings = []
    for newcomer in _newcomers(fit):
        if newcomer.hp or fit.has("--hp"):
            readings += fit.reading(*_arguments(fit, newcomer, _fields(fit)), *role)
    # `add ogre 30hp` may be a foe, or healing.
    sure = role or fit.has("--summoned-by", "--lp") or "--" in fit.tokens.text
    return readings if sure else offered(readings)


def _newcomers(fit: Fit) -> list[Newcomer]:
    """Return each way to read the name and the bare amounts around it.

    An amount before the name is a count. After it, it is the Hit Points, or may be a count.
    """
    new_name = fit.one("new name")
    written = _capitalised(new_name.text)
    forms = [*singulars(written), written]
    singular = next((form for form in forms if _copies_of(fit, form)), forms[0])
    before = [amount for amount in fit.all("amount") if amount.start < new_name.start]
    after = [amount.text for amount in fit.all("amount") if amount.start > new_name.start]
    counts = [part.get("amount").text for part in (*before, *fit.all("copies"))]

    is_signed = any(amount.sign for amount in fit.all("amount"))
    if is_signed or len(counts) + fit.has("--count") > 1 or len(after) + fit.has("--hp") > 1:
        return []
    if any(field in ("hp", "lp", "max_hp") for field in _fields(fit)):
        return []  # these are options
    hp = after[0] if after else None
    if counts or fit.has("--count"):
        may_be_hp = bool(before) and not counts[0].isdigit() and singular == written
        return [] if may_be_hp else [Newcomer(singular, next(iter(counts), None), hp)]
    is_known = _copies_of(fit, singular) or _is_in_bestiary(fit, singular)
    if hp and (singular != written or (is_known and hp.isdigit())):
        return [Newcomer(singular, copies=hp), Newcomer(written, hp=hp)]
    may_end_in_a_verb = " " in written and singular != written and new_name.text.islower()
    return [] if may_end_in_a_verb else [Newcomer(written, hp=hp)]  # `foe ogre appears`


def _capitalised(name: str) -> str:
    if not name.islower():
        return name
    return " ".join(word if word in ("of", "the") else word.capitalize() for word in name.split())


def _copies_of(fit: Fit, name: str) -> list[Creature]:
    """Return the foes that are there already under a name, with or without a number."""
    pattern = re.compile(re.escape(plain_slug(name)) + r"(-[0-9]+)?")
    return [foe for key, foe in fit.party.foes.items() if pattern.fullmatch(plain_slug(key))]


def _is_in_bestiary(fit: Fit, name: str) -> bool:
    return lookup_noun(plain_slug(name), fit.context.monsters()) is not None


def _fields(fit: Fit) -> dict[str, str]:
    """Return the value of each field that the line gives, such as `ac 14`."""
    return {
        key_of(fit, change.get("field")): change.get("amount").signed_text
        for change in fit.all("change")
    }


def _arguments(fit: Fit, newcomer: Newcomer, fields: dict[str, str]) -> list[str]:
    """Return words such as `Orc --hp 9 --count 3 --set armor=13`."""
    arguments = [newcomer.name]
    if newcomer.hp:
        arguments += ["--hp", newcomer.hp]
    if newcomer.copies:
        arguments += ["--count", newcomer.copies]
    assignments = [f"{field}={value}" for field, value in fields.items()]
    for assignment in (*assignments, *defence_assignments(fit, "=")):
        arguments += ["--set", assignment]
    return arguments


def encounter(fit: Fit) -> list[Reading]:
    """Spell `load ambush`."""
    name = fit.one("new name")
    return fit.reading(name.text) if fit.stands_before("load", name) else []
