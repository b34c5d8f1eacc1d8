"""A monster's fields sorted by their meaning, and the main numbers that are read from them.

Those are its HP, armour, morale and initiative. Fields that speak of the same number are checked
against each other, and a doubt becomes a warning.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hpcli.model.dice import Amount, parse_amount
from hpcli.model.errors import BadInput
from hpcli.model.probability import average

from . import numbers
from .fields import Field, Meaning, prose, rank, words_of
from .numbers import PrintedHp, PrintedNumber, has_another_number, is_blank, plainly, read_number

Topic = Literal["HP", "armour", "initiative", "defences"]

# As Pathfinder prints it beside the HP, such as `regeneration 5 (acid or fire)`.
REGENERATION = re.compile(r"(?i)\b(regeneration|fast healing) \d+(?:\([^()]*\)|[^,;.()\n])*")
ALWAYS_HITS = "100%"
_MARK_OF_D20 = re.compile(r"(?im)^(\w+[_.])?((cr|challenge(.?rating)?) \d|dex [-+])|flat.footed")
_DIE_SIZES = ("4", "6", "8", "10", "12", "20")
_HIGHEST_MODIFIER = 12
_LONGEST_QUOTE = 40

_SIX_ABILITIES = ("str", "dexterity", "constitution", "int", "wis", "charisma")  # in their order
_LIST_OF_ABILITIES = re.compile(r"(?i)\bstr\W+(\d\S* )?dex\b|\[ ?\d\d?(, ?\d\d?){5} ?\]")
_LOWEST_BEST_SCORE = 9  # any creature has one ability score at least as high as this
_SCORE_OVER_BONUS = 10  # 5e also prints initiative as a score, which is 10 more than the bonus


class StatBlock:
    """The labelled fields of one monster. Whatever reads them says here what it used and doubts."""

    def __init__(self, fields: Sequence[Field], format: str) -> None:
        self.fields = fields
        self.format = format
        # Only its whole file can tell these two, and `share_conventions` sets them.
        self.hd_is_die_size = False  # its `HD` column has the size of each die, beside a level
        self.has_modifiers = False  # its abilities are modifiers, even where they have no sign
        self.warnings: list[str] = []
        self.sources: dict[Topic, list[Field]] = defaultdict(list)  # of the numbers on its sheet
        self.unapplied: list[str] = []  # its defences and regeneration that are only reminders
        self._used: set[int] = set()  # the ids of the fields, whose values may not be hashable
        self._by_meaning: dict[Meaning | None, list[Field]] = defaultdict(list)
        for field in sorted(fields, key=rank):
            if field.meaning == "name" or not is_blank(field.value):  # one may be called Nil
                self._by_meaning[field.meaning].append(field)

    def all(self, *meanings: Meaning | None) -> list[Field]:
        """Return the fields of each meaning that are not blank, with the best heading first."""
        return [field for meaning in meanings for field in self._by_meaning[meaning]]

    def text(self, meaning: Meaning) -> str:
        """Return the text of the best field of one meaning, or an empty one."""
        return prose([field.value for field in self.all(meaning)[:1]])

    def take_text(self, meaning: Meaning) -> str:
        """Return the same as `text`, and use that field up."""
        for field in self.all(meaning)[:1]:
            self.use_up(field)
        return self.text(meaning)

    @property
    def origin(self) -> str:
        """The format, and the book if the source names one."""
        return " ".join(f"{self.format}, {self.text('source')}".split()).rstrip(",")

    @property
    def is_mythcraft(self) -> bool:
        """Whether it has MythCraft's Awareness or Armor Rating, and so that game's terms."""
        has_armor_rating = any("ar" in words_of(field.name) for field in self.all("armor"))
        return has_armor_rating or bool(self.all("awareness"))

    def credit(self, topic: Topic, field: Field) -> None:
        """Record for the report that a field gave something on the sheet."""
        if field not in self.sources[topic]:
            self.sources[topic].append(field)

    def use_up(self, field: Field) -> None:
        """Record that the sheet has all that a field says, so that the notes need not repeat it."""
        self._used.add(id(field))

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def warn_of_other_numbers(self, topic: Topic, field: Field) -> None:
        self.warn(f"only the first number of {_quoted(field)} is used for its {topic}")

    def leftovers(self) -> Iterator[Field]:
        """Yield the fields that belong in the notes, in the source's order."""
        for field in self.fields:
            is_empty_rule = field.meaning not in (None, "note") and is_blank(field.value)
            if id(field) not in self._used and field.meaning != "layout" and not is_empty_rule:
                yield field


class MaxHp(NamedTuple):
    """A monster's maximum HP."""

    for_sheet: int | str | list[int]  # dice, wherever they agree with what the source lists
    listed: tuple[int, ...] = ()  # what the source lists, for one monster or for each of several


class _HpClaim(NamedTuple):
    """What one field says of the HP."""

    field: Field
    points: PrintedHp
    dice: Amount | None

    def agrees_with(self, number: int) -> bool:
        return self.dice is not None and abs(average(self.dice) - number) <= 1


class _Modifier(NamedTuple):
    """The modifier for an ability, and the field that gives it."""

    field: Field
    value: int

    @classmethod
    def of_score(cls, field: Field, score: int) -> "_Modifier":
        return cls(field, (score - 10) // 2)  # as in 5e and Pathfinder


def share_conventions(blocks: Sequence[StatBlock]) -> None:
    """Give the stat blocks of one file the conventions that they show together."""
    values: dict[Meaning | None, list[object]] = defaultdict(list)
    for block in blocks:
        for field in block.fields:
            values[field.meaning].append(field.value)

    dice = [plainly(value).removeprefix("d") for value in values["dice"]]
    are_sizes = all(die in _DIE_SIZES for die in dice if die.strip("0"))
    dexterities = [number for number in map(read_number, values["dexterity"]) if number]
    any_signed = any(number.is_signed for number in dexterities)
    all_small = all(number.value <= _HIGHEST_MODIFIER for number in dexterities)
    for block in blocks:
        block.hd_is_die_size = bool(values["level"]) and are_sizes
        block.has_modifiers = any_signed and all_small


def _quoted(field: Field) -> str:
    return f"{field.name} {plainly(field.value)[:_LONGEST_QUOTE]!r}"


def max_hp(
    block: StatBlock, inherited: int | str | list[int] | None = None, *, keep_listed: bool = False
) -> MaxHp:
    """Return the maximum HP. Raise `BadInput` if there are none, or if two fields disagree.

    A listed number always wins. Dice take its place only if their mean is within 1 of it.
    With `keep_listed` they never do, and a list such as `hp 5, 4, 3` is kept whole.
    """
    claims = _claims(block)
    if not claims:
        if inherited is None or block.all("hp"):
            raise BadInput(_why_no_hp(block))
        return MaxHp(inherited)
    listing = _claim_with_best_number(claims)
    if listing is None:
        return MaxHp(_from_dice_alone(block, claims))

    _credit(block, listing)
    listed = listing.points.listed
    number = listed[0]
    if keep_listed and max(listed) > 0:
        return MaxHp(list(listed) if len(listed) > 1 else number, listed)
    for claim in claims:
        if claim.dice and (len(listed) > 1 or claim.agrees_with(number)):
            _credit(block, claim)
            return MaxHp(str(claim.dice), listed)
    _warn_of_doubts(block, listing, claims)
    return MaxHp(max(number, 1), listed)


def _claims(block: StatBlock) -> list[_HpClaim]:
    """Return what each field that can be read says, with those for HP before those for dice."""
    fields = block.all("hp", "dice")
    if not fields:  # a column such as `hp special` may then have the HP themselves
        fields = [field for field in block.all("special") if "hp" in words_of(field.name)]
    claims = []
    for field in fields:
        if field.meaning != "dice":
            points = numbers.read_hit_points(field.value)
        elif block.hd_is_die_size:
            points = _dice_by_level(block, field)
        else:
            points = numbers.read_hit_dice(field.value)
        if points:
            claims.append(_HpClaim(field, points, _parse_dice(points.dice)))
    return [claim for claim in claims if claim.dice or claim.points.listed]


def _parse_dice(text: str) -> Amount | None:
    """Return the dice, or None if they cannot be rolled or can give no HP."""
    try:
        dice = parse_amount(text)
    except BadInput:
        return None
    return dice if dice.most >= 1 else None


def _dice_by_level(block: StatBlock, field: Field) -> PrintedHp | None:
    """Return one die of the field's size for each level, with the bonus for Constitution."""
    level = read_number(block.text("level"))
    if level is None:
        return None
    die = plainly(field.value)
    if die.isdecimal() and not block.all("hp"):
        readings = f"{die}d8 or {level.value}d{die}"
        raise BadInput(f"its {field.name} could mean {readings}; give it HP, or write the dice")
    bonus = level.value * modifier(block, "constitution")
    return PrintedHp(dice=f"{level.value}d{die.removeprefix('d')}{bonus:+}")


def _claim_with_best_number(claims: list[_HpClaim]) -> _HpClaim | None:
    """Return the claim whose listed number counts. Raise `BadInput` if nothing settles that."""
    listings = [claim for claim in claims if claim.points.listed]
    if not listings:
        return None
    first = listings[0]
    rivals = [claim.field for claim in listings if claim.points.listed != first.points.listed]
    # `HD 1 (4hp), hp 7` is one monster of a kind that has 4 on average.
    if all(rival.meaning == "dice" for rival in rivals) or "average" in words_of(first.field.name):
        return first
    for listing in listings:
        if any(claim.agrees_with(listing.points.listed[0]) for claim in claims):
            return listing
    both = f"{_quoted(first.field)} and {_quoted(rivals[0])}"
    raise BadInput(f"its HP are given twice, as {both}; keep one, or choose with --map hp=COLUMN")


def _from_dice_alone(block: StatBlock, claims: list[_HpClaim]) -> str:
    """Return the dice of a monster that lists no number, and warn if they may not be its HP."""
    claim = next((claim for claim in claims if not claim.points.is_count), claims[0])
    _credit(block, claim)
    field, points, dice = claim
    assert dice
    taken = f"its HP are taken as {dice}, from {_quoted(field)}"

    unread = [other for other in block.all(None) if "hp" in words_of(other.name)]
    if field.meaning == "dice":
        unread = block.all("hp") + unread
    if points.is_range:
        block.warn(f"{taken}, which gives several sizes")
    elif unread:
        block.warn(f"{taken}, because {_quoted(unread[0])} was not understood")
    elif field.meaning == "dice" and not dice.bonus and modifier(block, "constitution"):
        block.warn(f"{taken}, which may lack its bonus for Constitution")
    return str(dice)


def _credit(block: StatBlock, claim: _HpClaim) -> None:
    """Record that a claim is used, and warn if its field has a number that was not."""
    field, points, _ = claim
    block.credit("HP", field)
    if field.meaning == "hp" and len(points.listed) == 1 and not (points.rest or points.dice):
        block.use_up(field)
    unexplained = REGENERATION.sub("", points.rest).partition(";")[0]
    is_multiplied = re.match(r"(per|times|x|\u00d7|\+) ", unexplained)
    if (has_another_number(unexplained) or is_multiplied) and not points.is_range:
        block.warn_of_other_numbers("HP", field)


def _warn_of_doubts(block: StatBlock, listing: _HpClaim, claims: list[_HpClaim]) -> None:
    """Warn if a listed number is doubtful, given that no dice agree with it."""
    number, *others = listing.points.listed
    if number == 0:
        block.warn("its source lists 0 HP, so it has 1 until you give it more")
        return
    if others:
        block.warn_of_other_numbers("HP", listing.field)
    for _, points, dice in claims:
        # Without a bonus, dice may well leave out that for Constitution.
        if dice and dice.bonus and not points.is_count:
            least, most = dice.bounds
            if not least <= number <= most:
                block.warn(f"it has the listed {number} HP, which {dice} cannot give")
                return


def _why_no_hp(block: StatBlock) -> str:
    for field in block.all("invalid"):
        if words_of(field.name) & {"hp", "hd"}:
            return f"its {_quoted(field)} is not YAML"
    if fields := block.all("hp", "dice"):
        return f"its {_quoted(fields[0])} is neither a whole number nor dice"
    return "it has no HP and no Hit Dice"


def armor(block: StatBlock) -> int | str | None:
    """Return the armour as a number, or as its text if that has no number to take."""
    fields = block.all("armor")
    if not fields:
        return None
    readable = [(field, number) for field in fields if (number := numbers.read_armor(field.value))]
    if not readable:
        block.credit("armour", fields[0])
        block.warn(f"its {_quoted(fields[0])} is no number, so it is kept as text")
        return block.take_text("armor")

    field, number = readable[0]
    block.credit("armour", field)
    if not number.rest:
        block.use_up(field)
    usual_rest = re.split(r"(?i);|\btouch\b|\bflat", number.rest)[0]  # as Pathfinder prints it
    if has_another_number(usual_rest):
        block.warn_of_other_numbers("armour", field)
    rival = next((one for one, other in readable if other.value != number.value), None)
    if rival and rank(rival) == rank(field):
        block.warn(f"its armour is taken from {_quoted(field)}, but it also has {_quoted(rival)}")
    return number.value


def is_ascending(block: StatBlock) -> bool:
    """Return whether both armours are printed, or it has the marks of a game of d20 bonuses."""
    fields = block.all("armor", "dexterity", None)
    text = "\n".join(f"{field.name} {plainly(field.value)}" for field in fields)
    is_d20 = _MARK_OF_D20.search(text) and not block.all("morale", "to hit", "willpower")
    return bool(is_d20 or re.match(r"(?i)aac|.*(ascending|\d ?\[ ?\d+ ?\])", text))


def attack_bonus(block: StatBlock) -> str:
    """Return how all of a monster's attacks hit, if its game has one way for them all."""
    to_hit = plainly(block.text("to hit"))
    if bonus := re.search(r"(?:^|[\[(])([-+]\d+|0(?=\]))", to_hit):
        return f"{int(bonus[1]):+}"
    if to_hit.isdecimal():
        return f"{19 - int(to_hit):+}" if "thac" in block.all("to hit")[0].key else f"+{to_hit}"
    # Swords & Wizardry, which is known by its Challenge Level, adds the Hit Dice up to 15.
    dice = re.match(r"\d+(?![\d/d-]| ?hp)", plainly(block.text("dice")))
    if dice and any(re.search(r"(?i)(cl|level)/xp", str(field)) for field in block.fields):
        return f"+{min(int(dice[0]), 15)}"
    is_cairn = block.all("willpower") and armor(block) in (None, 0, 1, 2, 3)
    return ALWAYS_HITS if is_cairn or to_hit == ALWAYS_HITS else ""


def morale(block: StatBlock) -> int | None:
    """Return the number that the field for morale starts with, if any."""
    for field in block.all("morale"):
        if number := read_number(field.value):
            if not number.rest:
                block.use_up(field)
            return number.value
    return None


def initiative(block: StatBlock) -> int | None:
    """Return the bonus to initiative. Where none is stated, Awareness or Dexterity stands in."""
    for field in block.all("initiative"):
        if stated := numbers.read_bonus(field.value):
            _credit_initiative(block, field, stated)
            return stated.value
        block.warn(f"its {_quoted(field)} is no number, so it is only in the notes")

    base = _find_modifier(block, "awareness") or _dexterity(block)
    extra = _find_modifier(block, "initiative extra")
    parts = [part for part in (base, extra) if part]
    if not parts:
        _warn_of_unread_abilities(block)
        return None
    for part in parts:
        block.credit("initiative", part.field)
    if extra:
        block.use_up(extra.field)
    return sum(part.value for part in parts)


def _credit_initiative(block: StatBlock, field: Field, bonus: PrintedNumber) -> None:
    block.credit("initiative", field)
    if not bonus.rest:
        block.use_up(field)
    if has_another_number(bonus.rest.partition(";")[0]):
        block.warn_of_other_numbers("initiative", field)
    dexterity = _dexterity(block)
    is_surely_a_bonus = bonus.is_signed or "mod" in words_of(field.name)
    if dexterity and not is_surely_a_bonus and bonus.value == dexterity.value + _SCORE_OVER_BONUS:
        block.warn(f"its {_quoted(field)} is taken as a bonus, but may be 10 plus the bonus")


def _warn_of_unread_abilities(block: StatBlock) -> None:
    lists = [field for field in block.fields if _LIST_OF_ABILITIES.search(plainly(field.value))]
    if lists and not block.all("willpower"):
        block.warn(f"it has no initiative, since the abilities in {lists[0].name} were not read")


def modifier(block: StatBlock, ability: Meaning) -> int:
    """Return the modifier for an ability, which is 0 if none is given."""
    found = _find_modifier(block, ability)
    return found.value if found else 0


def _dexterity(block: StatBlock) -> _Modifier | None:
    if block.all("willpower"):
        return None  # in Cairn and its kin, Dexterity is rolled under, and gives no modifier
    return _find_modifier(block, "dexterity modifier") or _find_modifier(block, "dexterity")


def _find_modifier(block: StatBlock, ability: Meaning) -> _Modifier | None:
    """Return the modifier in a field for one ability, or else in a list of all six."""
    for field in block.all(ability):
        number = numbers.read_bonus(field.value)
        if number is None:
            continue
        if number.is_signed or ability not in _SIX_ABILITIES:
            return _Modifier(field, number.value)
        if ability == "dexterity" and block.has_modifiers and number.value >= _LOWEST_BEST_SCORE:
            block.warn(f"its {_quoted(field)} is taken as a modifier, as others in the file are")
        if block.has_modifiers or block.is_mythcraft or "mod" in words_of(field.name):
            return _Modifier(field, number.value)
        return _Modifier.of_score(field, number.value)
    return _one_of_six(block, _SIX_ABILITIES.index(ability)) if ability in _SIX_ABILITIES else None


def _one_of_six(block: StatBlock, position: int) -> _Modifier | None:
    for field in block.all("ability modifiers", "abilities"):
        six = _six_numbers(field.value)
        if not six:
            continue
        wanted = six[position]
        if wanted is None:
            return None
        any_signed = any(number.is_signed for number in six if number)
        all_low = all(number.value < _LOWEST_BEST_SCORE for number in six if number)
        if field.meaning == "ability modifiers" or any_signed or all_low:
            return _Modifier(field, wanted.value)
        return _Modifier.of_score(field, wanted.value)
    return None


def _six_numbers(value: object) -> list[PrintedNumber | None]:
    """Return six abilities, with None for a blank one. Return none if the value is not that."""
    if isinstance(value, list):
        items = value
    else:  # such as `Str 11, Dex 15, Con -, ...`
        items = re.split(r" ?[,;|/] ?", plainly(value))
        names = [item[:3].lower() for item in items if item[:1].isalpha()]
        if names and names != [name[:3] for name in _SIX_ABILITIES]:
            return []
        items = [re.sub(r"^[^\W\d]+:? ?", "", item) for item in items]
    if len(items) != len(_SIX_ABILITIES):
        return []
    are_numbers = all(numbers.read_bonus(item) or is_blank(item) for item in items)
    return list(map(numbers.read_bonus, items)) if are_numbers else []
