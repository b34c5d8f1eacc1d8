"""The foes that `--against` names: encounters, and monsters of the bestiary with a count."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hpcli.advice.forecast import arms_of
from hpcli.files import bestiary_folder
from hpcli.files.encounters import existing_encounter, load_encounter, saved_encounters
from hpcli.model.dice import HighDice
from hpcli.model.errors import Ambiguous, BadInput, Correction, Hint, Message
from hpcli.model.kinds import read_or_raise
from hpcli.model.party import Party
from hpcli.model.words import unknown_word_error
from hpcli.rules import fights, roster
from hpcli.rules.arms import Unarmed
from hpcli.rules.roster import Recruits

from .actions import Options, print_warnings

# What to write in a foe's own file, for each remedy that is otherwise an `hp set`.
_MENDS = {
    "give_armor": "write a line such as `armor = 14`.",
    "give_attacks": 'write a line such as `attacks = ["axe +4 1d8 sharp"]`, or [] for none.',
    "mend_attacks": 'write them as in `attacks = ["2 claws +4 1d6 sharp", "spit 60% 3 acid"]`.',
    "say_ascending": "write `armor = {0}` or else `ascending = true`.",
}


def party_against(party: Party, names: Sequence[str], options: Options) -> Party:
    """Return the party before a new fight, with these foes at their average HP and no others."""
    dice = HighDice()  # none is rolled
    if party.fight:
        party = fights.end_fight(party, dice).party
    party = roster.remove(party, dice, list(party.foes)).party

    files: dict[str, Path] = {}  # where each foe's sheet is
    for name in names:
        path, foes = _read_opponents(name, options)
        party = roster.add_foes(party, dice, list(map(roster.with_average_hp, foes))).party
        files = dict.fromkeys(party.foes, path) | files
    try:
        arms_of(party)
    except Unarmed as error:
        messages = []
        for (cause, hint), key in zip(error.messages, error.keys, strict=True):
            if key in files and isinstance(hint, Hint):
                hint = f"In {files[key]}, {_MENDS[hint.remedy].format(*hint.facts)}"
            messages.append(Message(cause, hint))
        raise Unarmed.listing(messages) from None
    return party


def _read_opponents(typed: str, options: Options) -> tuple[Path, list[Recruits]]:
    """Return the file and the foes that `ambush`, `ogre`, `4 goblins` or `goblin=4` means."""
    counted = re.fullmatch(r"(?P<first>[0-9]+) (?P<name>.+)|(?P<word>.+)=(?P<last>[0-9]+)", typed)
    path = existing_encounter(Path(typed), options.folder)
    if path and path.name != typed and bestiary_folder.exact_key(options.bestiary, typed):
        readings = [Correction(typed, f"{typed}.toml"), Correction(typed, f"{typed}=1")]
        raise Ambiguous(f"{typed!r} is both an encounter and a monster.", corrections=readings)
    if path:
        options.refuse_stream_in_shell(path)
        foes, warnings = load_encounter(path, options.bestiary)
        print_warnings(options, warnings)
        return path, foes

    name = counted["name"] or counted["word"] if counted else typed
    try:
        key = bestiary_folder.find_key(options.bestiary, name)
    except BadInput as error:
        if error.corrections:
            raise
        if counted:
            raise BadInput(
                error.cause, "Only a monster of `hp bestiary list` takes a count."
            ) from None
        cause = f"There is no encounter or monster {name!r}."
        known = [*saved_encounters(options.folder), *bestiary_folder.keys(options.bestiary)]
        raise unknown_word_error(cause, name, known) from None
    changes = {"count": counted["first"] or counted["last"]} if counted else {}
    entry = bestiary_folder.read_entry(options.bestiary, key)
    sheet, format = entry.with_changes(changes, written_in=entry.format)
    recruits = read_or_raise(partial(roster.read_recruits, key, sheet), format)
    return bestiary_folder.entry_path(options.bestiary, key), [recruits]
