"""From the words of a line to its report, or to the message that says why there is none."""

import errno
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import typer

from hpcli.display.hints import explain
from hpcli.display.report import Report, warn
from hpcli.rules.errors import Ambiguous, BadInput, BadParty, HpError, Message
from hpcli.rules.model.party import Party
from hpcli.storage import partyfile
from hpcli.storage.disk import error_reason

from . import questions, tree
from .actions import Action, Chore, Move, OpenShell, Options, PartyExists, Question, Script
from .catalogue import HELP_TOPICS, UnknownCommand, is_ever_spoken
from .lines import Choices, split_commands, split_common_options, split_line, suggested_lines

_HELP_FLAGS = ("-h", "--help")
_HELP_WORDS = ("help", *_HELP_FLAGS)
_INTERRUPTED = 130  # what Typer returns for Ctrl-C
_SURROGATE = "[\ud800-\udfff]"  # what Python makes of a byte that it cannot decode


def run_line(options: Options) -> Report | OpenShell | None:
    """Carry out `options.words`, as they are written or else as they are spoken.

    Return the report if there is one. Only the caller can open the shell, so that is returned.
    """
    for word in options.words:
        if not word.isascii() and re.search(_SURROGATE, word):
            raise BadInput("The command line is not valid text.", "Check the terminal's encoding.")
    words, _ = split_common_options(options.words)
    if len(split_commands(words)) > 1:
        return _run_as_spoken(options, None)

    action = None
    try:
        action = _parse(options)
        if action is None or isinstance(action, OpenShell):
            return action
        return _perform(action, options)
    except HpError as error:
        if isinstance(action, Script) or not may_be_spoken(error, options.words):
            raise
        return _run_as_spoken(options, error)


def is_for_players(words: list[str]) -> bool:
    """Return whether a line's answer may go to the players, and so its error too."""
    own_words, _ = split_common_options(words)
    is_recap = [word.lower() for word in own_words[:1]] == ["recap"]
    return is_recap or "--players" in words


def may_be_spoken(error: HpError, words: list[str]) -> bool:
    """Return whether a line failed by not being understood, and so goes to the reader."""
    if is_for_players(words):  # a reading could name a hidden foe
        return False
    own_words, _ = split_common_options(words)
    if help_topic(own_words) is not None or not is_ever_spoken(own_words):
        return False
    return isinstance(error, BadInput | PartyExists) and not isinstance(error, Ambiguous)


def _run_as_spoken(options: Options, error: HpError | None) -> Report | OpenShell | None:
    """Have the reader turn the line into ordinary commands, and carry those out as one."""
    words, common = split_common_options(options.words)
    tree.apply_common_options(common, options)
    if len(words) == 1 and " " in words[0]:  # the whole line was given in quotes
        words = split_line(words[0]) or words
    lines = _translate(words, options, error)
    actions = [tree.parse_line(list(line), options) for line in lines]
    report: Report | None
    if len(actions) > 1:
        report = _perform_together(lines, options)
    elif isinstance(actions[0], OpenShell):
        return actions[0]
    else:
        report = _perform(actions[0], options)
    if report is None:
        return None
    return report._replace(read_as=[shlex.join(line) for line in lines])


def _translate(words: list[str], options: Options, error: HpError | None) -> list[tuple[str, ...]]:
    """Return the commands that a spoken line means. One such as `hp 2d6` needs no party file."""
    from .spoken import translate

    try:
        with explaining_file_errors():
            party = partyfile.load(partyfile.locate(options.file)).party
    except BadParty as problem:
        if error is None:
            raise
        with suppress(BadInput):
            return translate(words, Party(), options, error)
        if not isinstance(error, UnknownCommand) or error.corrections:
            raise error from None
        # The file's problem is likely the real one, but an unknown command keeps its exit code.
        hint = "As a spoken line, it cannot be read without the party:"
        raise BadInput(error.cause, hint, more=problem.messages) from None
    return translate(words, party, options, error)


def _perform_together(lines: Sequence[Sequence[str]], options: Options) -> Report:
    """Play several commands as one step of undo, and print their warnings."""
    from . import transaction
    from .scripting import parse_action

    actions = [parse_action(list(line), options) for line in lines]
    with explaining_file_errors():
        report = transaction.play(options, actions)
    _print_warnings(report)
    return report


def _parse(options: Options) -> Action | None:
    """Return the action that `options.words` ask for, and store the common options in `options`.

    Return None if there is nothing left to do, because help or the like has been printed.
    """
    words = options.words
    own_words, common = split_common_options(words)
    topic = help_topic(own_words)
    if topic is not None:
        tree.apply_common_options(common, options)  # Typer prints help before it gets to --file
        subject = " ".join(topic).lower()
        if subject in HELP_TOPICS:
            print(tree.help_on(subject, options))
            return None
        if subject == "help":
            words = ["--help"]
        elif own_words[0].lower() in _HELP_WORDS:
            words = [*topic, "--help"]

    result = _call_typer(words, options)
    if result is None:  # `hp` alone shows the party
        from .commands.status import status

        return status()
    if result == _INTERRUPTED:
        raise KeyboardInterrupt
    if isinstance(result, int):
        return None
    return result


def help_topic(words: list[str]) -> list[str] | None:
    """Return the words that a line asks for help on, or None if it asks for no help."""
    if words and words[0].lower() in _HELP_WORDS:
        return words[1:]
    if words and words[-1] in _HELP_FLAGS and "--" not in words:
        return words[:-1]
    return None


def _call_typer(words: list[str], options: Options) -> Action | int | None:
    """Return the named command's action, None if none is named, or a code if Typer exits early."""
    try:
        result: Action | int | None = tree.root().main(
            words, prog_name="hp", standalone_mode=False, obj=options
        )
    except typer.TyperException as error:
        raise tree.usage_error(error) from None
    except SystemExit as stop:
        # Typer answers a closed pipe with exit code 1, which here means "refused".
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        if options.in_shell:  # `--show-completion` and the like end only their own line
            return 0
        raise
    except OSError as cause:
        if cause.filename is None:
            raise
        raise _file_error(cause) from None  # `--install-completion` writes files
    return result


def _perform(action: Move | Question | Chore | Script, options: Options) -> Report | None:
    """Carry out an action, print its warnings, and return its report if it has one."""
    report: Report | None
    with explaining_file_errors():
        if isinstance(action, Move):
            from . import transaction

            report = transaction.play(options, [action])
        elif isinstance(action, Question):
            report = questions.ask(options, action)
        elif isinstance(action, Script):
            from .scripting import play_script

            report = play_script(action, options)
        else:
            report = action.do(options)

    if report is not None:
        _print_warnings(report)
    if "--commit" in options.words and not options.can_commit:
        cause = "nothing was committed, since this command does not change the party."
        warn([Message(cause, "Try `hp note Goodnight --commit`.")])
    return report


def _print_warnings(report: Report) -> None:
    warnings = [event for event in report.events if event.kind == "warning"]
    warn(Message(event.text, event.hint or "") for event in warnings)


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """Turn an `OSError` into a `BadParty` that names the file. A closed pipe passes through."""
    try:
        yield
    except OSError as cause:
        if is_closed_pipe(cause):
            raise
        raise _file_error(cause) from None


def _file_error(cause: OSError) -> BadParty:
    filename = cause.filename or "A file"
    return BadParty(f"{filename}: {error_reason(cause)}.", "Check it and its folder.")


def suggestions(error: HpError, options: Options) -> list[str]:
    """Return the command lines that were likely meant, each with the line's common options."""
    if is_for_players(options.words):  # a guess could name a hidden foe
        return []
    words, common = split_common_options(options.words)
    lines = []
    for line in suggested_lines(error, words):
        if not _brings_in_turned_off_command(line, options):
            lines.append(" ".join([line, *map(shlex.quote, common)]))
    return lines


def _brings_in_turned_off_command(line: str, options: Options) -> bool:
    """Return whether a suggestion has a command that was not typed, and that the rules turn off."""
    from .turned_off import is_turned_off

    for command in line.split(Choices.SEPARATOR):
        name = command.removeprefix("help ").partition(" ")[0]
        if name not in options.words and is_turned_off(name, options):
            return True
    return False


def error_message(error: HpError, options: Options) -> str:
    """Return the message for an error, with the command lines that were likely meant."""
    lines = suggestions(error, options)
    message = explain(error, lines)
    if lines or error.hint or is_for_players(options.words):
        return message
    if suggested_lines(error, options.words):  # the rules have turned them all off
        return f"{message} `hp -h` lists the commands."
    return message


def is_closed_pipe(cause: OSError) -> bool:
    """Return whether an error means that the reader of our output has gone, as `head` does."""
    if isinstance(cause, BrokenPipeError):
        return True
    return sys.platform == "win32" and cause.errno == errno.EINVAL and cause.filename is None
