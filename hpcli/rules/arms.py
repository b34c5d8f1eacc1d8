"""Reading `attacks` and `armor`, which are keys of the user's own until somebody attacks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hpcli.model.dice import Amount, die, parse_amount
from hpcli.model.errors import BadInput, Hint, Message, Refused
from hpcli.model.names import find_any, stem_and_number
from hpcli.model.party import Creature, Party, keys_of
from hpcli.model.records import as_text, value_in
from hpcli.model.validation import armor_key
from hpcli.model.words import list_names, lower, slug

from .defences import DAMAGE_TYPES
from .resources import matching_counters

_ATTACK = r"""(?ix)
    (?: (?P<times> [1-9][0-9]? ) (?: [ ]?[x\u00d7] )? [ ] )?
    (?! (?:or|two|three|four|twice) [ ] ) (?P<name> [^\d/]+ ) [ ]
    (?: (?P<bonus> [-+][0-9]{1,3} ) | (?P<percent> 100 | [0-9]{1,2} ) % ) [ ]
    (?P<damage> .+? )
    (?: [ ] with [ ] (?! .*advantage ) (?P<using> \D+? ) )?
    (?: [ ] at [ ] (?P<targets> [1-9][0-9]? ) [ ] targets? )?
    (?: [ ] uses [ ] (?: (?P<cost> [1-9][0-9]{0,5} ) [ ] )? (?P<pool> .+ ) )?
"""
_PART = r"""(?ix)
    (?P<amount> [^x\u00d7/]*? [\d%!)] )  # `1d6 x2` and `1d4/1d4` may mean two attacks
    (?: [ ] (?P<word> [^\W\d]+ ) | [ ]? \[ (?P<bracketed> [^\W\d][\w -]* ) \] )?
"""
_FORM = "COUNT NAME +BONUS|PERCENT% DICE TYPE + DICE TYPE with WORD at N targets uses COUNTER"
_LEAST_ASCENDING = 10  # descending armour is at most this, and means the same there
_SUM_OF_BOTH_ARMORS = 19
_MOST_GAPS_SHOWN = 8


class Attack(NamedTuple):
    """One entry of `attacks`."""

    name: str
    times: int
    bonus: int | None  # added to a d20; None if it hits by `percent` alone
    percent: int
    damage: tuple[tuple[Amount, str | None], ...]  # each amount with its type
    using: tuple[str, ...]  # what deals it, such as silver
    targets: int
    cost: int  # 0 if it is free
    counter: str | None  # the key of what pays the cost, or None for Spell Points

    @property
    def to_hit(self) -> Amount:
        """What is rolled to see whether it hits. A certain hit has no die."""
        if self.bonus is not None:
            return die(20, self.bonus)
        return Amount() if self.percent == 100 else die(100)


class Arms(NamedTuple):
    """The attacks of some creatures, and the armour of their targets, by key."""

    attacks: dict[str, tuple[Attack, ...]]
    armor: dict[str, int]  # only of those against whom a d20 may be rolled


class Unarmed(Refused):
    """Some sheets lack what an attack needs. `keys` has a creature's key for each message."""

    keys: Sequence[str] = ()


def parse_attack(text: str) -> Attack:
    """Return the attack that a text such as `2 claws +5 1d6+3 sharp` spells, or raise `BadInput`.

    Its counter is still as it was written.
    """
    match = re.fullmatch(_ATTACK, " ".join(text.split()))
    if not match:
        raise BadInput("It needs a name in plain words, a bonus or a percentage, and damage.")
    # The 3 of `1d6 + 3` belongs to its dice. Any other spaced plus begins a new part.
    damage = re.sub(r"(?i)(d\d+) \+ (\d+)\b", r"\1+\2", match["damage"])
    return Attack(
        name=match["name"],
        times=int(match["times"] or 1),
        bonus=int(match["bonus"]) if match["bonus"] else None,
        percent=int(match["percent"] or 0),
        damage=tuple(map(_parse_part, damage.split(" + "))),
        using=tuple(lower(match["using"]).split(" and ")) if match["using"] else (),
        targets=int(match["targets"] or 1),
        cost=int(match["cost"] or 1) if match["pool"] else 0,
        counter=match["pool"],
    )


def _parse_part(text: str) -> tuple[Amount, str | None]:
    part = re.fullmatch(_PART, text)
    if not part:
        raise BadInput(f"{text!r} is not one amount and its type.")
    word = part["word"]
    if word and lower(word) not in DAMAGE_TYPES:
        raise BadInput(f"{word!r} is not a damage type that hp knows. Put one of your own in [ ].")
    return parse_amount(part["amount"]), lower(word or part["bracketed"] or "") or None


def attacks_of(creature: Creature) -> tuple[Attack, ...]:
    """Return a creature's attacks, or raise `Refused` with a cause that follows "has"."""
    written = value_in(creature.own, "attacks")
    if written is None:
        if creature.nature.is_marker:
            return ()
        raise Refused("no attacks.", Hint("give_attacks"))
    texts = written if isinstance(written, list | tuple) else str(written).split(",")
    attacks = []
    for text in (str(entry).strip() for entry in texts):
        try:
            attack = parse_attack(text)
            counter = attack.counter and _counter_key(creature, attack.counter)
        except BadInput as error:
            cause = f"an attack that hp cannot read, {text!r}. {error.cause}"
            raise Refused(f"{cause} The whole form is {_FORM}.", Hint("mend_attacks")) from None
        attacks.append(attack._replace(counter=counter))
    return tuple(attacks)


def _counter_key(creature: Creature, word: str) -> str | None:
    """Return the key of the counter that an attack uses, or None for Spell Points."""
    if lower(word) == "sp":
        if not creature.max_sp:
            raise BadInput("It uses Spell Points, and the sheet has no max_sp.")
        return None
    keys = matching_counters(creature, word)
    if len(keys) != 1:
        raise BadInput(f"The sheet has no counter {word!r}.")
    return keys[0]


def armor_of(creature: Creature) -> int:
    """Return a creature's ascending armour, or raise `Refused` with a cause that follows "has"."""
    key = armor_key(creature)
    if key is None:
        raise Refused("no armor.", Hint("give_armor"))
    written = as_text(creature.own[key])
    if not re.fullmatch(r"-?[0-9]{1,9}", written):
        raise Refused(f"the armor {written!r}, which is not a number.", Hint("give_armor"))
    armor = int(written)
    if armor < _LEAST_ASCENDING and value_in(creature.own, "ascending") is not True:
        hint = Hint("say_ascending", str(_SUM_OF_BOTH_ARMORS - armor))
        cause = f"the armor {armor}, which could be descending, ascending or Cairn's reduction."
        raise Refused(cause, hint)
    return armor


def read_arms(party: Party, *clashes: tuple[Iterable[Creature], Iterable[Creature]]) -> Arms:
    """Return the arms for each pair of attackers and targets, or raise `Unarmed` with every gap."""
    arms = Arms({}, {})
    gaps: dict[tuple[str, Message], list[Creature]] = defaultdict(list)

    def note(creature: Creature, error: Refused) -> None:
        gaps[stem_and_number(creature.key)[0], error.messages[0]].append(creature)

    for attackers, targets in clashes:
        needs_armor = False
        for attacker in attackers:
            try:
                attacks = arms.attacks[attacker.key] = attacks_of(attacker)
                needs_armor |= any(attack.bonus is not None for attack in attacks)
            except Refused as error:
                note(attacker, error)
        for target in targets if needs_armor else ():
            try:
                arms.armor[target.key] = armor_of(target)
            except Refused as error:
                note(target, error)
    if not gaps:
        return arms

    shown = list(gaps.items())[:_MOST_GAPS_SHOWN]
    unarmed = Unarmed.listing([_said_of(party, stem, copies, gap) for (stem, gap), copies in shown])
    unarmed.keys = [copies[0].key for _, copies in shown]
    raise unarmed


def _said_of(party: Party, stem: str, copies: list[Creature], gap: Message) -> Message:
    """Return a gap as a sentence about some copies, with their name for a command in its hint."""
    assert isinstance(gap.hint, Hint)
    plural = f"{slug(stem)}s"
    names = [plural] if len(copies) > 1 and find_any(party, plural) == copies else keys_of(copies)
    subject = list_names(copy.name for copy in copies)
    verb = "has" if len(copies) == 1 else "have"
    return Message(f"{subject} {verb} {gap.cause}", gap.hint.about(names))
