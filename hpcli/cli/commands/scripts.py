"""Commands for Makefiles and scripts."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli.cli import completion, questions
from hpcli.cli.actions import Chore, Options, Question, Script
from hpcli.cli.completion import offer
from hpcli.cli.getting import COMPUTED_FIELDS, answer_get
from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import BadInput, HpError
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event
from hpcli.rules.sheets.idle_keys import idle_key_warnings
from hpcli.rules.sheets.query import require_nobody
from hpcli.rules.words import count, listing


def run(
    script: Annotated[
        Path, Argument(metavar="FILE", allow_dash=True, help="The script, or - for standard input.")
    ],
) -> Script:
    """Play a file of commands. If one fails, nothing is saved.

    Write one command a line, with or without hp. Quotes and # comments work as in a shell.
    The whole script counts as one command for `hp undo`.

    Example:
      hp run evening.hp
    """
    return Script(script)


def get(
    words: Annotated[
        list[str],
        Argument(
            metavar="[NAME...] FIELD...",
            help=(
                "A field such as hp, state or counters.rage.now. "
                "The party's own, such as day or supplies.rations, need no name."
            ),
            autocompletion=offer(
                completion.creatures, completion.fields, lambda _: COMPUTED_FIELDS
            ),
        ),
    ],
) -> Question:
    """Print the values of fields, for use in a script.

    With several names, each gets a line that starts with its key.

    Example:
      hp get marcus hp
      hp get party hp max_hp
      hp get day
    """
    return Question(lambda party, dice: answer_get(party, words))


def check(
    ctx: typer.Context,
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE...]", help="Party files, encounters, or folders of them."),
    ] = None,
    nobody: Annotated[
        list[str] | None,
        Option(
            "--nobody",
            metavar="STATE",
            help=(
                "Exit 1 if a character is in this state or has this condition. "
                "The word down means dying or dead. May be repeated."
            ),
            autocompletion=offer(completion.states, completion.conditions),
        ),
    ] = None,
) -> Question | Chore:
    """Check that the party file, or other files, are valid.

    Example:
      hp check --nobody dying --nobody dead
    """
    forbidden = nobody or []

    def answer(party: Party, dice: Dice) -> Report:
        events = require_nobody(party, forbidden) + idle_key_warnings(party)
        return Report(party=party, events=events, table=False)

    question = Question(answer)
    if paths:
        return Chore(partial(_check_files, paths=paths, question=question))
    # The file of `--file` may be an encounter too, except in a script, which plays on a party.
    in_script = ctx.parent is None
    if ctx.obj.file and not in_script:
        return Chore(partial(_check_file, path=None, question=question))
    return question


def _check_files(options: Options, paths: list[Path], question: Question) -> Report:
    """Check each file, and each `.toml` file in each folder. Report all that is wrong at once."""
    if len(paths) == 1 and not paths[0].is_dir():
        return _check_file(options, paths[0], question)

    party_file = options.file
    events = []
    errors = []
    for path in _files_in(paths):
        options.file = party_file
        try:
            report = _check_file(options, path, question)
        except HpError as failure:
            errors.append((path, failure))
        else:
            events += [_naming(path, event) for event in report.events]
    if not errors:
        return Report(events=events, table=False)

    messages = []
    for path, error in errors:
        for message in error.messages:
            label = "" if path.name in message.cause else f"{path}: "
            messages.append(message.labelled(label))
    gravest = max((error for _, error in errors), key=lambda error: error.exit_code)
    raise type(gravest).listing(messages)


def _files_in(paths: list[Path]) -> list[Path]:
    """Return the paths, with each folder's `.toml` files in its place. Hidden ones are left out."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        for file in sorted(path.rglob("*.toml")):
            if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts):
                files.append(file)
    if not files:
        raise BadInput(f"There is no .toml file in {listing(map(str, paths))}.", "Name another.")
    return files


def _naming(path: Path, event: Event) -> Event:
    """Return an event that says which file it is about."""
    if path.name in event.text:
        return event
    return event._replace(text=f"{path}: {event.text}")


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
    foes, warnings = encounters.load_encounter(file, options.bestiary)
    questions.print_warnings(options, warnings)
    total = sum(foe.copies for foe in foes)
    text = f"{file} is a valid encounter of {count(total, 'foe')}."
    return Report(events=[Event(kind="check", who=None, text=text)])
