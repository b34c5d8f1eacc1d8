"""What the game master writes into the log: the start of a session, and a note."""

import re
from collections.abc import Callable

from hpcli.model.errors import BadInput
from hpcli.model.party import Party
from hpcli.model.words import is_marked_secret, mentions
from hpcli.rules.scene import Outcome, Scene, rule

from .secrets import HiddenNames
from .steps import Step


@rule
def begin_session(scene: Scene, title: str) -> None:
    """Begin a session. Only the story knows its number, which `with_session_numbers` adds."""
    scene.tell("session", None, title.strip(), about=_keys_named_in(scene.party, title))
    if hidden := HiddenNames.among(scene.party.creatures).given_away_by(title):
        scene.tell("note", None, f"The players will not see that title, since {hidden} is hidden.")


def with_session_numbers(outcome: Outcome, next_number: Callable[[], int]) -> Outcome:
    """Return the outcome with each new session numbered, as in `Session 3: The mine`."""
    events = []
    for event in outcome.events:
        if event.kind == "session":
            number = next_number()
            text = f"Session {number}: {event.text}" if event.text else f"Session {number}"
            event = event._replace(amount=number, text=text)
        events.append(event)
    return outcome._replace(events=tuple(events))


def with_session_number(step: Step, number: int | None) -> Step:
    """Return a step with any session that it begins under another number, or under none."""
    if not step.begins_session:
        return step
    label = "Session" if number is None else f"Session {number}"
    events = []
    for event in step.events:
        if event.kind == "session":
            text = re.sub(r"^Session( [0-9]+)?", label, event.text)
            event = event._replace(amount=number or 0, text=text)
        events.append(event)
    for_players = step.for_players and with_session_number(step.for_players, number)
    return step._replace(events=tuple(events), for_players=for_players)


@rule
def write_note(scene: Scene, text: str, *, secret: bool | None = None) -> None:
    """Write a note into the log. It is secret too if it names somebody who is hidden.

    Unless `secret` is given, a word such as `secret` at either end of the text makes it so.
    """
    text = text.strip()
    if not text:
        raise BadInput("The note is empty.", "Write some text.")
    is_marked = secret is None and is_marked_secret(text)
    if is_marked:  # the log puts `Secret:` before it
        text = re.sub(r"(?i)^secret[-:,\s\u2013\u2014]+(?=\S)", "", text)
    hidden = HiddenNames.among(scene.party.creatures).given_away_by(text)
    is_secret = bool(secret or is_marked or hidden)
    scene.tell("memo", None, text, about=_keys_named_in(scene.party, text), secret=is_secret)
    if is_marked:
        scene.tell_of_secret_word("note")
    elif hidden and not secret:
        scene.tell("note", None, f"The players will not see that note, since {hidden} is hidden.")


def _keys_named_in(party: Party, text: str) -> list[str]:
    """Return the keys of those whom a text names. For a character, one word of the name will do."""
    keys = []
    for key, creature in party.creatures.items():
        names = [creature.name]
        if not creature.foe:
            names += [word for word in creature.name.split() if word.istitle() and word != "The"]
        if any(mentions(text, name) for name in names):
            keys.append(key)
    return keys
