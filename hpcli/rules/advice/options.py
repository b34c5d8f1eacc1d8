"""What each aid would do for one character, found by playing it for every roll of the dice."""

from fractions import Fraction
from typing import NamedTuple

from hpcli.rules.dice.exact import outcomes
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import HpError, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead, is_dying, is_standing
from hpcli.rules.play.harm.healing import why_only_magic_heals
from hpcli.rules.play.recovery.recoveries import why_disabled
from hpcli.rules.play.resources.supplies import find_stock
from hpcli.rules.play.scene import Outcome

from .aids import POTION, Aid, aids

# The groups that options are sorted into, best first.
_IN_TIME = 0
_NOT_AT_HAND = 1
_TOO_LATE = 2
_REFUSED = 3


class Prospect(NamedTuple):
    """What an aid would do: the least, mean and most points that it heals, and its chances."""

    least: int
    mean: Fraction
    most: int
    revives: Fraction | None  # the chance to be standing afterwards; None if not dying now
    in_time: Fraction  # the chance that it is finished, with the patient alive


class Option(NamedTuple):
    """An aid with what it would do, or else with the error that rules it out."""

    aid: Aid
    prospect: Prospect | None
    why_not: HpError | None = None


def options(party: Party, patient: Creature, potion: str = POTION) -> list[Option]:
    """Return an option for each aid, with the best first."""
    # No roll for a mutation, a recharge or a timer changes a pool. Leaving them out keeps them
    # from multiplying the outcomes.
    magic = party.rules.magic._replace(mutation_percent=0)
    patient = patient._replace(counters=FrozenMap())
    party = party._replace(
        rules=party.rules._replace(magic=magic),
        timers=FrozenMap(),
        creatures={**party.creatures, patient.key: patient},
    )
    potion_amount = str(parse_amount(potion))
    unsorted = [_evaluate(party, patient, aid) for aid in aids(party, patient, potion_amount)]
    return sorted(unsorted, key=lambda option: _rank(party, option))


def is_supposed(party: Party, aid: Aid) -> bool:
    """Return whether an aid is a potion that the party's supplies do not list."""
    return bool(aid.amount) and find_stock(party, aid.supply) is None


def _rank(party: Party, option: Option) -> tuple[object, ...]:
    """Return the key that sorts the best option first.

    For the dying, that is the likeliest to revive them and then the quickest. For anybody else,
    it is the one that heals most. A potion that is only supposed follows all else that is in time.
    """
    aid, prospect, _ = option
    if prospect is None:
        return (_REFUSED,)
    if not prospect.in_time:
        group = _TOO_LATE
    elif is_supposed(party, aid):
        group = _NOT_AT_HAND
    else:
        group = _IN_TIME
    cost = (aid.minutes, aid.magic, aid.rounds)
    if prospect.revives is None:
        return group, -prospect.mean, cost
    return group, -prospect.revives, cost, -prospect.mean


def _evaluate(party: Party, patient: Creature, aid: Aid) -> Option:
    """Play an aid for every roll of the dice, and return what it would do or why it is refused."""
    possible_points: set[int] = set()
    mean = revives = in_time = Fraction(0)
    try:
        for outcome, chance in outcomes(lambda dice: aid.play(party, dice)):
            points = _points_healed(outcome, patient.key)
            possible_points.add(points)
            mean += chance * points
            treated = outcome.party.creatures[patient.key]
            if is_standing(party.rules, treated):
                revives += chance
            was_lost = aid.rounds > 1 and not points
            if not is_dead(party.rules, treated) and not was_lost:
                in_time += chance
    except HpError as error:
        return Option(aid=aid, prospect=None, why_not=error)
    if not mean and (hindrance := _hindrance(party, patient, aid)):
        return Option(aid=aid, prospect=None, why_not=Refused(f"{patient.name} {hindrance}."))
    prospect = Prospect(
        least=min(possible_points),
        mean=mean,
        most=max(possible_points),
        revives=revives if is_dying(party.rules, patient) else None,
        in_time=in_time,
    )
    return Option(aid=aid, prospect=prospect)


def _hindrance(party: Party, patient: Creature, aid: Aid) -> str | None:
    """Return how a condition keeps an aid from helping, in words that follow a name, or None."""
    if not aid.magic and (reason := why_only_magic_heals(party.rules, patient)):
        return reason
    if recovery := party.rules.all_recoveries.get(aid.command):
        return why_disabled(party, recovery, patient)
    return None


def _points_healed(outcome: Outcome, key: str) -> int:
    """Return the points of healing that one creature received."""
    points = 0
    for event in outcome.events:
        if event.kind == "heal" and event.who == key:
            points += event.amount
    return points
