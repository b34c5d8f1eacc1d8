"""Commands for Makefiles and scripts."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli.cli import completion, transaction
from hpcli.cli.actions import Chore, Options, Question, Script
from hpcli.cli.completion import offer
from hpcli.cli.parameters import Name
from hpcli.display.report import Report, warn
from hpcli.display.text import escape_controls
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import Message
from hpcli.rules.model.afflictions import KNOWN_CONDITIONS
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import STATES
from hpcli.rules.names.targets import find_one
from hpcli.rules.play.events import Event
from hpcli.rules.sheets.query import as_text, get_field, require_nobody
from hpcli.rules.words import closest, count, lookup


def run(
    script: Annotated[
        Path, Argument(metavar="FILE", allow_dash=True, help="The script; - for standard input.")
    ],
) -> Script:
    """Play one command a line: all of them, or none.

    Lines have shell quoting, # comments and an optional leading hp. The whole script is one undo step.

    Example:
      hp run evening.hp
    """
    return Script(script)


def get(
    name: Name,
    field: Annotated[
        str,
        Argument(
            metavar="FIELD",
            help="Such as hp, state, turns_left or counters.rage.now.",
            autocompletion=offer(
                completion.fields, lambda _: ("state", "bloodied", "turns_left", "initiative")
            ),
        ),
    ],
) -> Question:
    """Print one bare value. A list gets a line for each item.

    Example:
      hp get marcus hp
      hp get marcus state
    """

    def answer(party: Party, dice: Dice) -> Report:
        creature = find_one(party, " ".join(name), dead=True)
        value = get_field(party, creature, field)
        items = value if isinstance(value, list) else [] if value is None else [value]
        names = (item.get("name", item) if isinstance(item, dict) else item for item in items)
        event = Event(
            "get",
            creature.key,
            f"{creature.name}: {field} is {as_text(value)}.",
            about=(creature.key,),
        )
        return Report(
            party,
            [event],
            text="\n".join(escape_controls(as_text(item)) for item in names),
            data=lambda: {"value": value},
        )

    return Question(answer)


def check(
    ctx: typer.Context,
    path: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A party file or an encounter.")
    ] = None,
    nobody: Annotated[
        list[str] | None,
        Option(
            "--nobody",
            metavar="STATE",
            help="Exit 1 if a character is in this state or has this condition; repeatable.",
            autocompletion=offer(completion.states, completion.conditions),
        ),
    ] = None,
) -> Question | Chore:
    """Check that the party file, or an encounter, is valid.

    Example:
      hp check --nobody dying --nobody dead
    """

    for word in nobody or ():
        if not lookup(word, (*STATES, *KNOWN_CONDITIONS)) and (
            likely := closest(word, STATES, cutoff=0.7)
        ):
            warn(
                [Message(f"{word!r} counts as a condition of your own.", f"Did you mean {likely}?")]
            )

    def answer(party: Party, dice: Dice) -> Report:
        return Report(party, require_nobody(party, nobody or ()), table=False)

    def do(options: Options) -> Report:
        from hpcli.storage import encounters

        options.file = file = (
            encounters.find_encounter(path, options.folder) if path else ctx.obj.file
        )
        if not encounters.is_encounter(file):
            return transaction.ask(options, Question(answer))
        options.file = None  # so that the bestiary is that of the nearest party
        foes, warnings, notices = encounters.load_encounter(file, options.bestiary)
        warn(warnings + ([] if options.quiet else notices))
        text = f"{file} is a valid encounter of {count(sum(kind.copies for kind in foes), 'foe')}."
        return Report(events=[Event("check", None, text)])

    in_script = ctx.parent is None
    return Chore(do) if path or (ctx.obj.file and not in_script) else Question(answer)
