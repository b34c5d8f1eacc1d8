"""Every command, the words that stand for it, and the rule that it needs."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module

from hpcli.model.errors import BadInput, Correction
from hpcli.model.settings import Rules
from hpcli.model.words import is_one_slip, listing, prefix_matches

from .actions import Options, party_or_empty

# The groups of the help screen. Each command has its `commands_` module, and its function.
GROUPS = {
    "party": {
        "status": "status:status",
        "init": "party:init",
        "add": "party:add",
        "set": "party:set_",
        "levelup": "party:levelup",
        "columns": "party:columns",
        "remove": "party:remove",
        "rules": "party:rules",
        "roll": "party:roll",
    },
    "harm": {
        "damage": "harm:damage",
        "endturn": "harm:endturn",
        "kill": "harm:kill",
        "revive": "harm:revive",
        "shield": "harm:shield",
        "condition add": "conditions:add",
        "condition remove": "conditions:remove",
        "spend": "harm:spend",
        "regain": "harm:regain",
    },
    "recover": {
        "breath": "recover:breath",
        "recoup": "recover:recoup",
        "rest": "recover:rest",
        "meal": "recover:meal",
        "speech": "recover:speech",
        "slap": "recover:slap",
        "drink": "recover:drink",
        "heal": "recover:heal",
        "potion": "recover:potion",
        "use": "recover:use",
    },
    "expedition": {
        "wait": "expedition:wait",
        "timer": "expedition:timer",
        "supply": "expedition:supply",
        "newday": "expedition:newday",
        "away": "expedition:away",
        "back": "expedition:back",
    },
    "fight": {
        "foe add": "foes:add",
        "foe list": "foes:list_",
        "foe load": "foes:load",
        "foe save": "foes:save",
        "bestiary list": "bestiary:list_",
        "bestiary show": "bestiary:show",
        "bestiary import": "bestiary:import_",
        "bestiary remove": "bestiary:remove",
        "fight start": "fight:fight_start",
        "fight end": "fight:fight_end",
        "attack": "fight:attack",
        "initiative": "fight:initiative",
        "delay": "fight:delay",
        "turn": "fight:turn",
        "shell": "fight:shell",
        "watch": "fight:watch",
        "serve": "fight:serve",
    },
    "history": {
        "undo": "history:undo",
        "redo": "history:redo",
        "session": "log:session",
        "note": "log:note",
        "log": "log:log",
        "recap": "log:recap",
        "diff": "history:diff",
        "git setup": "history:git_setup",
        "git commit": "history:git_commit",
        "git merge": "history:git_merge",
    },
    "scripts": {
        "run": "scripts:run",
        "get": "scripts:get",
        "check": "scripts:check",
    },
    "advice": {
        "options": "advice:options",
        "odds": "advice:odds",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}

# A family is a word that has commands under it, its members. This is the help of each.
FAMILIES = {
    "condition": "Add or remove a condition.\n\nExample:\n  hp condition add marcus dazed",
    "foe": "Add foes, or keep them as encounters.\n\nExample:\n  hp foe add wolf --hp 2d8",
    "bestiary": "Import monsters, and look them up.\n\nExample:\n  hp bestiary list",
    "fight": "Start or end a fight.\n\nExample:\n  hp fight start",
    "git": "Commit the party, and let git merge it.\n\nExample:\n  hp git setup",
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
_HELP_FLAGS = ("-h", "--help")


def _rolls_hit_dice(rules: Rules) -> bool:
    """Return whether any rule that is on heals by hit dice, as a speech does."""
    own = [recovery for recovery in rules.recoveries.values() if recovery.enabled]
    return rules.speech.enabled or any(recovery.heals == "hit dice" for recovery in own)


# Each command, or command and option, that depends on a rule, with the test for that rule.
# Help, completion and suggestions leave out what is off. It is still parsed, and then refused.
NEEDS: dict[str, Callable[[Rules], bool]] = {
    "breath": lambda rules: rules.breath.enabled,
    "recoup": lambda rules: rules.recoup.enabled,
    "meal": lambda rules: rules.meal.enabled,
    "speech": lambda rules: rules.speech.enabled,
    "slap": lambda rules: rules.slap.enabled,
    "drink": lambda rules: rules.drink.enabled,
    "use": lambda rules: any(recovery.enabled for recovery in rules.all_recoveries.values()),
    "add --lp": lambda rules: rules.life_points,
    "add --hit-die": _rolls_hit_dice,
    "add --cha": lambda rules: rules.speech.enabled or rules.slap.enabled,
    "heal --wounds": lambda rules: rules.life_points,
    "heal --mutation-roll": lambda rules: rules.magic.mutation_percent > 0,
    "potion --wounds": lambda rules: rules.life_points,
    "potion --mutation-roll": lambda rules: rules.magic.mutation_percent > 0,
}


class UnknownCommand(BadInput):
    """A line begins with no command's name."""


def is_turned_off(name: str, options: Options) -> bool:
    """Return whether the party's rules turn off a name such as `slap` or `add --lp`.

    The party file is read only for a name in `NEEDS`. A missing or broken one turns nothing off.
    """
    return name in NEEDS and not NEEDS[name](party_or_empty(options.file).rules)


def function_of(name: str) -> Callable[..., object]:
    """Import and return the function of a command."""
    module, _, attribute = COMMANDS[name].partition(":")
    function: Callable[..., object] = getattr(
        import_module(f"hpcli.cli.commands_{module}"), attribute
    )
    return function


def first_words(names: Iterable[str] = COMMANDS) -> list[str]:
    """Return the first word of each command's name, without repeats."""
    return list(dict.fromkeys(name.partition(" ")[0] for name in names))


@cache
def words_after(family: str) -> list[str]:
    """Return the words that may follow a family's name, or follow `hp` if `family` is empty."""
    if not family:
        return first_words()
    return [name.partition(" ")[2] for name in COMMANDS if name.startswith(f"{family} ")]


def full_name(word: str) -> str:
    """Return a word in lower case, and spelled out if it is a short form."""
    return ALIASES.get(word.lower(), word.lower())


def help_topic(words: list[str]) -> list[str] | None:
    """Return the words that a line asks for help on, or None if it asks for no help."""
    if words and words[0].lower() in ("help", *_HELP_FLAGS):
        return words[1:]
    if words and words[-1] in _HELP_FLAGS and "--" not in words:
        return words[:-1]
    return None


def split_name(words: Sequence[str], family: str = "") -> tuple[str, list[str]]:
    """Return the name that the first word stands for, and the words that are left.

    The name is that of a command or a family, or if `family` is given, of one of its members.
    """
    word = words[0] if words else ""
    name = full_name(word)
    if name in words_after(family):
        return name, list(words[1:])
    if family in DEFAULT_MEMBERS:
        return DEFAULT_MEMBERS[family], list(words)
    if name == "commit" and not family:
        # An `UnknownCommand` would give way to the reader's guess at the line.
        raise BadInput(f"There is no command {word!r}.", "Try `hp git commit`.")
    raise _unknown_command(word, family)


def _unknown_command(word: str, family: str) -> UnknownCommand:
    names = words_after(family)
    guesses = prefix_matches(word, names)
    if not guesses:
        # The first letter must agree, or `will` would suggest `kill`.
        typed = word.lower()
        guesses = [name for name in names if name[0] == typed[:1] and is_one_slip(typed, name)]

    cause = f"There is no command {word!r}."
    if family:
        hint = f"After `hp {family}` comes {listing(names, 'or')}."
        corrections = [Correction(f"{family} {word}", f"{family} {guess}") for guess in guesses]
        return UnknownCommand(cause, hint, corrections=corrections)
    if guesses:
        return UnknownCommand(cause, corrections=[Correction(word, guess) for guess in guesses])
    return UnknownCommand(cause, "`hp -h` lists them.")
