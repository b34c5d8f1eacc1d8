"""Commands for Makefiles and scripts."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli.cli import completion, questions
from hpcli.cli.actions import Chore, Options, Question, Script
from hpcli.cli.completion import offer
from hpcli.cli.parameters import Name
from hpcli.display.report import Report, warn
from hpcli.display.text import escape_controls
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import Message
from hpcli.rules.model.definitions import known_names
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import STATES
from hpcli.rules.names.targets import find_one
from hpcli.rules.play.events import Event
from hpcli.rules.sheets.idle_keys import idle_key_warnings
from hpcli.rules.sheets.query import as_text, get_field, require_nobody
from hpcli.rules.words import closest, count, lookup

_COMPUTED_FIELDS = ("state", "bloodied", "turns_left", "initiative")


def run(
    script: Annotated[
        Path, Argument(metavar="FILE", allow_dash=True, help="The script; - for standard input.")
    ],
) -> Script:
    """Play one command a line: all of them, or none.

    Lines have shell quoting, # comments and an optional leading hp. The whole script is one undo \
step.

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
            autocompletion=offer(completion.fields, lambda _: _COMPUTED_FIELDS),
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
        event = Event(
            kind="get",
            who=creature.key,
            text=f"{creature.name}: {field} is {as_text(value)}.",
            about=(creature.key,),
        )
        return Report(
            party=party, events=[event], text=_bare_text(value), data=lambda: {"value": value}
        )

    return Question(answer)


def _bare_text(value: object) -> str:
    """Return a value as `hp get` prints it: an item a line, and only the name of a named item."""
    if value is None:
        return ""
    items = value if isinstance(value, list) else [value]
    lines = []
    for item in items:
        if isinstance(item, dict) and "name" in item:
            item = item["name"]
        lines.append(escape_controls(as_text(item)))
    return "\n".join(lines)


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
    forbidden = nobody or []
    _warn_of_misspelled_states(forbidden)

    def answer(party: Party, dice: Dice) -> Report:
        events = require_nobody(party, forbidden) + idle_key_warnings(party)
        return Report(party=party, events=events, table=False)

    question = Question(answer)
    if path:
        return Chore(partial(_check_file, path=path, question=question))
    # The file of `--file` may be an encounter too, except in a script, which plays on a party.
    in_script = ctx.parent is None
    if ctx.obj.file and not in_script:
        return Chore(partial(_check_file, path=None, question=question))
    return question


def _warn_of_misspelled_states(words: list[str]) -> None:
    """Warn of each word that is no known state or condition, but is close to a state."""
    for word in words:
        if lookup(word, (*STATES, *known_names())):
            continue
        likely = closest(word, STATES, cutoff=0.7)
        if likely:
            cause = f"{word!r} counts as a condition of your own."
            warn([Message(cause, f"Did you mean {likely}?")])


def _check_file(options: Options, path: Path | None, question: Question) -> Report:
    """Check `path`, or else the file of `--file`. If it holds a party, answer the `question`."""
    from hpcli.storage import encounters

    if path:
        options.file = encounters.find_encounter(path, options.folder)
    file = options.file
    assert file
    if not encounters.is_encounter(file):
        return questions.ask(options, question)

    options.file = None  # so that the bestiary is that of the nearest party
    foes, warnings, notices = encounters.load_encounter(file, options.bestiary)
    questions.print_warnings(options, warnings, notices)
    total = sum(foe.copies for foe in foes)
    text = f"{file} is a valid encounter of {count(total, 'foe')}."
    return Report(events=[Event(kind="check", who=None, text=text)])
