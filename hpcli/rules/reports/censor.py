"""The story as the players may hear it. What is not known to be safe is left out."""

import re
from collections.abc import Iterable, Iterator, Mapping

from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event, EventKind

from .secrets import HiddenNames
from .story import Secret, Step

# What may be told of a foe as it stands, and what in fewer words.
_PLAIN: tuple[EventKind, ...] = ("bloodied", "up", "turn", "delay", "surprise", "remove")
_VAGUE: dict[EventKind, str] = {
    "add": "appears",
    "damage": "is struck",
    "heal": "is healed",
    "death": "dies",
    "revive": "lives again",
}
_NEVER: tuple[EventKind, ...] = ("reminder", "set", "warning", "upgrade")
_FREE_TEXT: tuple[EventKind, ...] = ("memo", "session", "timer", "time")
# An older step does not know whom it mentions.
# These kinds never named anybody but `who` and their helper.
_SAFE_IN_OLD_STEPS: tuple[EventKind, ...] = (
    *("damage", "heal", "shield", "spend", "regain"),
    *("death_points", "bloodied", "dying", "recovered", "death"),
    *("revive", "speech", "slap", "weight", "mutation", "add", "fight", "round", "day", "time"),
)


class Censor:
    def __init__(self, party: Party, story: Iterable[Step]) -> None:
        """`party` is the game master's. The whole `story` shows who left while still hidden."""
        self._party = party
        self._hidden = {key for key, creature in party.creatures.items() if creature.hidden}
        latest: dict[str, Secret] = {}
        ever: set[Secret] = set()  # a hidden foe may have had other names
        for secret in (secret for step in story for secret in step.secrets or ()):
            latest[secret.key] = secret
            ever.add(secret)
        latest |= {key: Secret(key, c.name, c.foe, c.hidden) for key, c in party.creatures.items()}
        self._unspeakable = HiddenNames(
            hidden=(s.name for s in (*ever, *latest.values()) if s.hidden and latest[s.key].hidden),
            seen=(secret.name for secret in latest.values() if not secret.hidden),
        )

    def steps(self, steps: Iterable[Step]) -> Iterator[Step]:
        return (told for told in map(self._step, steps) if told.events)

    def _step(self, step: Step) -> Step:
        foes = {secret.key: secret for secret in step.secrets or () if secret.foe}
        hidden = self._hidden | {secret.key for secret in step.secrets or () if secret.hidden}
        if step.secrets is None:
            friends = {pools.key for pools in step.before + step.after if not pools.foe}
            hidden |= (
                {event.who for event in step.events if event.who}
                - friends
                - self._party.characters.keys()
            )
        told = [
            event for event in (self._event(step, e, foes, hidden) for e in step.events) if event
        ]
        if foes or len(told) < len(step.events):  # its roll may be all that is left of a secret
            told = [event for event in told if (event.kind, event.who) != ("roll", None)]
        mentioned = {key for event in told for key in event.about}
        before, after = (
            tuple(p for p in moment if not p.foe and p.key not in hidden)
            for moment in (step.before, step.after)
        )
        secrets = tuple(secret for key, secret in foes.items() if key in mentioned)
        return step._replace(events=tuple(told), before=before, after=after, secrets=secrets)

    def _event(
        self, step: Step, event: Event, foes: Mapping[str, Secret], hidden: set[str]
    ) -> Event | None:
        typed = event.text if step.secrets is None else _typed_part(event, foes)
        betrays = not hidden.isdisjoint(event.about) or self._unspeakable.appear_in(typed)
        if event.kind == "session" and betrays:
            return Event("session", None, f"Session {event.amount}", event.amount)
        if betrays or event.secret or event.kind in _NEVER:
            return None
        if step.secrets is None:
            return event if event.kind in _SAFE_IN_OLD_STEPS else None
        return _of_a_foe(event, foes[event.who].name) if event.who and event.who in foes else event


def _typed_part(event: Event, foes: Mapping[str, Secret]) -> str:
    """What an event holds of notes, and of the names of timers and conditions."""
    if event.kind == "condition":
        return event.text.removeprefix(
            foes[event.who].name if event.who and event.who in foes else ""
        )
    return event.text if event.kind in _FREE_TEXT else event.text.partition(" from ")[2]


def _of_a_foe(event: Event, name: str) -> Event | None:
    if event.kind in _VAGUE:
        text = f"{name} {_VAGUE[event.kind]}."
    elif event.kind == "condition":
        text = name + re.sub(
            r"(?s) \(.*\)", "", event.text.removeprefix(name)
        )  # the numbers are in brackets
    elif event.kind in _PLAIN:
        text = event.text
    else:
        return None
    return Event(event.kind, event.who, text, about=event.about)
