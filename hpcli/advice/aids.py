"""Every way to help one character, with the rule that it would play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hpcli.model import turn_order
from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Dice, HighDice
from hpcli.model.errors import HpError, Refused
from hpcli.model.party import Creature, Party
from hpcli.model.settings import Rules
from hpcli.model.states import able_friends, is_standing
from hpcli.rules.healing import heal
from hpcli.rules.inspiration import SPEECH_MINUTES, available_inspirers, slap, speech, usual_slapper
from hpcli.rules.recoveries import needs_a_friend, use
from hpcli.rules.rests import breath, recoup, rest
from hpcli.rules.scene import Outcome
from hpcli.rules.turns import detach_from_others, end_turn

POTION = "1d8"  # the rules name no potion, so advice has to assume one

Play = Callable[[Party, Dice], Outcome]


class Aid(NamedTuple):
    """One way to help one character."""

    command: str  # the name of its command and its settings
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
    suffix: str = ""  # tells it from another aid with the same command

    @property
    def name(self) -> str:
        return self.command + self.suffix

    def is_enabled(self, rules: Rules) -> bool:
        """Return whether the rules allow it. The rest and the potion cannot be switched off."""
        if recovery := rules.all_recoveries.get(self.command):
            return recovery.enabled
        return getattr(getattr(rules, self.command), "enabled", True)


def first_aid(party: Party, patient: Creature, most: int = 2) -> list[Aid]:
    """Return the quickest aids that could get a dying character up, with magic as a last resort.

    There is only one for each command.
    """
    by_command: dict[str, Aid] = {}
    for aid in sorted(aids(party, patient), key=lambda aid: (aid.magic, aid.minutes)):
        try:
            treated = aid.play(party, HighDice()).party.creatures[patient.key]
        except HpError:
            continue
        # An aid with an amount is a potion, and a large enough potion always works.
        if aid.amount or is_standing(party.rules, treated):
            by_command.setdefault(aid.command, aid)
        if len(by_command) == most:
            break
    return list(by_command.values())


def aids(party: Party, patient: Creature, potion: str = POTION) -> Iterator[Aid]:
    """Yield every way to help the patient, including those that the rules would refuse now."""
    rules, key = party.rules, patient.key
    friends = tuple(able_friends(party, patient))
    for name, recovery in rules.all_recoveries.items():  # the meal, the drink and the table's own
        yield Aid(
            name,
            key,
            _with_arguments(use, name, key),
            minutes=recovery.minutes,
            givers=friends if needs_a_friend(rules, recovery, patient) else (),
            magic=recovery.magic,
            house_rule=name in rules.recoveries,
            supply=recovery.uses,
        )

    inspirers = tuple(available_inspirers(party))  # they have given no speech or slap today
    others = tuple(friend for friend in inspirers if friend.key != key)
    yield _speech(key, inspirers if rules.speech.speaker_heals else others)
    yield Aid("slap", key, _with_arguments(_slap_and_wait, key), rounds=2, givers=others)
    yield _slap_by_two(party, patient, friends)
    yield Aid("breath", key, _with_arguments(breath, key), minutes=rules.breath.minutes)
    yield Aid("recoup", key, _with_arguments(recoup, key), minutes=rules.recoup.minutes)
    yield Aid("rest", key, _with_arguments(rest, key), minutes=rules.rest.hours * 60)
    pour = _with_arguments(heal, key, potion, potion=True)
    yield Aid("potion", key, pour, amount=potion, magic=True, supply=rules.potion.uses)


def _speech(key: str, speakers: tuple[Creature, ...]) -> Aid:
    """Return a speech by the possible speaker with the highest `cha`."""
    speaker = max(speakers, key=lambda friend: friend.cha).key if speakers else None
    play = _with_arguments(speech, key, by=speaker)
    by = (speaker,) if speaker else ()
    return Aid("speech", key, play, minutes=SPEECH_MINUTES, givers=speakers, by=by)


def _slap_and_wait(party: Party, dice: Dice, key: str) -> Outcome:
    """Play a slap by one friend, and the turns that pass until it lands or is lost."""
    party, events = slap(party, dice, key)
    party = _only_the_slap(party, party.creatures[key])
    while party.creatures[key].slap_pending is not None:
        party, later_events = end_turn(party, dice)
        events += later_events
    return Outcome(party, events)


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
    fight = turn_order.keeping_only(fight, creatures)._replace(reroll=None)
    return party._replace(creatures=creatures, fight=fight, timers=FrozenMap())


def _slap_by_two(party: Party, patient: Creature, friends: tuple[Creature, ...]) -> Aid:
    """Return a slap by two friends at once, or by one who joins a slap that is under way."""
    under_way = patient.slap_pending is not None
    slappers = []
    if not under_way and (first := usual_slapper(party, patient)):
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

    givers = could_join if under_way else friends
    return Aid("slap", patient.key, play, givers=givers, by=tuple(slappers), suffix="-by-two")


def _with_arguments(rule: Callable[..., Outcome], *arguments: str, **options: object) -> Play:
    return lambda party, dice: rule(party, dice, *arguments, **options)
