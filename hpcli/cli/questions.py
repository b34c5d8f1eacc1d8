"""Answering a question about the party, which needs no lock and saves nothing."""

from pathlib import Path

from hpcli.display.report import Report, warn
from hpcli.rules.dice.amounts import Dice, RandomDice
from hpcli.rules.errors import BadParty, HpError, Message
from hpcli.rules.model.party import Party
from hpcli.rules.schema.records import to_plain_data
from hpcli.storage import partyfile

from .actions import Options, Question


def ask(options: Options, question: Question) -> Report:
    """Read the party, and return the answer to a question about it."""
    try:
        party = read_party(options, players=question.players)
    except BadParty:
        if question.needs_party:
            raise
        empty_party = Party()
        report = question.answer(empty_party, make_dice(options, empty_party))
        return report._replace(party=None)

    dice = make_dice(options, party)
    if question.players:
        from hpcli.rules.reports.players import for_players

        party = for_players(party)
    return question.answer(party, dice)


def read_party(options: Options, *, players: bool = False) -> Party:
    """Return the whole party and print the file's warnings. Saves are atomic, so it takes no lock.

    If `players` are looking, a problem is not spelled out, since it could name a hidden foe.
    """
    path = partyfile.locate(options.file)
    vague_problem = f"{path} has a problem. `hp check` shows it to the game master."
    try:
        reading = partyfile.load(path)
    except BadParty:
        if players:
            raise BadParty(vague_problem) from None
        raise

    if not players:
        print_warnings(options, reading.warnings + reading.notices)
    elif reading.warnings:
        warn([Message(vague_problem)])
    return reading.party


def party_or_empty(file: Path | None) -> Party:
    """Return the party in a file or the nearest, or an empty one if that cannot be read."""
    try:
        return partyfile.load(partyfile.locate(file)).party
    except (HpError, OSError):
        return Party()


def print_warnings(options: Options, messages: list[Message]) -> None:
    """Print those warnings about a file that have not been printed yet."""
    warn([message for message in messages if message not in options.warned])
    options.warned.update(messages)


def make_dice(options: Options, party: Party) -> Dice:
    """Return random dice, or under `--seed` repeatable ones.

    The seed is mixed with the state of play, so that two potions in one Makefile roll differently.
    """
    if options.seed is None:
        return RandomDice()
    # Defaults are left out, so that a field added in a later release changes no roll.
    state = to_plain_data([party.clock, party.fight, party.creatures], defaults=False)
    return RandomDice(ascii([options.seed, state]))
