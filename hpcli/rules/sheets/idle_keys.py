"""Keys that look as if a rule read them, though none does."""

from hpcli.rules.errors import Hint, Message
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.play.events import Event
from hpcli.rules.words import fold


def idle_key(rules: Rules, creature: Creature, key: str) -> Message | None:
    """Return why a key on a creature's sheet does nothing, if it looks as though it would."""
    name = fold(key)
    if name == "regen" and key in creature.own:
        cause = f"{key} is a key of your own, and does nothing."
        return Message(cause, Hint("regenerate", creature.key))
    if name in ("lp", "max_lp") and creature.max_lp and not rules.life_points:
        cause = f"{key} does nothing, since these rules have no Life Points."
        return Message(cause, Hint("use_life_points"))
    return None


def idle_key_warnings(party: Party) -> list[Event]:
    """Return a warning for each such key in the party, naming the first creature that has it."""
    warnings: dict[str, Event] = {}
    for creature in party.creatures.values():
        for key in (*creature.own, "lp"):
            message = idle_key(party.rules, creature, key)
            if message and fold(key) not in warnings:
                warnings[fold(key)] = warning_event(creature, message)
    return list(warnings.values())


def warning_event(creature: Creature, message: Message) -> Event:
    """Return a message about a creature's sheet as a warning."""
    hint = message.hint if isinstance(message.hint, Hint) else None
    text = f"{creature.name}: {message}"
    return Event(kind="warning", who=creature.key, text=text, about=(creature.key,), hint=hint)
