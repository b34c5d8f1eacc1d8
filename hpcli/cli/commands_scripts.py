"""Commands for Makefiles and scripts."""

import re
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from hpcli.display.hints import explain
from hpcli.display.json_output import party_json
from hpcli.display.layout import escape_controls
from hpcli.display.report import Report
from hpcli.files import disk
from hpcli.model.dice import Dice
from hpcli.model.errors import Ambiguous, BadInput, HpError, Message
from hpcli.model.names import find, find_one
from hpcli.model.party import Creature, Party
from hpcli.model.records import as_text, to_plain_data
from hpcli.model.validation import SHORT_NAMES
from hpcli.model.words import count, fold, is_marked_secret, listing, lookup, slug
from hpcli.rules.editing import idle_key_warnings
from hpcli.rules.events import Event
from hpcli.rules.queries import FIELDS, dotted_value, get_field, require_nobody

from .actions import Chore, Options, Question, ask, print_warnings, remark
from .arguments import keys_meant, read_names
from .lines import split_line, suggested_lines
from .parameters import offer
from .resolver import Command, refusal_in_script, resolve

_COMPUTED_FIELDS = ("state", "bloodied", "turns_left", "initiative")
_PARTY_FIELDS = ("day", "round", "clock", "supplies", "timers", "fight")


def run(
    script: Annotated[
        Path, Argument(metavar="FILE", allow_dash=True, help="The script, or - for standard input.")
    ],
) -> Chore:
    """Play a file of commands. If one fails, nothing is saved.

    Write one command a line, with or without hp. Quotes and # comments work as in a shell.
    The whole script counts as one command for `hp undo`.

    Example:
      hp run evening.hp
    """
    return Chore(partial(_play_script, path=script))


def _play_script(options: Options, path: Path) -> Report:
    from . import transaction

    source, text = _read_script(options, path)
    readings: list[str] = []  # the ordinary commands that spoken lines were taken for
    with transaction.begin(options) as file:
        playthrough = transaction.Playthrough(file)

        def play(commands: list[Command], read_as: list[str]) -> None:
            for command in commands:
                playthrough.play(command.in_script())
            readings.extend(read_as)

        for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
            words: list[str] = []
            try:
                words = split_line(line)
                if words[:1] == ["run"]:  # before parsing, which would ask a bare `run` for a file
                    raise refusal_in_script("run")
                _refuse_secret_in_comment(line, words)
                if words:
                    resolve(words, options, lambda: playthrough.party, play)
            except HpError as error:
                # It is worded here, since its suggestions stand for this line and not for `hp run`.
                message = explain(error, suggested_lines(error, words))
                raise type(error)(f"{source}, line {number}: {message}") from None
        return playthrough.save()._replace(read_as=readings)


def _read_script(options: Options, path: Path) -> tuple[str, str]:
    """Return what errors call a script, and its text."""
    if str(path) != "-":
        options.refuse_stream_in_shell(path)
        return str(path), disk.read_text(path, str(path), BadInput)
    options.require_own_terminal("hp run -")
    if sys.stdin is None:
        raise BadInput("Standard input is closed.", "Pipe a script in, or name its file.")
    return "standard input", disk.read_text(sys.stdin.buffer, "standard input", BadInput)


def _refuse_secret_in_comment(line: str, words: list[str]) -> None:
    """Refuse `note suspect #1 --secret`, in which the comment would publish the note."""
    if "#" not in line or any("--secret" in word for word in words):
        return
    text = " ".join(words)
    is_in_comment = "--secret" in line or (is_marked_secret(line) and not is_marked_secret(text))
    if is_in_comment and "note" in slug(text).split("-"):
        raise Ambiguous(
            "The `#` could begin a comment that says secret, or be part of a secret note.",
            "Put the note in quotes, or leave that word out of the comment.",
        )


def get(
    words: Annotated[
        list[str],
        Argument(
            metavar="[NAME...] FIELD...",
            help=(
                "A field such as hp, state or counters.rage.now. "
                "The party's own, such as day or supplies.rations, need no name."
            ),
            autocompletion=offer("creatures", "fields", also=_COMPUTED_FIELDS),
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
    return Question(lambda party, dice: _answer_get(party, words))


def _answer_get(party: Party, words: list[str]) -> Report:
    """Return the values that words such as `wren hp`, `party hp sp` or `day` ask for."""
    if all(_first_part(word) in _PARTY_FIELDS for word in words):
        return _of_the_party(party, words)
    if len(words) == 1:
        raise BadInput("Something is missing.", "Give a name and a field, as `hp get marcus hp`.")

    names, fields = _split(party, words)
    with suppress(BadInput):
        names = [find_one(party, " ".join(names), dead=True).key]
    creatures = find(party, read_names(party, names), dead=True)
    if len(creatures) == 1:
        values = {field: get_field(party, creatures[0], field) for field in fields}
        return _report(party, creatures[0], values)
    return _of_several(party, creatures, fields)


def _first_part(field: str) -> str:
    return fold(field.partition(".")[0])


def _split(party: Party, words: list[str]) -> tuple[list[str], list[str]]:
    """Return the names and the fields. A word that could be either is a name, unless it is last."""
    known = [*FIELDS, *_COMPUTED_FIELDS, *SHORT_NAMES]
    for creature in party.creatures.values():
        known += creature.own

    start = len(words) - 1
    while start > 1 and lookup(_first_part(words[start - 1]), known):
        if keys_meant(party, [" ".join(words[:start])]) or words[start - 1] in party.creatures:
            break
        start -= 1
    return words[:start], words[start:]


def _of_the_party(party: Party, fields: list[str]) -> Report:
    """Return the report of fields that are the party's own. They are those of its JSON."""
    data = party_json(party._replace(creatures={}))
    data["day"] = party.clock.day
    data["round"] = party.fight.round if party.fight else None
    data = {name: to_plain_data(data[name]) for name in _PARTY_FIELDS}

    values = {}
    for field in fields:
        is_of_no_fight = _first_part(field) == "fight" and party.fight is None
        values[field] = None if is_of_no_fight else dotted_value(data, field, "The party")
    return _report(party, None, values)


def _report(party: Party, creature: Creature | None, values: dict[str, Any]) -> Report:
    """Return one value bare, with an item of a list on each line, or several values as a row."""
    events = _events(creature, values)
    if len(values) > 1:
        return Report(party, events, text=_row(values), data=lambda: {"values": values})
    [value] = values.values()
    return Report(party, events, text="\n".join(_items(value)), data=lambda: {"value": value})


def _of_several(party: Party, creatures: list[Creature], fields: list[str]) -> Report:
    """Return a row for each creature. One that lacks a field has None, unless all of them do."""
    table: dict[str, dict[str, Any]] = {creature.key: {} for creature in creatures}
    for field in fields:
        errors = []
        for creature in creatures:
            try:
                table[creature.key][field] = get_field(party, creature, field)
            except BadInput as error:
                table[creature.key][field] = None
                errors.append(error)
        if creatures and len(errors) == len(creatures):
            raise errors[0]

    rows = []
    events = []
    for creature in creatures:
        rows.append(f"{escape_controls(creature.key)}\t{_row(table[creature.key])}")
        events += _events(creature, table[creature.key])
    return Report(party, events, text="\n".join(rows), data=lambda: {"values": table})


def _events(creature: Creature | None, values: dict[str, Any]) -> list[Event]:
    """Return a sentence for each value, which is what a script shows."""
    events = []
    for field, value in values.items():
        event = remark(f"{field} is {as_text(value)}.", "get")
        if creature:
            text = f"{creature.name}: {event.text}"
            event = event._replace(who=creature.key, text=text, about=(creature.key,))
        events.append(event)
    return events


def _row(values: dict[str, Any]) -> str:
    """Return values with tabs between them, and with commas between the items of a list."""
    return "\t".join(",".join(_items(value)) for value in values.values())


def _items(value: object) -> list[str]:
    """Return the items of a list, or else the one value. Of a named item, only the name counts."""
    if value is None:
        return []
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and "name" in item:
            item = item["name"]
        texts.append(escape_controls(as_text(item)))
    return texts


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
            autocompletion=offer("states", "conditions"),
        ),
    ] = None,
) -> Question | Chore:
    """Check that the party file, or other files, are valid.

    Example:
      hp check --nobody dying --nobody dead
    """

    def answer(party: Party, dice: Dice) -> Report:
        events = require_nobody(party, nobody or []) + idle_key_warnings(party)
        return Report(party=party, events=events, table=False)

    question = Question(answer)
    if paths:
        return Chore(partial(_check_files, paths=paths, question=question))
    # The file of `--file` may be an encounter too, except in a script, which plays on a party.
    in_script = ctx.parent is None
    if ctx.obj.file and not in_script:
        return Chore(partial(_check_file, file=ctx.obj.file, question=question))
    return question


def _check_files(options: Options, paths: list[Path], question: Question) -> Report:
    """Check each file, and each `.toml` file in each folder. Report all that is wrong at once."""
    from hpcli.files.encounters import find_encounter

    folder = options.folder
    if len(paths) == 1 and not paths[0].is_dir():
        return _check_file(options, find_encounter(paths[0], folder), question)

    events = []
    errors = []
    messages = []
    for path in _files_in(paths):
        try:
            report = _check_file(options, find_encounter(path, folder), question)
        except HpError as error:
            errors.append(error)
            messages += [Message(_naming(path, cause), hint) for cause, hint in error.messages]
        else:
            events += [event._replace(text=_naming(path, event.text)) for event in report.events]
    if errors:
        gravest = max(errors, key=lambda error: error.exit_code)
        raise type(gravest).listing(messages)
    return Report(events=events, table=False)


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


def _naming(path: Path, text: str) -> str:
    """Return a sentence that says which file it is about."""
    return text if path.name in text else f"{path}: {text}"


def _check_file(options: Options, file: Path, question: Question) -> Report:
    """Check an encounter, or else answer the `question` about the party in a file."""
    from hpcli.files.encounters import is_encounter, load_encounter

    if not is_encounter(file):
        options.file = file
        return ask(options, question)

    options.file = None  # so that the bestiary is that of the nearest party
    foes, warnings = load_encounter(file, options.bestiary)
    print_warnings(options, warnings)
    total = count(sum(foe.copies for foe in foes), "foe")
    return Report(events=[remark(f"{file} is a valid encounter of {total}.", "check")])
