"""Every command, under its group of the help screen, and the words that stand for it."""

from collections.abc import Callable, Iterable, Sequence

from hpcli.rules.errors import BadInput, BadUsage, Correction
from hpcli.rules.words import is_one_slip, listing, prefix_matches

from . import commands

# Returns a command's function. It is a lambda so that the module is imported only when needed.
Loader = Callable[[], Callable[..., object]]

GROUPS: dict[str, dict[str, Loader]] = {
    "party": {
        "status": lambda: commands.status.status,
        "init": lambda: commands.new_party.init,
        "add": lambda: commands.party.add,
        "set": lambda: commands.party.set_,
        "levelup": lambda: commands.party.levelup,
        "columns": lambda: commands.party.columns,
        "remove": lambda: commands.party.remove,
        "rules": lambda: commands.party.rules,
        "roll": lambda: commands.party.roll,
    },
    "harm": {
        "damage": lambda: commands.harm.damage,
        "endturn": lambda: commands.harm.endturn,
        "kill": lambda: commands.harm.kill,
        "revive": lambda: commands.harm.revive,
        "shield": lambda: commands.harm.shield,
        "condition add": lambda: commands.conditions.add,
        "condition remove": lambda: commands.conditions.remove,
        "spend": lambda: commands.counters.spend,
        "regain": lambda: commands.counters.regain,
    },
    "recover": {
        "breath": lambda: commands.recover.breath,
        "recoup": lambda: commands.recover.recoup,
        "rest": lambda: commands.recover.rest,
        "meal": lambda: commands.recover.meal,
        "speech": lambda: commands.recover.speech,
        "slap": lambda: commands.recover.slap,
        "drink": lambda: commands.recover.drink,
        "heal": lambda: commands.recover.heal,
        "potion": lambda: commands.recover.potion,
        "use": lambda: commands.recover.use,
    },
    "expedition": {
        "wait": lambda: commands.expedition.wait,
        "timer": lambda: commands.expedition.timer,
        "supply": lambda: commands.expedition.supply,
        "newday": lambda: commands.expedition.newday,
        "away": lambda: commands.expedition.away,
        "back": lambda: commands.expedition.back,
    },
    "fight": {
        "foe add": lambda: commands.foes.add,
        "foe load": lambda: commands.foes.load,
        "foe save": lambda: commands.foes.save,
        "bestiary list": lambda: commands.bestiary.list_,
        "bestiary show": lambda: commands.bestiary.show,
        "bestiary import": lambda: commands.importing.import_,
        "bestiary remove": lambda: commands.bestiary.remove,
        "fight start": lambda: commands.fight.fight_start,
        "fight end": lambda: commands.fight.fight_end,
        "initiative": lambda: commands.fight.initiative,
        "delay": lambda: commands.fight.delay,
        "turn": lambda: commands.fight.turn,
        "shell": lambda: commands.fight.shell,
        "watch": lambda: commands.fight.watch,
        "serve": lambda: commands.serve.serve,
    },
    "history": {
        "undo": lambda: commands.history.undo,
        "redo": lambda: commands.history.redo,
        "session": lambda: commands.story.session,
        "note": lambda: commands.story.note,
        "log": lambda: commands.log.log,
        "recap": lambda: commands.log.recap,
        "diff": lambda: commands.history.diff,
        "git setup": lambda: commands.history.git_setup,
        "git merge": lambda: commands.merging.git_merge,
    },
    "scripts": {
        "run": lambda: commands.scripts.run,
        "get": lambda: commands.scripts.get,
        "check": lambda: commands.scripts.check,
    },
    "advice": {
        "options": lambda: commands.advice.options,
        "odds": lambda: commands.advice.odds,
    },
}
COMMANDS: dict[str, Loader] = {}
for _group in GROUPS.values():
    COMMANDS.update(_group)

# The commands of an ordinary evening, which `hp -h` lists first: half of them in each column.
EVENING = {
    "shell": "play at a live prompt",
    "status": "show the table",
    "foe": "add foes",
    "fight": "start or end a fight",
    "endturn": "go to the next turn",
    "undo": "undo the last command",
    "damage": "deal damage",
    "heal": "heal by an amount",
    "condition": "add a condition",
    "wait": "let time pass",
    "rest": "rest for the night",
    "log": "show what has happened",
}

# A family is a word that has commands under it, its members. This is the help of each.
FAMILIES = {
    "condition": "Add or remove a condition.\n\nExample:\n  hp condition add marcus dazed",
    "foe": ("Add foes, or save them as an encounter.\n\nExample:\n  hp foe add wolf --hp 2d8"),
    "bestiary": "Import monsters, and look them up.\n\nExample:\n  hp bestiary list",
    "fight": "Start or end a fight.\n\nExample:\n  hp fight start",
    "git": "Let git merge party files.\n\nExample:\n  hp git setup",
}

ALIASES = {
    "d": "damage",
    "dmg": "damage",
    "hit": "damage",
    "n": "endturn",
    "next": "endturn",
    "h": "heal",
    "c": "condition",
    "u": "undo",
    "rm": "remove",
}
# The member of a family that is meant where none is named.
DEFAULT_MEMBERS = {"condition": "add"}
# What `hp help` takes besides a command. `fight` is a group too, but its family comes first.
HELP_TOPICS = ["all", *(title for title in GROUPS if title not in FAMILIES)]


class UnknownCommand(BadUsage):
    """A line begins with no command's name."""


def is_ever_spoken(words: Sequence[str]) -> bool:
    """Return whether a line may go to the reader. A script's guard must fail on a wrong word."""
    return not words or words[0].lower() not in ("check", "get", "run", "git")


def first_words(names: Iterable[str] = COMMANDS) -> list[str]:
    """Return the first word of each command's name, without repeats."""
    words = [name.partition(" ")[0] for name in names]
    return list(dict.fromkeys(words))


def name_of(command_path: str) -> str:
    """Return a command's name, such as `fight end`, from the `hp fight end` that Typer calls it."""
    return command_path.removeprefix("hp ")


def members(family: str) -> list[str]:
    """Return the words that may follow a family's name, such as `start` and `end` for `fight`."""
    prefix = f"{family} "
    return [name.removeprefix(prefix) for name in COMMANDS if name.startswith(prefix)]


def resolve(words: Sequence[str], family: str | None = None) -> tuple[str, list[str]]:
    """Return the name that the first word stands for, and the words that are left.

    The name is that of a command or a family, or if `family` is given, of one of its members.
    """
    names = members(family) if family else first_words()
    word = words[0] if words else ""
    name = ALIASES.get(word.lower(), word.lower())
    if name in names:
        return name, list(words[1:])
    if family in DEFAULT_MEMBERS:
        return DEFAULT_MEMBERS[family], list(words)
    if name == "commit" and family in (None, "git"):
        # An `UnknownCommand` would give way to the reader's guess at the line.
        hint = "To commit the party, add --commit to a command, as in `hp note Goodnight --commit`."
        raise BadInput(f"There is no command {word!r}.", hint)
    raise _unknown_command(word, names, family)


def _unknown_command(word: str, names: list[str], family: str | None) -> UnknownCommand:
    """Return the error for a word that is none of `names`, with those that were likely meant."""
    guesses = prefix_matches(word, names)
    if not guesses:
        # The first letter must agree, or `will` would suggest `kill`.
        typed = word.lower()
        guesses = [name for name in names if name[0] == typed[:1] and is_one_slip(typed, name)]

    cause = f"There is no command {word!r}."
    if family:
        choices = listing(names, "or")
        corrections = [Correction(f"{family} {word}", f"{family} {guess}") for guess in guesses]
        return UnknownCommand(
            cause, f"After `hp {family}` comes {choices}.", corrections=corrections
        )
    if guesses:
        return UnknownCommand(cause, corrections=[Correction(word, guess) for guess in guesses])
    return UnknownCommand(cause, "`hp -h` lists them.")
