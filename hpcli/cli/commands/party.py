"""Commands that change who is in the party, their sheets and the rules."""

from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move, Question, move, move_with_fields, move_with_names
from hpcli.cli.completion import offer
from hpcli.cli.parameters import (
    Count,
    Encoding,
    Fields,
    LeftOut,
    Map,
    Names,
    complete_name,
    complete_names,
    read_count,
)
from hpcli.cli.phrases.amounts import split_names_and_any_amount
from hpcli.cli.phrases.names import read_new_name
from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Ambiguous, BadInput, BadUsage
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event, event_roll
from hpcli.rules.play.scene import Outcome
from hpcli.rules.schema.kinds import read_or_raise
from hpcli.rules.schema.records import to_plain_data
from hpcli.rules.sheets import configure, edit, roster


def add(
    ctx: typer.Context,
    words: Annotated[
        list[str] | None,
        Argument(metavar="NAME", help="The character's name. With --from, those to take."),
    ] = None,
    hp: Annotated[
        str | None,
        Option("--hp", metavar="AMOUNT", help="Maximum Hit Points; dice are rolled for each copy."),
    ] = None,
    lp: Annotated[int | None, Option("--lp", metavar="N", help="Maximum Life Points.")] = None,
    sp: Annotated[int | None, Option("--sp", metavar="N", help="Maximum Spell Points.")] = None,
    level: Annotated[
        int | None, Option("--level", metavar="N", help="How many Hit Dice. The default is 1.")
    ] = None,
    hit_die: Annotated[
        str | None,
        Option(
            "--hit-die",
            metavar="DIE",
            help="What a speech heals for each level. The default is d6.",
        ),
    ] = None,
    cha: Annotated[int | None, Option("--cha", metavar="N", help="Charisma, for speeches.")] = None,
    awr: Annotated[
        int | None, Option("--awr", metavar="N", help="Awareness, for initiative.")
    ] = None,
    count: Count = None,
    ally: Annotated[
        bool, Option("--ally", help="A hireling or companion, and not one of the heroes.")
    ] = False,
    summoner: Annotated[
        str | None,
        Option(
            "--summoned-by",
            metavar="NAME",
            help="It acts in their turn, for one fight.",
            autocompletion=complete_name,
        ),
    ] = None,
    fields: Fields = None,
    source: Annotated[
        Path | None,
        Option(
            "--from", metavar="FILE", help="Take characters from a spreadsheet or another file."
        ),
    ] = None,
    map: Map = None,
    encoding: Encoding = None,
) -> Move:
    """Add a character at full health, or characters from a file.

    Example:
      hp add "Old Tom" --hp 14 --lp 10 --level 2 --hit-die d8
      hp add Porter --ally --hp 1d6 --lp 4 --count 2
      hp add --from heroes.csv
      hp add Wolf --hp 2d8 --summoned-by wren
    """
    if ally and summoner:
        raise BadInput(
            "An ally stays, and a summon leaves after the fight.", "Give --ally or --summoned-by."
        )
    role = None
    if ally:
        role = "ally"
    elif summoner:
        role = "summon"

    copies, dice = read_count(count)
    given = {
        "role": role,
        "count": copies,
        "max_hp": hp,
        "max_lp": lp,
        "max_sp": sp,
        "level": level,
        "hit_die": hit_die,
        "cha": cha,
        "awr": awr,
    }
    sheet = {field: value for field, value in given.items() if value is not None}
    if source:
        if summoner or copies not in (None, 1):
            raise BadInput(
                "--from adds each character once.", "Leave out --count and --summoned-by."
            )
        from hpcli.cli.newcomers import read_newcomers

        newcomers = read_newcomers(
            source, words or (), sheet, ctx.obj, map=map or (), encoding=encoding
        )
        return move_with_fields(move(roster.add_new_characters, newcomers), fields)

    if not words or hp is None or map or encoding:
        hint = "Write `hp add NAME --hp AMOUNT`, or `hp add --from FILE`."
        raise BadUsage("A new character needs a name and --hp, or else a file.", hint)
    name = read_new_name(words).strip()
    sheet["name"] = name
    recruits = read_or_raise(
        lambda location: roster.read_recruits(name, sheet, location, foe=False)
    )
    return move_with_fields(
        move(roster.add_characters, recruits._replace(count_dice=dice), summoner), fields
    )


def set_(
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME... FIELD=VALUE...",
            help="= sets, += adds, -= subtracts. FIELD= clears the field.",
            autocompletion=offer(completion.creatures, completion.fields),
        ),
    ],
    new: Annotated[
        bool, Option("--new", help="Make a key of your own, even if it looks like a typo.")
    ] = False,
    but: LeftOut = None,
) -> Move:
    """Change a sheet's fields, or keys of your own.

    No rule is applied. A new maximum keeps the current value, or caps it.

    Example:
      hp set marcus cha=2 max_hp+=1d8
      hp set avery resist=fire,cold absorb.toxic=2
      hp set marcus counters.rage=2 counters.rage.refill=recoup
      hp set party xp+=200
    """
    # The first word is a name even if it holds an equals sign.
    names = [words[0], *takewhile(lambda word: "=" not in word, words[1:])]
    changes = words[len(names) :]
    if not changes:
        raise BadInput("That sets nothing.", "Write NAME FIELD=VALUE, such as marcus max_hp=20.")
    return move_with_names(edit.set_fields, names, but, changes, new=new)


def levelup(
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME... [AMOUNT]",
            help="Who, and the HP gained. Without an amount, each rolls their hit die.",
            autocompletion=complete_names,
        ),
    ],
    but: LeftOut = None,
) -> Move:
    """Gain a level, and raise both HP and their maximum.

    Example:
      hp levelup marcus 6
      hp levelup heroes
    """
    from hpcli.rules.sheets.levels import level_up

    def play(party: Party, dice: Dice) -> Outcome:
        names, amount = split_names_and_any_amount(party, words, but)
        return level_up(party, dice, names, amount)

    return Move(play)


def columns(
    keys: Annotated[list[str], Argument(metavar="KEY...", help="Keys of your own, or none.")],
) -> Move:
    """Show keys of your own in the table.

    Example:
      hp columns armor xp
      hp columns none
    """
    if keys == ["none"]:
        keys = []
    return move(configure.set_columns, keys)


def remove(names: Names, but: LeftOut = None) -> Move:
    """Take characters or foes out of the party file.

    Example:
      hp remove avery
    """
    if any(not name.strip("*?") for name in names):  # `rm *` may be meant for files
        raise Ambiguous("That pattern would remove everybody.", "If you mean it, say party,foes.")
    return move_with_names(roster.remove, names, but)


def rules(
    changes: Annotated[
        list[str] | None,
        Argument(
            metavar="[SETTING=VALUE...]",
            help="House rules to set. SETTING= restores the default. "
            "The word conditions lists the conditions.",
        ),
    ] = None,
) -> Move | Question:
    """Show the rules in force, or set house rules.

    Example:
      hp rules
      hp rules rest.lp=1
      hp rules conditions
    """
    if changes and [word.lower() for word in changes] == ["conditions"]:
        return Question(_list_conditions)
    if changes:
        return move(configure.set_rules, changes)

    def answer(party: Party, dice: Dice) -> Report:
        from hpcli.display.settings import draw_rules, overrides

        data = {"rules": to_plain_data(party.rules), "overrides": overrides(party.rules)}
        view = partial(draw_rules, rules=party.rules)
        return Report(party=party, views=[view], table=False, data=lambda: data)

    return Question(answer)


def _list_conditions(party: Party, dice: Dice) -> Report:
    """Return the report of `hp rules conditions`."""
    from hpcli.display.settings import defined_conditions, draw_conditions

    data = {"conditions": to_plain_data(defined_conditions(party.rules))}
    view = partial(draw_conditions, rules=party.rules)
    return Report(party=party, views=[view], table=False, data=lambda: data)


def roll(
    words: Annotated[list[str], Argument(metavar="AMOUNT", help="Dice, such as 2d6+3.")],
    odds: Annotated[bool, Option("--odds", help="Draw the exact distribution instead.")] = False,
) -> Question:
    """Roll dice and show each one. It needs no party file.

    Example:
      hp roll 4d6kh3
      hp roll 2d6+3 --odds
    """
    amount = parse_amount(" ".join(words))

    def roll_dice(party: Party, dice: Dice) -> Report:
        rolled = dice.roll(amount)
        event = Event(kind="roll", who=None, text=f"Rolled {rolled}.", roll=event_roll(rolled))
        data = {"total": rolled.total, "dice": rolled.faces}
        return Report(party=party, events=[event], table=False, data=lambda: data)

    def show_odds(party: Party, dice: Dice) -> Report:
        from hpcli.display.chances import distribution_json, draw_distribution
        from hpcli.rules.dice.exact import ways_to_roll

        view = partial(draw_distribution, amount=amount, counted=ways_to_roll(amount))
        data = partial(distribution_json, amount)
        return Report(party=party, views=[view], table=False, data=data)

    if odds:
        return Question(show_odds, needs_party=False)
    return Question(roll_dice, needs_party=False)
