"""What the game master is told when a command keeps a name from the players, or risks a secret."""

from collections import defaultdict
from collections.abc import Iterator

from hpcli.model.errors import Hint
from hpcli.model.party import Creature, Party
from hpcli.model.states import conditions_in_force, is_failing
from hpcli.model.words import capital, list_names, split_number
from hpcli.rules.events import Event
from hpcli.rules.scene import Outcome

from .secrets import HiddenNames, is_in_sight


def with_notices_of_secrets(before: Party, outcome: Outcome) -> Outcome:
    """Return the outcome with each notice that was not due before it."""
    notices = _notices(outcome.party)
    if not notices:
        return outcome
    known = _notices(before)
    news = [notice for notice in notices if notice not in known]
    return outcome._replace(events=(*outcome.events, *news))


def _notices(party: Party) -> list[Event]:
    notices = list(_wrong_countdowns(party))
    if any(creature.hidden for creature in party.creatures.values()):
        notices += [*_withheld_names(party), *_gaps_in_numbers(party)]
    return notices


def _withheld_names(party: Party) -> Iterator[Event]:
    """Tell of each condition, counter, supply and timer that names somebody hidden."""
    texts = [*party.supplies]
    texts += [name for name, timer in party.timers.items() if not timer.hidden]
    for creature in filter(is_in_sight, party.creatures.values()):
        texts += [condition.name for condition in creature.conditions if not condition.secret]
        if creature.counters and not creature.nature.secret:
            texts += creature.counters
    hidden_names = HiddenNames.among(party.creatures)
    for text in dict.fromkeys(texts):
        if hidden := hidden_names.given_away_by(text):
            yield Event(
                "note", None, f"The players will not see {text!r} while {hidden} is hidden."
            )


def _gaps_in_numbers(party: Party) -> Iterator[Event]:
    """Tell of hidden copies that have a lower number than one in sight."""
    copies: dict[str, dict[int, Creature]] = defaultdict(dict)
    for creature in party.creatures.values():
        stem, number = split_number(creature.name)
        copies[stem][number or 1] = creature
    for by_number in copies.values():
        highest = max((number for number, one in by_number.items() if is_in_sight(one)), default=0)
        gap = [one.name for number, one in by_number.items() if one.hidden and number < highest]
        if gap:
            seen = by_number[highest]
            text = f"The players see {seen.name}, so they can guess at {list_names(gap)}."
            yield Event("note", None, text, hint=Hint("rename", seen.key))


def _wrong_countdowns(party: Party) -> Iterator[Event]:
    """Tell of each character whose rounds to live are changed by a secret condition."""
    for key, creature in party.creatures.items():
        if not creature.conditions or creature.hidden:
            continue
        conditions = conditions_in_force(party.rules, creature)
        secrets = [one for one in conditions if one.secret and (one.is_harming or one.heals)]
        if not secrets or not is_failing(party.rules, creature):
            continue
        from hpcli.rules.turns import turns_left  # which loads most of the rules

        known = tuple(one for one in conditions if one not in secrets)
        if turns_left(party, creature) != turns_left(party, creature._replace(conditions=known)):
            name = secrets[0].name
            text = f"The players see the wrong rounds to live for {creature.name}, "
            text += f"since {capital(name)} is secret."
            yield Event("note", None, text, hint=Hint("reveal_condition", key, name))
