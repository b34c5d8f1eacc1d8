"""The recoveries that the whole party could take before a fight, each with its price."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Dice, HighDice
from hpcli.model.errors import HpError
from hpcli.model.party import Party, keys_of
from hpcli.model.states import living, living_on
from hpcli.rules.healing import heal, healable_points
from hpcli.rules.inspiration import speech
from hpcli.rules.recoveries import use
from hpcli.rules.resources import find_stock
from hpcli.rules.rests import breath, recoup, rest
from hpcli.rules.scene import Outcome

from .aids import Aid, Play, aids
from .extremes import find_extremes
from .odds import is_supposed

_FOR_EVERYBODY: dict[str, Play] = {
    "speech": speech,
    "breath": breath,
    "recoup": recoup,
    "rest": rest,
}


class Plan(NamedTuple):
    """What the party does before the fight. The default is nothing."""

    name: str = "now"
    play: Play = lambda party, dice: Outcome(party)
    has_dice: bool = False
    minutes: int = 0
    supplies: Mapping[str, int] = FrozenMap()  # how many of each it uses up
    magic: bool = False
    busy: Sequence[str] = ()  # in a fight, the keys of those who give up a turn for it


def plans(party: Party) -> list[Plan]:
    """Return the plan of doing nothing, and each that would change something, quickest first."""
    friend = living_on(party, "party")[0]
    found = [Plan()]
    for aid in aids(party, friend):
        if aid.command != "slap" and not is_supposed(party, aid):  # a slap is only a rescue
            found += _plan(party, aid)
    return sorted(found, key=lambda plan: plan.minutes)


def _plan(party: Party, aid: Aid) -> Iterator[Plan]:
    """Yield the plan that gives an aid to the party, unless it is refused or changes nothing."""
    try:
        takers = [] if aid.command in _FOR_EVERYBODY else _takers(party, aid)
        play = _FOR_EVERYBODY.get(aid.command) or partial(_give, aid, takers)
        after = play(party, HighDice()).party
        extremes = find_extremes(party, play)
    except HpError:
        return
    if after.creatures == party.creatures or extremes.refusal:
        return
    used = {name: had - after.supplies[name] for name, had in party.supplies.items()}
    yield Plan(
        name=aid.name,
        play=play,
        has_dice=bool(extremes.rolls),
        minutes=aid.minutes,
        supplies={name: number for name, number in used.items() if number},
        magic=aid.magic,
        busy=takers if party.fight else (),
    )


def _takers(party: Party, aid: Aid) -> list[str]:
    """Return whom an aid would help. If its supply is short, they are those who are hurt most."""
    friends = [one for one in living(party) if one.nature.recovers]
    after, events = _give(aid, ["party"], party._replace(supplies=FrozenMap()), HighDice())
    healed = {event.who for event in events if event.kind == "heal"}
    helped = [one for one in friends if one.key in healed and after.creatures[one.key] != one]
    helped.sort(key=lambda one: -healable_points(party.rules, one, magic=aid.magic))
    stock = find_stock(party, aid.supply)
    return keys_of(helped[: stock.left] if stock else helped)


def _give(aid: Aid, names: Sequence[str], party: Party, dice: Dice) -> Outcome:
    if not aid.amount:
        return use(party, dice, aid.command, names) if names else Outcome(party)
    outcome = Outcome(party)
    for name in names:  # each potion is rolled by itself
        outcome = heal(outcome.party, dice, name, aid.amount, potion=True)
    return outcome
