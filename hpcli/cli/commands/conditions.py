"""Commands for conditions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move, move_with_names
from hpcli.cli.completion import offer
from hpcli.cli.parameters import DamageType, LeftOut, complete_name, split_commas
from hpcli.cli.phrases.blows import refuse_number_as_type
from hpcli.cli.phrases.conditions import read_condition, read_removal
from hpcli.cli.phrases.names import two_readings
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm import conditions, removal
from hpcli.rules.play.scene import Outcome
from hpcli.rules.words import lookup

# Tab cannot know where the names end and the condition begins, so it offers both.
ConditionTargets = Annotated[
    list[str],
    Argument(
        metavar="NAME...",
        help="Who.",
        autocompletion=offer(completion.creatures, completion.conditions),
    ),
]


def add(
    names: ConditionTargets,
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
        str | None,
        Option(
            "--until-start",
            metavar="NAME",
            help="End it when NAME's next turn starts.",
            autocompletion=complete_name,
        ),
    ] = None,
    until_end: Annotated[
        str | None,
        Option(
            "--until-end",
            metavar="NAME",
            help="End it when NAME's next turn ends.",
            autocompletion=complete_name,
        ),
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
            autocompletion=offer(completion.conditions),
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
    terms: dict[str, object] = {
        "damage": damage,
        "heals": heals,
        "max_hp": max_hp,
        "turns": turns,
        "secret": secret,
    }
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
    for term, value in optional_terms.items():
        terms[term] = value or None
    refuse_number_as_type(type, instead="--rounds")

    def play(party: Party, dice: Dice) -> Outcome:
        phrase = read_condition(party, [*names, condition], but)
        for field in phrase.fields:
            if terms.get(field) is not None:
                raise BadInput(f"The {field} is given twice.", f"Leave out --{field}.")
        if party.fight and lasting:
            _refuse_dungeon_turns(lasting)
        all_terms = terms | phrase.fields
        name = str(all_terms.pop("name"))
        given = {term: value for term, value in all_terms.items() if value is not None}
        level = phrase.fields.get("level", "")
        if level.startswith(("+", "-")):
            if len(given) > 1 or lasting:
                raise BadInput(f"{level} changes only the level.", "Leave out the options.")
            return conditions.change_level(party, dice, phrase.names, name, int(level))
        is_plain = not given and not lasting and not lookup(name, party.rules.conditions)
        if is_plain and name.lower() == "surprised":
            from hpcli.rules.play.fight.fights import surprise

            return surprise(party, dice, phrase.names)
        with _offering_both_meanings(level, max_hp):
            return conditions.add_condition(
                party, dice, phrase.names, name, lasts=lasting, replace=replace, **given
            )

    return Move(play)


@contextmanager
def _offering_both_meanings(level: str, max_hp: int | None) -> Iterator[None]:
    """Add the lines to pick from to the rules' refusal of a number that could mean two things."""
    try:
        yield
    except conditions.BareLevel as error:
        meanings = [Correction(level, f"{flag} {level}") for flag in ("--damage", "--rounds")]
        raise Ambiguous(error.cause, corrections=meanings) from None
    except conditions.SmallerDrain as error:
        meanings = [Correction(str(max_hp), f"{n} --replace") for n in (error.total, max_hp)]
        raise Ambiguous(error.cause, corrections=meanings) from None


def _refuse_dungeon_turns(lasting: str) -> None:
    """Raise `Ambiguous` for `--for "3 turns"`, since in a fight those may be the bearer's own."""
    turns = re.fullmatch(r"(?i)\s*([0-9d+-]+)\s*t(?:urns?)?\s*", lasting)
    if turns:
        in_minutes = f"{turns[1]}0m" if turns[1].isdigit() else f"{turns[1]}x10m"
        raise two_readings(f"--for {lasting}", [f"--rounds {turns[1]}", f"--for {in_minutes}"])


def remove(
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME... CONDITION...",
            help="Who, and then the conditions. The first letters of one will do.",
            autocompletion=offer(completion.creatures, completion.conditions),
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
        return move_with_names(removal.clear_conditions, words, but)
    if len(words) < 2:
        raise BadInput("Something is missing.", "Give a name, and then a condition or --all.")

    def play(party: Party, dice: Dice) -> Outcome:
        names, ended = read_removal(party, words, but)
        return removal.remove_condition(party, dice, names, *ended)

    return Move(play)
