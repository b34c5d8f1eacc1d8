"""Commands for conditions."""

import re
import shlex
from typing import Annotated

from typer import Argument, Option

from hpcli.model.clock import dungeon_turns
from hpcli.model.condition_terms import known_names
from hpcli.model.dice import Dice
from hpcli.model.errors import Ambiguous, BadInput, Correction
from hpcli.model.names import find_any, is_whole_name
from hpcli.model.party import Party
from hpcli.model.states import definition_of
from hpcli.model.words import lookup, lower, plain_slug, prefix_matches
from hpcli.rules import conditions
from hpcli.rules.defences import DAMAGE_TYPES
from hpcli.rules.scene import Outcome

from .actions import Move, move_with_names
from .arguments import (
    keys_meant,
    read_names,
    refuse_number_as_type,
    refuse_small_word,
    two_readings,
)
from .parameters import DamageType, LeftOut, given, name_option, offer, split_commas

# Before a condition, these are not the start of a name.
_LINKING_WORDS = ("is", "are", "not", "no", "has", "gets")
_OTHER_ADJECTIVES = ("asleep", "afraid", "blind", "deaf", "frozen", "held", "hidden")
# A name, and in brackets an amount and perhaps one word: `Burning (1d4 fire)`.
_WITH_DAMAGE = r"(?i)(.+?)\s*\(\s*([0-9]*d[0-9][^\s()]*|[0-9]+)(?:\s+([a-z]+))?\s*\)"

# Tab cannot know where the names end and the condition begins, so it offers both.
_complete = offer("creatures", "conditions")


def add(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Who.", autocompletion=_complete)],
    condition: Annotated[
        str,
        Argument(
            metavar="CONDITION [LEVEL]",
            help="Any word, such as dazed. A level may follow: 2 sets it, and +1 or -1 changes it.",
        ),
    ],
    damage: Annotated[
        str | None,
        Option(
            "--damage", metavar="AMOUNT", help="Deal this damage as each of their turns starts."
        ),
    ] = None,
    type: DamageType = None,
    heals: Annotated[
        str | None,
        Option("--heals", metavar="AMOUNT", help="Heal this much as each of their turns starts."),
    ] = None,
    unless: Annotated[
        list[str] | None,
        Option("--unless", metavar="TYPES", help="Damage types that stop --heals for a turn."),
    ] = None,
    every: Annotated[
        str | None, Option("--every", metavar="turn|day", help="How often it hurts or heals.")
    ] = None,
    no_healing: Annotated[bool, Option("--no-healing", help="Only magic can heal them.")] = False,
    disables: Annotated[bool, Option("--disables", help="They cannot speak, slap or eat.")] = False,
    max_hp: Annotated[
        int | None, Option("--max-hp", metavar="N", help="Change their maximum HP, such as by -5.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Give back any maximum HP that it had taken before.")
    ] = False,
    turns: Annotated[
        str | None,
        Option("--rounds", "--turns", metavar="AMOUNT", help="End it after this many rounds."),
    ] = None,
    until_start: Annotated[
        str | None, name_option("--until-start", "End it when NAME's next turn starts.")
    ] = None,
    until_end: Annotated[
        str | None, name_option("--until-end", "End it when NAME's next turn ends.")
    ] = None,
    until_rest: Annotated[bool, Option("--until-rest", help="End it when a Rest begins.")] = False,
    lasting: Annotated[
        str | None,
        Option("--for", metavar="DURATION", help="End it after this much game time, such as 2h."),
    ] = None,
    ends: Annotated[
        list[str] | None,
        Option(
            "--ends",
            metavar="CURES",
            help="What ends it: breath, rest, magic, damage, fight (its end) or fall.",
        ),
    ] = None,
    then: Annotated[
        str | None,
        Option(
            "--then",
            metavar="CONDITION",
            help="The condition that follows when it runs out.",
            autocompletion=offer("conditions"),
        ),
    ] = None,
    secret: Annotated[
        bool | None, Option("--secret/--no-secret", help="Keep it from the players, or reveal it.")
    ] = None,
    means: Annotated[
        str | None, Option("--means", metavar="TEXT", help="A reminder to show on their turn.")
    ] = None,
    but: LeftOut = None,
) -> Move:
    """Give somebody a condition.

    It replaces a condition of the same name. `hp c` is short for this command.

    To end a condition, use `hp condition remove`, or `hp c rm`.

    Example:
      hp c avery frightened 2
      hp c avery exhausted +1
      hp condition add marcus burning --damage 1d4 --rounds 2
      hp c avery poisoned --for 3d
      hp c party rallied --until-start wren
      hp c wren regenerating --heals 2 --unless fire,acid
      hp c avery rot --damage 1 --every day --no-healing
      hp c wren stiffening --rounds 1d4 --then petrified
    """
    refuse_number_as_type(type, instead="--rounds")
    options = given(damage=damage, heals=heals, max_hp=max_hp, turns=turns, secret=secret)
    # For these, an empty value counts as none.
    optional_terms = {
        "type": type,
        "unless": split_commas(unless),
        "every": every,
        "no_healing": no_healing,
        "disables": disables,
        "until_start": until_start,
        "until_end": until_end,
        "until_rest": until_rest,
        "ends": split_commas(ends),
        "then": then,
        "means": means,
    }
    options |= {term: value for term, value in optional_terms.items() if value}

    def play(party: Party, dice: Dice) -> Outcome:
        targets, written, fields = _read_condition(party, [*names, condition], but)
        name, harm = _name_and_harm(party, written)
        for field in harm:
            if field in options:
                raise BadInput(f"The {field} is given twice.", f"Leave out --{field}.")
        if party.fight and lasting:
            _refuse_dungeon_turns(lasting)
        terms = options | fields | harm
        level = fields.get("level", "")
        if level.startswith(("+", "-")):
            if len(terms) > 1 or lasting:
                raise BadInput(f"{level} changes only the level.", "Leave out the options.")
            return conditions.change_level(party, dice, targets, name, int(level))
        is_plain = not terms and not lasting and not lookup(name, party.rules.conditions)
        if is_plain and name.lower() == "surprised":
            from hpcli.rules.fights import surprise

            return surprise(party, dice, targets)
        try:
            return conditions.add_condition(
                party, dice, targets, name, lasts=lasting, replace=replace, **terms
            )
        except conditions.BareLevel as error:
            meanings = [Correction(level, f"{flag} {level}") for flag in ("--damage", "--rounds")]
            raise Ambiguous(error.cause, corrections=meanings) from None
        except conditions.SmallerDrain as error:
            meanings = [Correction(str(max_hp), f"{n} --replace") for n in (error.total, max_hp)]
            raise Ambiguous(error.cause, corrections=meanings) from None

    return Move(play)


def _refuse_dungeon_turns(lasting: str) -> None:
    """Raise `Ambiguous` for `--for "3 turns"`, since in a fight those may be the bearer's own."""
    turns = re.fullmatch(r"(?i)\s*([0-9d+-]{1,200})\s*t(?:urns?)?\s*", lasting)
    if turns:
        in_minutes = dungeon_turns(turns[1], after_dice="x10m")
        raise two_readings(f"--for {lasting}", [f"--rounds {turns[1]}", f"--for {in_minutes}"])


def _read_condition(
    party: Party, words: list[str], left_out: list[str] | None
) -> tuple[list[str], str, dict[str, str]]:
    """Return the names, the condition and any `level`, from words such as `wren exhausted 2`."""
    *name_words, condition = words
    fields = {}
    if _is_number(condition) and len(name_words) > 1 and name_words[-1] not in party.creatures:
        fields["level"] = condition
        condition = name_words.pop()
    if _is_number(condition):
        hint = "Give the names, the condition, and then any level."
        raise BadInput(f"{condition} is a number, not a condition.", hint)
    if condition.endswith("?"):
        raise BadInput("A question changes nothing.", "`hp status NAME` shows their conditions.")

    targets = read_names(party, name_words, left_out)
    names = targets[: len(targets) - len(left_out or ())]  # those of --except come last
    if len(names) > 1:
        # A word such as `is` can only link when a name comes before it.
        for name in names[1:]:
            refuse_small_word(party, name, _LINKING_WORDS)
        refuse_small_word(party, names[0], ["rm"])  # or `c m wren prone` would trip Marcus
        _refuse_split_condition(party, names[:-1], names[-1], condition)
    return targets, condition, fields


def _is_number(word: str) -> bool:
    return re.fullmatch("[-+]?[0-9]{1,9}", word) is not None


def _name_and_harm(party: Party, written: str) -> tuple[str, dict[str, str]]:
    """Return a condition's name, and any `damage` and `type`, from `Burning (1d4 fire)`."""
    parts = re.fullmatch(_WITH_DAMAGE, written)
    if not parts:
        return written, {}
    name, damage, type = parts.groups()
    is_damage = definition_of(party.rules, lower(name)).type is not None or not damage.isdigit()
    if not is_damage or (type and lower(type) not in DAMAGE_TYPES):
        return written, {}  # the brackets of `Slowed (10)` and `Stunned (1d4 rounds)` stay
    return name, {"damage": damage, "type": type} if type else {"damage": damage}


def _refuse_split_condition(party: Party, others: list[str], word: str, condition: str) -> None:
    """Raise `Ambiguous` if the last name could be the first word of the condition instead.

    In `marcus fire resistance`, `fire` may mean the Fire Elemental. There is such a doubt only if
    the condition is a noun, and the word before it is one word out of a creature's longer name.
    """
    adjectives = (*known_names(), *party.rules.conditions, *_OTHER_ADJECTIVES)
    is_adjective = lower(condition).endswith(("ed", "ing")) or lower(condition) in adjectives
    if is_adjective or not word.isalpha() or is_whole_name(party, word):
        return
    found = find_any(party, word)
    if len(found) != 1 or lower(word) not in plain_slug(found[0].name).split("-"):
        return
    is_on_their_side = any(other.foe == found[0].foe for other in find_any(party, others))
    if lower(word) in DAMAGE_TYPES or not is_on_their_side:
        typed = f"{word} {condition}"
        raise two_readings(typed, [shlex.quote(typed), shlex.join([found[0].key, condition])])


def remove(
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME... CONDITION...",
            help="Who, and then the conditions. The first letters of one will do.",
            autocompletion=_complete,
        ),
    ],
    every_one: Annotated[bool, Option("--all", help="End every condition that they have.")] = False,
    but: LeftOut = None,
) -> Move:
    """End conditions.

    Example:
      hp condition add avery prone
      hp condition remove avery prone
      hp c rm party --all
    """
    if every_one:
        return move_with_names(conditions.clear_conditions, words, but)
    if len(words) < 2:
        raise BadInput("Something is missing.", "Give a name, and then a condition or --all.")

    def play(party: Party, dice: Dice) -> Outcome:
        names, ended = _read_removal(party, words, but)
        return conditions.remove_condition(party, dice, names, *ended)

    return Move(play)


def _read_removal(
    party: Party, words: list[str], left_out: list[str] | None
) -> tuple[list[str], list[str]]:
    """Return the names and the conditions in words such as `marcus wren prone dazed`.

    The last word is a condition, and so are those before it that are conditions and nobody's whole
    name. Raises `Ambiguous` for one that could also be the start of a name.
    """
    held = conditions.condition_names(list(party.creatures.values()))
    start = len(words) - 1
    while start > 1 and not is_whole_name(party, words[start - 1]):
        word, following = words[start - 1 : start + 1]
        keys = keys_meant(party, [word])
        condition = lookup(word, held)
        if keys and condition is not None:
            readings = [f"{condition},{following}", shlex.join([min(keys), following])]
            raise two_readings(f"{word} {following}", readings)
        if keys or not (prefix_matches(word, held) or lower(word) in known_names()):
            break
        start -= 1
    return read_names(party, words[:start], left_out), ",".join(words[start:]).split(",")
