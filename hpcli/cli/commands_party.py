"""Commands that make a party, and that change who is in it, their sheets and the rules."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from typer import Argument, Option

from hpcli.display.report import Report
from hpcli.files import disk, partyfile
from hpcli.files.bestiary_folder import BestiaryEntry, entry_format
from hpcli.files.saving import template
from hpcli.history.journal import Journal
from hpcli.model.dice import Dice, parse_amount
from hpcli.model.errors import Ambiguous, BadInput, BadParty, Message
from hpcli.model.kinds import FORMAT, Choice, Location, read_or_raise
from hpcli.model.party import Party
from hpcli.model.records import to_plain_data
from hpcli.model.settings import SYSTEMS
from hpcli.model.words import listing, plain_slug, prefix_matches, unknown_word_error
from hpcli.rules import configuration, editing, roster
from hpcli.rules.events import Event, event_roll
from hpcli.rules.roster import Recruits, read_recruits
from hpcli.rules.scene import Outcome

from . import transaction
from .actions import (
    Chore,
    Move,
    Options,
    PartyExists,
    Question,
    move,
    move_with_fields,
    move_with_names,
    print_warnings,
    remark,
)
from .arguments import read_new_name, split_names_and_any_amount
from .parameters import (
    Awareness,
    Count,
    Encoding,
    Fields,
    LeftOut,
    Map,
    Names,
    given,
    name_option,
    names_argument,
    offer,
    read_count,
)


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
    awr: Awareness = None,
    count: Count = None,
    ally: Annotated[
        bool, Option("--ally", help="A hireling or companion, and not one of the heroes.")
    ] = False,
    summoner: Annotated[
        str | None, name_option("--summoned-by", "It acts in their turn, for one fight.")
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
        cause = "An ally stays, and a summon leaves after the fight."
        raise BadInput(cause, "Give --ally or --summoned-by.")
    role = None
    if ally:
        role = "ally"
    elif summoner:
        role = "summon"

    copies, dice = read_count(count)
    sheet = given(role=role, count=copies, max_hp=hp, max_lp=lp, max_sp=sp)
    sheet |= given(level=level, hit_die=hit_die, cha=cha, awr=awr)
    if source:
        if summoner or copies not in (None, 1):
            hint = "Leave out --count and --summoned-by."
            raise BadInput("--from adds each character once.", hint)
        newcomers = _read_newcomers(source, words or (), sheet, ctx.obj, map or (), encoding)
        return move_with_fields(move(roster.add_new_characters, newcomers), fields)

    if not words or hp is None or map or encoding:
        hint = "Write `hp add NAME --hp AMOUNT`, or `hp add --from FILE`."
        raise BadInput("A new character needs a name and --hp, or else a file.", hint)
    sheet["name"] = read_new_name(words).strip()
    recruits = read_or_raise(partial(read_recruits, sheet["name"], sheet, foe=False))
    adding = move(roster.add_characters, recruits._replace(count_dice=dice), summoner)
    return move_with_fields(adding, fields)


def set_(
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME... FIELD=VALUE...",
            help="= sets, += adds, -= subtracts. FIELD= clears the field.",
            autocompletion=offer("creatures", "fields"),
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
    return move_with_names(editing.set_fields, names, but, changes, new=new)


def levelup(
    words: Annotated[
        list[str],
        names_argument(
            "NAME... [AMOUNT]",
            "Who, and the HP gained. Without an amount, each rolls their hit die.",
        ),
    ],
    but: LeftOut = None,
) -> Move:
    """Gain a level, and raise both HP and their maximum.

    Example:
      hp levelup marcus 6
      hp levelup heroes
    """

    def play(party: Party, dice: Dice) -> Outcome:
        names, amount = split_names_and_any_amount(party, words, but)
        return editing.level_up(party, dice, names, amount)

    return Move(play)


def columns(
    keys: Annotated[list[str], Argument(metavar="KEY...", help="Keys of your own, or none.")],
) -> Move:
    """Show keys of your own in the table.

    Example:
      hp columns armor xp
      hp columns none
    """
    return move(configuration.set_columns, [] if keys == ["none"] else keys)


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
    if not changes:
        return Question(_list_rules)
    if [word.lower() for word in changes] == ["conditions"]:
        return Question(_list_conditions)
    return move(configuration.set_rules, changes)


def _list_rules(party: Party, dice: Dice) -> Report:
    from hpcli.display.house_rules import draw_rules, overrides

    data = {"rules": to_plain_data(party.rules), "overrides": overrides(party.rules)}
    view = partial(draw_rules, rules=party.rules)
    return Report(party=party, views=[view], table=False, data=lambda: data)


def _list_conditions(party: Party, dice: Dice) -> Report:
    from hpcli.display.house_rules import defined_conditions, draw_conditions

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
        from hpcli.model.probability import ways_to_roll

        view = partial(draw_distribution, amount=amount, counted=ways_to_roll(amount))
        data = partial(distribution_json, amount)
        return Report(party=party, views=[view], table=False, data=data)

    return Question(show_odds if odds else roll_dice, needs_party=False)


def init(
    words: Annotated[list[str] | None, Argument(metavar="[NAME]", help="The party's name.")] = None,
    example: Annotated[bool, Option("--example", help="Start with three characters.")] = False,
    system: Annotated[
        str,
        Option(
            "--system",
            metavar="SYSTEM",
            help=f"The rules to play by: {', '.join(SYSTEMS)}.",
            autocompletion=offer(also=SYSTEMS),
        ),
    ] = "combined",
) -> Chore:
    """Make a new party file here. It never overwrites one.

    Example:
      hp init --example
      hp init "The Mud Larks" --system mythcraft
    """
    name = " ".join(words or ())
    return Chore(partial(_create_party_file, name, system, example=example), writes=True)


def _create_party_file(name: str, system: str, options: Options, *, example: bool) -> Report:
    path = options.file or Path(partyfile.FILE_NAME)
    read_system = Choice(*SYSTEMS)
    text = template(name, example=example, system=read_system(system, Location()))
    if path.exists() or path.is_symlink():
        cause = f"{path} already exists, and hp will not overwrite it."
        raise PartyExists(cause, "Name another file with -f.")

    repository = transaction.repository_for_commit(options, path)
    events = [remark(f"Made {path}.", "init")]
    if not options.dry_run:
        disk.create(path, text)
        if old := Journal(path).set_aside():
            events.append(remark(f"The journal of an earlier party is set aside as {old.name}."))
        chronicle = disk.chronicle_folder(path)
        if chronicle.is_dir():
            note = f"{chronicle.name}/ holds an earlier story, which this party will continue."
            events.append(remark(f"{note} Move that folder away to start a new one."))
        if repository:
            repository.commit(transaction.commit_message(events, events))
    return Report(party=partyfile.read(text, str(path)).party, events=events)


class _Contents(NamedTuple):
    """The characters of a file, by their keys."""

    entries: dict[str, BestiaryEntry]
    warnings: dict[str, list[Message]]
    failures: list[Message]  # on whatever could not be read as a character


def _read_newcomers(
    path: Path,
    names: Sequence[str],
    changes: dict[str, Any],
    options: Options,
    map: Sequence[str],
    encoding: str | None,
) -> list[Recruits]:
    """Return the characters in a file, or those named, each with these changes to their sheet."""
    options.refuse_stream_in_shell(path)
    if path.suffix.lower() == ".toml":
        entries, warnings, failures = _read_party_file(path)
    else:
        entries, warnings, failures = _read_other_file(path, options, map, encoding)
    keys = _keys_named(names, entries, path) if names else list(entries)
    if not keys:
        raise BadInput(f"{path} has no character to add.", more=failures)

    newcomers = []
    for key in keys:
        sheet, format = entries[key].with_changes(changes, written_in=entry_format(changes))
        try:
            newcomers.append(read_or_raise(partial(read_recruits, key, sheet, foe=False), format))
        except BadInput as error:
            raise BadInput.listing([each.labelled(f"{key}: ") for each in error.messages]) from None
        print_warnings(options, warnings.get(key, []))
    if not names:
        print_warnings(options, failures)
    return newcomers


def _read_party_file(path: Path) -> _Contents:
    """Return the heroes and allies of another party. Its faults are no faults of this one."""
    try:
        party = partyfile.load(path).party
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    entries = {
        key: BestiaryEntry(roster.character_sheet(creature), party.format)
        for key, creature in party.characters.items()
        if not creature.nature.leaves_after_fight
    }
    return _Contents(entries, warnings={}, failures=[])


def _read_other_file(
    path: Path, options: Options, map: Sequence[str], encoding: str | None
) -> _Contents:
    """Return the characters in another program's file, or all in it if it marks none as such."""
    from hpcli.bestiary.conversion import character_sheet
    from hpcli.bestiary.fields import Headings, Skipped
    from hpcli.bestiary.sources import Batch

    batch = Batch(Headings(map), encoding, options.bestiary)
    candidates = batch.read([path], lambda items, _: items)
    skipped = list(batch.skipped)
    entries = {}
    warnings = {}
    for candidate in [found for found in candidates if found.monster.is_character] or candidates:
        try:
            sheet = character_sheet(candidate.block)
        except BadInput as error:
            skipped.append(Skipped(candidate.monster.place, str(error)))
            continue
        name = sheet["name"]
        if name in entries:
            raise BadInput(f"{path} has two characters called {name}.", "Rename one there.")
        entries[name] = BestiaryEntry(sheet, FORMAT)
        warnings[name] = [Message(f"{name}: {text}.") for text in candidate.block.warnings]
    failures = [Message(failure.sentence) for failure in skipped]
    return _Contents(entries, warnings, failures)


def _keys_named(
    names: Sequence[str], entries: Mapping[str, BestiaryEntry], path: Path
) -> list[str]:
    """Return the keys of those whom some words name, each by a whole name or the start of one."""
    key_of = {}
    for key, entry in entries.items():
        key_of[plain_slug(entry.sheet["name"])] = key
        key_of[plain_slug(key)] = key
    if plain_slug(" ".join(names)) in key_of:
        names = [" ".join(names)]

    keys = []
    for name in names:
        matches = sorted({key_of[match] for match in prefix_matches(plain_slug(name), key_of)})
        if not matches:
            raise unknown_word_error(f"{path} has nobody called {name!r}.", name, key_of)
        if len(matches) > 1:
            raise BadInput(f"{name!r} could be {listing(matches, 'or')}.", "Type more of the name.")
        keys.append(matches[0])
    return list(dict.fromkeys(keys))
