"""Steps that versions 1.0.0 and 1.1.0 recorded, which lack some facts and a players' version.

Their wording can no longer change, so here alone facts are read out of sentences.
"""

import re

from hpcli.model.party import REWARDS, Condition
from hpcli.model.settings import Rules
from hpcli.model.states import in_force
from hpcli.rules.events import Event
from hpcli.story.recording import step_for_players
from hpcli.story.secrets import HiddenNames, Sight, key_from_name
from hpcli.story.steps import Step

_CONDITION = r"(?s) is (no longer )?(.+?)(?: [0-9]+)?( \(.*|, (?:in place of|since) .*|\.)"
_NUMBER_CHANGED = r"([0-9]+) -> ([0-9]+)\."


def completed(step: Step, *, lists_secrets: bool) -> Step:
    """Return an older step with its facts, judged for the players by what it says was hidden.

    Version 1.0.0 did not list that, so of its steps they get only what befell the party.
    """
    names = {snapshot.key: snapshot.name for snapshot in step.before + step.after}
    names |= {mention.key: mention.name for mention in step.mentions}
    events = tuple(_with_facts(event, names.get(event.who or "", "")) for event in step.events)
    step = step._replace(events=events, is_older=True)
    if lists_secrets:
        return step._replace(for_players=step_for_players(step, _sight(step, names)))

    friends = {one.key: one.name for one in step.before + step.after if not one.foe}
    sight = Sight({key: key for key in friends}, friends, HiddenNames(()), REWARDS.__contains__)
    safe = tuple(event for event in events if event.who or event.kind != "recovery")
    return step._replace(for_players=step_for_players(step._replace(events=safe), sight))


def _sight(step: Step, names: dict[str, str]) -> Sight:
    """Return what the players knew at a step that lists the foes and the hidden in it."""
    keys = {key: key for key in names}
    for event in step.events:
        keys.update({key: key for key in event.about})
        if event.kind == "up" and event.who and len(event.about) == 1:
            names = {event.who: event.text.removesuffix(" is up."), **names}

    for mention in step.mentions:
        if mention.hidden:
            del keys[mention.key]
        else:
            keys[mention.key] = key_from_name(mention.name)
    seen = {key: name for key, name in names.items() if key in keys}
    hidden = [mention.name for mention in step.mentions if mention.hidden]
    return Sight(keys, seen, HiddenNames(hidden, seen.values()), REWARDS.__contains__)


def _with_facts(event: Event, name: str) -> Event:
    """Return an event with the facts that its sentence holds. `name` is that of its creature."""
    after_name = event.text.removeprefix(name)
    if event.kind == "fight":
        return event._replace(change=1 if event.text == "A fight begins." else -1)
    if event.kind == "mutation" and not event.detail:  # NAME mutates (ROLL): MUTATION.
        after_roll = event.text.partition(" mutates (")[2].partition("): ")[2]
        return event._replace(detail=after_roll.removesuffix("."))
    if event.kind == "condition":
        return _with_condition(event, after_name)
    if event.kind in ("spend", "regain") and "sp" in event.pools:
        return event._replace(topic="SP")
    if event.kind == "supply":
        return _with_change(event, re.fullmatch(rf"(?s)(.+): {_NUMBER_CHANGED}", event.text))
    if event.kind == "set":
        fields = "|".join(("level", *REWARDS))
        return _with_change(event, re.fullmatch(rf": ({fields}) {_NUMBER_CHANGED}", after_name))
    return event


def _with_condition(event: Event, predicate: str) -> Event:
    """Return an event with the facts in a predicate such as ` is Dazed (2 turns).`"""
    parts = re.fullmatch(_CONDITION, predicate)
    if not parts:
        return event
    has_ended, name, terms = parts.groups()
    condition = in_force(Rules(), Condition(name=name.lower()))
    # The sentence for an end does not say whether the condition went by turns.
    is_lasting = condition.is_lasting and not has_ended and "turn" not in terms
    return event._replace(topic=condition.name, change=-1 if has_ended else 1, lasting=is_lasting)


def _with_change(event: Event, parts: re.Match[str] | None) -> Event:
    """Return an event with the facts of any match: a topic, an old number and a new one."""
    if not parts:
        return event
    topic, old, new = parts.groups()
    return event._replace(topic=topic.lower(), change=int(new) - int(old))
