"""Telling many days in a few lines."""

from collections import Counter
from collections.abc import Hashable, Sequence

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.play.events import Event
from hpcli.rules.play.harm.descriptions import describe_gains
from hpcli.rules.words import capital, count, listing

_MOST_TOTALS_LISTED = 14


def summed_up(events: Sequence[Event]) -> list[Event]:
    """Return the events with each that recurs told once, so that the pools still add up.

    Damage and healing stand where they first came. All else stands where it last came, so that
    the last word on somebody's state is the true one.
    """
    groups: dict[Hashable, list[Event]] = {}
    for event in events:
        if event.kind in ("damage", "heal"):
            cause = (event.kind, event.who, event.topic, event.detail)
            groups.setdefault(cause, []).append(event)
        else:
            earlier = groups.pop((event.who, event.text), [])
            earlier.append(event)
            groups[event.who, event.text] = earlier
    return [_as_one(group) for group in groups.values()]


def _as_one(group: list[Event]) -> Event:
    """Return one event for several of one kind, with the sums of their amounts and pools."""
    last = group[-1]
    if len(group) == 1:
        return last

    pools: Counter[str] = Counter()
    for event in group:
        pools.update(event.pools)
    total = sum(event.amount for event in group)
    summed = last._replace(amount=total, pools=FrozenMap(pools), roll=None)
    if last.kind not in ("damage", "heal"):
        return summed

    if last.kind == "damage":
        predicate = f"takes {total or 'no'} damage"
    else:
        predicate = f"regains {describe_gains(pools['hp'], pools['lp'])}"
    if last.topic:
        predicate += f" from {capital(last.topic)}"
    predicate += f" in all{_describe_rolls(group)}."
    return summed._replace(text=f"{last.subject} {predicate}", predicate=predicate)


def _describe_rolls(group: list[Event]) -> str:
    """Return how often something came, or with dice each total, such as ` (1d4: 2, 1 and 4)`."""
    rolls = [event.roll for event in group if event.roll]
    if not rolls:
        return f" ({count(len(group), 'time')})"
    totals = listing((str(roll.total) for roll in rolls), most=_MOST_TOTALS_LISTED)
    return f" ({rolls[0].dice}: {totals})"
