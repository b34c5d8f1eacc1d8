"""Every command, under its group of the help screen. The lambdas put off each import until it is needed."""

from collections.abc import Callable, Iterable, Sequence

from hpcli.rules.errors import BadInput, Correction
from hpcli.rules.words import closest, listing, starting

from . import commands

Loader = Callable[[], Callable[..., object]]

GROUPS: dict[str, dict[str, Loader]] = {
    "party": {
        "status": lambda: commands.party.status,
        "init": lambda: commands.party.init,
        "add": lambda: commands.party.add,
        "set": lambda: commands.party.set_,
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
        "spend": lambda: commands.harm.spend,
        "regain": lambda: commands.harm.regain,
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
        "bestiary list": lambda: commands.bestiary.list_,
        "bestiary show": lambda: commands.bestiary.show,
        "bestiary import": lambda: commands.bestiary.import_,
        "fight start": lambda: commands.fight.fight_start,
        "fight end": lambda: commands.fight.fight_end,
        "initiative": lambda: commands.fight.initiative,
        "delay": lambda: commands.fight.delay,
        "turn": lambda: commands.fight.turn,
        "shell": lambda: commands.fight.shell,
        "watch": lambda: commands.fight.watch,
    },
    "history": {
        "undo": lambda: commands.history.undo,
        "redo": lambda: commands.history.redo,
        "session": lambda: commands.story.session,
        "note": lambda: commands.story.note,
        "log": lambda: commands.story.log,
        "diff": lambda: commands.history.diff,
        "git setup": lambda: commands.history.git_setup,
        "git merge": lambda: commands.history.git_merge,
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
COMMANDS = {name: loader for group in GROUPS.values() for name, loader in group.items()}

# What `hp -h` leads with.
EVENING = (
    "shell",
    "status",
    "foe",
    "fight",
    "damage",
    "endturn",
    "condition",
    "heal",
    "wait",
    "rest",
    "undo",
    "log",
)

# The help of each word that has commands under it.
FAMILIES = {
    "condition": "Add or remove a condition.\n\nExample:\n  hp condition add marcus dazed",
    "foe": "Add foes, by hand, from a file or from the bestiary.\n\nExample:\n  hp foe add wolf --hp 2d8",
    "bestiary": "Import monsters, and look them up.\n\nExample:\n  hp bestiary list",
    "fight": "Start or end a fight.\n\nExample:\n  hp fight start",
    "git": "Let git merge party files.\n\nExample:\n  hp git setup",
}


def first_words(names: Iterable[str] = COMMANDS) -> list[str]:
    return list(dict.fromkeys(name.partition(" ")[0] for name in names))


def members(family: str) -> list[str]:
    return [name.partition(" ")[2] for name in COMMANDS if name.startswith(f"{family} ")]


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
DEFAULTS = {"condition": "add"}


def resolve(words: Sequence[str], family: str | None = None) -> tuple[str, list[str]]:
    """The command or family that the first word means, and the words that are left for it."""
    word, names = "".join(words[:1]), members(family) if family else first_words()
    if (name := ALIASES.get(word.lower(), word.lower())) in names:
        return name, list(words[1:])
    if family in DEFAULTS:
        return DEFAULTS[family], list(words)
    said = f"{family} {word}" if family else word
    likely = starting(word, names) or [closest(word, names, cutoff=0.7) or ""]
    guesses = [f"{family or ''} {name}".strip() for name in likely if name]
    hint = (
        f"After `hp {family}` comes {listing(names, 'or')}."
        if family
        else ""
        if guesses
        else "`hp -h` lists them."
    )
    raise BadInput(
        f"There is no command {word!r}.",
        hint,
        corrections=(Correction(said, guess) for guess in guesses),
    )
