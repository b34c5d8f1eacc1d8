"""A character's card, which tells a player how they are and what can save them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hpcli.advice.aids import Aid, first_aid
from hpcli.advice.odds import is_supposed
from hpcli.display import labels
from hpcli.model.condition_terms import plain_meaning
from hpcli.model.dice import Amount
from hpcli.model.party import Condition, Creature, Party
from hpcli.model.settings import Recovery, Rules
from hpcli.model.states import able_friends, in_force, is_dead, is_dying, is_failing, life_points
from hpcli.model.words import as_sentence, capital, duration, listing
from hpcli.rules.events import describe_condition
from hpcli.rules.recoveries import healing_dice
from hpcli.rules.resources import find_stock

from . import glossary

_MOST_LIFELINES = 3
_MOST_NAMED = 3


class Gauge(NamedTuple):
    """A number and its maximum, such as Hit Points or a counter."""

    label: str
    now: int
    most: int
    meaning: str = ""

    @property
    def percent(self) -> int:
        """How full its bar is. Only an empty gauge has an empty bar."""
        return max(100 * self.now // self.most, 1) if self.now > 0 else 0


class Term(NamedTuple):
    """Something that a tap explains."""

    name: str
    text: str
    meaning: str


class Card(NamedTuple):
    """One hero, ally or summon. The dead have only a name and a state."""

    key: str
    name: str
    state: str
    pools: Sequence[tuple[str, Gauge]] = ()  # each with its short name
    death_points: Gauge | None = None
    time_to_live: str = ""  # such as "3 rounds"
    lifelines: Sequence[str] = ()
    conditions: Sequence[Term] = ()
    flags: Sequence[str] = ()  # such as "Shield 4" or "Away"
    counters: Sequence[Gauge] = ()
    left_today: Sequence[Term] = ()


def card_of(party: Party, friend: Creature) -> Card:
    rules = party.rules
    card = Card(friend.key, friend.name, labels.state_word(rules, friend))
    if is_dead(rules, friend):
        return card
    card = card._replace(
        pools=list(_pools(rules, friend)),
        death_points=_death_points(rules, friend),
        time_to_live=labels.time_to_live(party, friend),
        conditions=[_condition(party, condition) for condition in friend.conditions],
        flags=[capital(flag) for flag in labels.flags(party, friend)],
        counters=[Gauge(capital(name), one.now, one.max) for name, one in friend.counters.items()],
    )
    if is_dying(rules, friend):
        lifelines = [_lifeline(party, aid) for aid in first_aid(party, friend, _MOST_LIFELINES)]
        return card._replace(lifelines=lifelines or [glossary.NO_LIFELINE])
    return card._replace(left_today=list(_left_today(party, friend)))


def _pools(rules: Rules, friend: Creature) -> Iterator[tuple[str, Gauge]]:
    at_no_hp = "you are dying" if friend.nature.can_be_dying else "you are dead"
    if rules.dying_at == "lp" and life_points(rules, friend) is not None:
        at_no_hp = "it goes on to your Life Points"
    deadly_lp = -(friend.max_lp or 0) if rules.death.at_lp == "minus-max" else rules.death.at_lp
    death = "" if deadly_lp == "never" else f" At {deadly_lp} you die."
    for pool, now, most in labels.pools(rules, friend):
        label, meaning = glossary.POOLS[pool]
        yield pool, Gauge(label, now, most, meaning.format(at_no_hp=at_no_hp, death=death))


def _death_points(rules: Rules, friend: Creature) -> Gauge | None:
    """Return somebody's Death Points, or None if they have none and are not about to gain any."""
    is_in_danger = friend.death_points or is_failing(rules, friend)
    if is_in_danger and rules.death.points and friend.nature.can_be_dying:
        meaning = glossary.DEATH_POINTS.format(death=rules.death)
        return Gauge("Death Points", friend.death_points, rules.death.points, meaning)
    return None


def _condition(party: Party, condition: Condition) -> Term:
    terms = in_force(party.rules, condition)
    meaning = terms.means or plain_meaning(condition.name) or glossary.UNKNOWN_CONDITION
    words = dict.fromkeys(re.findall(r"\w+", meaning))
    sentences = [as_sentence(meaning)]
    sentences += [glossary.SHORT_FORMS[word] for word in words if word in glossary.SHORT_FORMS]
    return Term(condition.name, describe_condition(party, condition), " ".join(sentences))


def _left_today(party: Party, friend: Creature) -> Iterator[Term]:
    """Yield each daily use that is left, unless its supply has run out."""
    if not friend.nature.recovers:
        return
    for use, times in labels.uses_left(party.rules, friend).items():
        text = capital(f"{use} ({times})" if times > 1 else use)
        recovery = party.rules.all_recoveries.get(use)
        if recovery is None:
            yield Term(use, text, glossary.DAILY_USES[use])
            continue
        supply = find_stock(party, recovery.uses)
        if supply is None or supply.left:
            meaning = f"The {use} heals {_healing(recovery, friend)}."
            if recovery.minutes:
                meaning += f" It takes {duration(recovery.minutes)}, outside a fight."
            yield Term(use, text, meaning)


def _healing(recovery: Recovery, patient: Creature) -> Amount | str:
    return healing_dice(recovery, patient) or "all your Hit Points"


def _lifeline(party: Party, aid: Aid) -> str:
    """Return who can do what for the dying, as in "Avery or Wren can pour you a drink (1d6)."."""
    patient = party.creatures[aid.patient]
    heals: Amount | str = party.rules.slap.heals if aid.command == "slap" else patient.hit_dice
    if recovery := party.rules.all_recoveries.get(aid.name):
        heals = _healing(recovery, patient)
    givers = listing((giver.name for giver in aid.givers), "or")
    if len(aid.givers) == len(able_friends(party)) > _MOST_NAMED:
        givers = "Any friend on their feet"

    kind = aid.name
    if aid.house_rule:
        kind = "given" if aid.givers else "taken"
    elif is_supposed(party, aid):
        kind = "magic"
    elif aid.command == "slap" and patient.slap_pending is not None:
        kind = "join"
    wording = glossary.LIFELINES[kind]
    return wording.format(givers=givers, name=aid.name, heals=heals, time=duration(aid.minutes))
