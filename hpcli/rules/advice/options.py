"""What each recovery would do for one character, found by playing it over every fall of the dice."""

from fractions import Fraction
from typing import NamedTuple

from hpcli.rules.dice.exact import outcomes
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import HpError
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead, is_dying, is_standing
from hpcli.rules.play.fight.outlook import turns_left

from .aids import POTION, Aid, aids


class Prospect(NamedTuple):
    least: int
    mean: Fraction
    most: int
    revives: Fraction | None  # None where the character is not dying
    in_time: Fraction


class Option(NamedTuple):
    aid: Aid
    prospect: Prospect | None
    why_not: HpError | None = None


def options(party: Party, patient: Creature, potion: str = POTION) -> list[Option]:
    """Best first: for the dying the likeliest to revive and then the quickest; else the most healing."""
    # The price of magic changes no pool, so its d100 need not multiply the outcomes.
    free = party.rules._replace(magic=party.rules.magic._replace(mutation_percent=0))
    patient = patient._replace(counters=FrozenMap())  # nor need a recharge's d6
    party = party._replace(rules=free, creatures={**party.creatures, patient.key: patient})
    found = [_weigh(party, patient, aid) for aid in aids(party, patient, str(parse_amount(potion)))]
    return sorted(found, key=_rank)


def _rank(option: Option) -> tuple[object, ...]:
    aid, prospect = option.aid, option.prospect
    if prospect is None:
        return (2,)
    cost = aid.minutes, aid.magic, aid.rounds
    if prospect.revives is None:
        return int(not prospect.in_time), -prospect.mean, cost
    return int(not prospect.in_time), -prospect.revives, cost, -prospect.mean


def _weigh(party: Party, patient: Creature, aid: Aid) -> Option:
    rules, key = party.rules, patient.key
    healed: set[int] = set()
    mean = revives = in_time = Fraction(0)
    try:
        for outcome, chance in outcomes(lambda dice: aid.play(party, dice)):
            after = outcome.party.creatures[key]
            points = sum(
                event.amount for event in outcome.events if (event.kind, event.who) == ("heal", key)
            )
            healed.add(points)
            mean += chance * points
            revives += chance * is_standing(rules, after)
            in_time += chance * (not is_dead(rules, after))
    except HpError as refusal:
        return Option(aid, None, refusal)
    if aid.outlasts(turns_left(party, patient)):
        revives = in_time = Fraction(0)
    return Option(
        aid,
        Prospect(
            min(healed), mean, max(healed), revives if is_dying(rules, patient) else None, in_time
        ),
    )
