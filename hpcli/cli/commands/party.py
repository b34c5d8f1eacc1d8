"""Commands that make and show the party."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hpcli.cli import transaction
from hpcli.cli.actions import Chore, Move, Options, Question, move
from hpcli.cli.completion import fields, offer
from hpcli.cli.parameters import Amount, AnyNames, Name, Names, Players
from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice, parse_amount
from hpcli.rules.errors import Refused
from hpcli.rules.model.party import Party
from hpcli.rules.model.settings import SYSTEMS
from hpcli.rules.play.events import Event, thrown
from hpcli.rules.play.targets import find
from hpcli.rules.schema.kinds import Choice, Location
from hpcli.rules.schema.records import plain
from hpcli.rules.sheets import edit, roster
from hpcli.storage import disk, partyfile
from hpcli.storage.history.journal import Journal


def status(names: AnyNames = None, players: Players = False) -> Question:
    """Show the party table, or with names their whole sheets.

    Example:
      hp status
      hp status marcus
    """

    def answer(party: Party, dice: Dice) -> Report:
        if not names:
            return Report(party, players=players)
        from hpcli.display.sheet import draw_sheet

        creatures = find(party, names, dead=True)
        views = [partial(draw_sheet, party=party, creature=creature) for creature in creatures]
        return Report(party, views=views, table=not views, players=players)

    return Question(answer, players=players)


def init(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The party's name.")] = None,
    example: Annotated[bool, Option("--example", help="Start with three characters.")] = False,
    system: Annotated[
        str,
        Option(
            "--system",
            metavar="SYSTEM",
            help=f"{', '.join(SYSTEMS)}.",
            autocompletion=offer(lambda _: SYSTEMS),
        ),
    ] = "combined",
) -> Chore:
    """Make a new party file here. It never overwrites one.

    Example:
      hp init --example
      hp init "The Mud Larks" --system mythcraft
    """

    def do(options: Options) -> Report:
        path = options.file or Path(partyfile.FILE_NAME)
        text = partyfile.template(name, example=example, system=Choice(*SYSTEMS)(system, Location()))
        if path.exists() or path.is_symlink():
            raise Refused(f"{path} is there already, and stays as it is.", "Name another file with -f.")
        repository = transaction.repository(options, path)
        events = [Event("init", None, f"Made {path}.")]
        if options.dry_run:
            events.append(transaction.DRY_RUN)
        else:
            disk.create(path, text)
            if old := Journal(path).set_aside():
                events.append(
                    Event("note", None, f"The journal of an earlier party is set aside as {old.name}.")
                )
            options.saved = True
            if repository:
                repository.commit(transaction.commit_message(events))
        return Report(partyfile.read(text, str(path)).party, events)

    return Chore(do)


def add(
    name: Annotated[str, Argument(metavar="NAME", help="The character's name.")],
    hp: Annotated[int, Option("--hp", metavar="N", help="Maximum Hit Points.")],
    lp: Annotated[int | None, Option("--lp", metavar="N", help="Maximum Life Points.")] = None,
    sp: Annotated[int | None, Option("--sp", metavar="N", help="Maximum Spell Points.")] = None,
    level: Annotated[int, Option("--level", metavar="N", help="How many Hit Dice.")] = 1,
    hit_die: Annotated[
        str, Option("--hit-die", metavar="DIE", help="What a speech heals for each level.")
    ] = "d6",
    cha: Annotated[int, Option("--cha", metavar="N", help="Charisma, for speeches.")] = 0,
    awr: Annotated[int, Option("--awr", metavar="N", help="Awareness, for initiative.")] = 0,
) -> Move:
    """Add a character, at full health.

    Example:
      hp add "Old Tom" --hp 14 --lp 10 --level 2 --hit-die d8
    """
    sheet = {
        "max_hp": hp,
        "max_lp": lp,
        "max_sp": sp,
        "level": level,
        "hit_die": hit_die,
        "cha": cha,
        "awr": awr,
    }
    return move(
        roster.add_character, name, {field: value for field, value in sheet.items() if value is not None}
    )


def set_(
    name: Name,
    changes: Annotated[
        list[str],
        Argument(
            metavar="FIELD=VALUE...", help="Also += and -=. No value clears it.", autocompletion=offer(fields)
        ),
    ],
) -> Move:
    """Change fields of a sheet, with no rule applied.

    A new maximum keeps the current value, or caps it.

    Example:
      hp set marcus level+=1 max_hp+=1d8
      hp set avery resist=fire,cold absorb.toxic=2
      hp set marcus counters.rage=2 counters.rage.refill=recoup
    """
    return move(edit.set_fields, name, changes)


def columns(
    keys: Annotated[list[str], Argument(metavar="KEY...", help="Keys of your own, or none.")],
) -> Move:
    """Show keys of your own in the table.

    Example:
      hp columns armor xp
      hp columns none
    """
    return move(edit.set_columns, [] if keys == ["none"] else keys)


def remove(names: Names) -> Move:
    """Take characters or foes out of the party file.

    Example:
      hp remove avery
    """
    return move(roster.remove, names)


def rules() -> Question:
    """Show the rules in force, and which the party file overrides.

    Example:
      hp rules
    """

    def answer(party: Party, dice: Dice) -> Report:
        from hpcli.display.sheet import draw_rules, overrides

        data = {"rules": plain(party.rules), "overrides": overrides(party.rules)}
        return Report(party, views=[partial(draw_rules, rules=party.rules)], table=False, data=lambda: data)

    return Question(answer)


def roll(
    amount: Amount,
    odds: Annotated[bool, Option("--odds", help="Draw the exact distribution instead.")] = False,
) -> Question:
    """Roll dice and show each one. It needs no party file.

    Example:
      hp roll 4d6kh3
      hp roll 2d6+3 --odds
    """
    parsed = parse_amount(amount)

    def throw(party: Party, dice: Dice) -> Report:
        rolled = dice.roll(parsed)
        data = {"total": rolled.total, "dice": rolled.faces}
        return Report(
            party,
            [Event("roll", None, f"Rolled {rolled}.", roll=thrown(rolled))],
            table=False,
            data=lambda: data,
        )

    def weigh(party: Party, dice: Dice) -> Report:

        from hpcli.display.chances import distribution_json, draw_distribution
        from hpcli.rules.dice.exact import ways_to_roll

        view = partial(draw_distribution, amount=parsed, counted=ways_to_roll(parsed))
        return Report(party, views=[view], table=False, data=lambda: distribution_json(parsed))

    return Question(weigh if odds else throw, needs_party=False)
