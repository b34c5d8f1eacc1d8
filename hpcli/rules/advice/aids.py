"""Every way to help one character, with the rule that it would play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hpcli.rules.dice.amounts import Dice, HighDice
from hpcli.rules.errors import HpError, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import able_friends, is_standing
from hpcli.rules.play.fight.outlook import detach_from_others
from hpcli.rules.play.fight.turns import end_turn
from hpcli.rules.play.harm.healing import heal
from hpcli.rules.play.recovery.inspiration import (
    SPEECH_MINUTES,
    available_inspirers,
    slap,
    speech,
    usual_slapper,
)
from hpcli.rules.play.recovery.recoveries import needs_a_friend, use
from hpcli.rules.play.recovery.rests import breath, recoup, rest
from hpcli.rules.play.scene import Outcome

POTION = "1d8"  # the rules name no potion, so advice has to assume one

Play = Callable[[Party, Dice], Outcome]


_MOST_FIRST_AIDS = 2


class Aid(NamedTuple):
    """One way to help one character."""

    name: str
    command: str  # the name of its command and its settings: `slap` for `slap-by-two`
    patient: str  # the key of the character
    play: Play
    minutes: int = 0
    rounds: int = 1
    givers: tuple[Creature, ...] = ()  # everybody who could give it
    by: tuple[str, ...] = ()  # the keys of those who give it in `play`
    amount: str = ""  # what a potion heals
    magic: bool = False
    house_rule: bool = False  # it is one of the table's own recoveries
    supply: str | None = None  # the supply that it uses up

    def is_enabled(self, rules: Rules) -> bool:
        """Return whether the rules allow it. The rest and the potion cannot be switched off."""
        if recovery := rules.all_recoveries.get(self.command):
            return recovery.enabled
        settings = getattr(rules, self.command)
        return bool(getattr(settings, "enabled", True))


def first_aid(party: Party, patient: Creature) -> list[Aid]:
    """Return the quickest aids that could get a dying character up, with magic as a last resort.

    There are at most two of them, and only one for each command.
    """
    by_command: dict[str, Aid] = {}
    for aid in sorted(aids(party, patient), key=lambda aid: (aid.magic, aid.minutes)):
        try:
            outcome = aid.play(party, HighDice())
        except HpError:
            continue
        treated = outcome.party.creatures[patient.key]
        # An aid with an amount is a potion, and a large enough potion always works.
        if aid.amount or is_standing(party.rules, treated):
            by_command.setdefault(aid.command, aid)
        if len(by_command) == _MOST_FIRST_AIDS:
            break
    return list(by_command.values())


def aids(party: Party, patient: Creature, potion: str = POTION) -> Iterator[Aid]:
    """Yield every way to help the patient, including those that the rules would refuse now."""
    friends = tuple(able_friends(party, patient))
    # The friends who have not yet given a speech or a slap today.
    fresh_friends = tuple(
        friend for friend in available_inspirers(party) if friend.key != patient.key
    )
    yield from _recoveries(party.rules, patient, friends)
    yield _speech(party, patient, fresh_friends)
    yield _slap_by_one(patient, fresh_friends)
    yield _slap_by_two(party, patient, friends)
    yield from _rests(party.rules, patient)
    yield _potion(party.rules, patient, potion)


def _recoveries(rules: Rules, patient: Creature, friends: tuple[Creature, ...]) -> Iterator[Aid]:
    """Yield the meal, the drink and the table's own recoveries."""
    for name, recovery in rules.all_recoveries.items():
        given_by_friend = needs_a_friend(rules, recovery, patient)
        yield Aid(
            name=name,
            command=name,
            patient=patient.key,
            play=_with_arguments(use, name, patient.key),
            minutes=recovery.minutes,
            givers=friends if given_by_friend else (),
            magic=recovery.magic,
            house_rule=name in rules.recoveries,
            supply=recovery.uses,
        )


def _rests(rules: Rules, patient: Creature) -> Iterator[Aid]:
    """Yield Catch your Breath, the Recoup and the rest."""
    rests = (
        ("breath", breath, rules.breath.minutes),
        ("recoup", recoup, rules.recoup.minutes),
        ("rest", rest, rules.rest.hours * 60),
    )
    for name, rest_rule, minutes in rests:
        yield Aid(
            name=name,
            command=name,
            patient=patient.key,
            play=_with_arguments(rest_rule, patient.key),
            minutes=minutes,
        )


def _potion(rules: Rules, patient: Creature, amount: str) -> Aid:
    """Return a potion that heals the amount."""
    return Aid(
        name="potion",
        command="potion",
        patient=patient.key,
        play=lambda party, dice: heal(party, dice, patient.key, amount, potion=True),
        amount=amount,
        magic=True,
        supply=rules.potion.uses,
    )


def _speech(party: Party, patient: Creature, fresh_friends: tuple[Creature, ...]) -> Aid:
    """Return a speech by the possible speaker with the highest `cha`."""
    speakers = fresh_friends
    if party.rules.speech.speaker_heals:  # then the patient may be the speaker
        speakers = tuple(available_inspirers(party))
    speaker = None
    if speakers:
        speaker = max(speakers, key=lambda friend: friend.cha).key
    return Aid(
        name="speech",
        command="speech",
        patient=patient.key,
        play=lambda party, dice: speech(party, dice, patient.key, by=speaker),
        minutes=SPEECH_MINUTES,
        givers=speakers,
        by=(speaker,) if speaker else (),
    )


def _slap_by_one(patient: Creature, fresh_friends: tuple[Creature, ...]) -> Aid:
    """Return a slap by one friend, with the turns that pass until it lands or is lost."""

    def play(party: Party, dice: Dice) -> Outcome:
        party, events = slap(party, dice, patient.key)
        party = _only_the_slap(party, party.creatures[patient.key])
        while party.creatures[patient.key].slap_pending is not None:
            party, later_events = end_turn(party, dice)
            events += later_events
        return Outcome(party, events)

    return Aid(
        name="slap",
        command="slap",
        patient=patient.key,
        play=play,
        rounds=2,
        givers=fresh_friends,
    )


def _only_the_slap(party: Party, patient: Creature) -> Party:
    """Return the party without the others' turns, whose dice would multiply the outcomes.

    The order of a fight is taken to stay as it is.
    """
    fight = party.fight
    if fight is None:
        return party._replace(creatures={patient.key: detach_from_others(party, patient)})
    involved = [
        one for one in party.creatures.values() if one.key in (patient.key, patient.slap_by)
    ]
    timekeepers = {fight.turn}
    for creature in involved:
        timekeepers.update(key for condition in creature.conditions for key in condition.awaited)
    creatures = {key: party.creatures[key]._replace(conditions=()) for key in timekeepers}
    creatures |= {creature.key: creature for creature in involved}
    creatures = {key: one._replace(counters=FrozenMap()) for key, one in creatures.items()}
    fight = order.keeping_only(fight, creatures)._replace(reroll=None)
    return party._replace(creatures=creatures, fight=fight, timers=FrozenMap())


def _slap_by_two(party: Party, patient: Creature, friends: tuple[Creature, ...]) -> Aid:
    """Return a slap by two friends at once, or by one who joins a slap that is under way."""
    under_way = patient.slap_pending is not None
    slappers = []
    if not under_way and (first := usual_slapper(party)):
        slappers.append(first.key)
    busy = {*slappers, patient.slap_by}
    could_join = tuple(friend for friend in friends if friend.key not in busy)
    if could_join:
        slappers.append(could_join[0].key)

    def play(party: Party, dice: Dice) -> Outcome:
        if not under_way:
            slap(party, HighDice(), patient.key)  # whatever forbids one friend forbids two
        if not could_join:
            raise Refused("No second friend can join in.")
        return slap(party, dice, patient.key, by=slappers)

    return Aid(
        name="slap-by-two",
        command="slap",
        patient=patient.key,
        play=play,
        givers=could_join if under_way else friends,
        by=tuple(slappers),
    )


def _with_arguments(play: Callable[..., Outcome], *arguments: str) -> Play:
    """Return a rule with its arguments filled in, so that it needs only the party and the dice."""
    return lambda party, dice: play(party, dice, *arguments)
