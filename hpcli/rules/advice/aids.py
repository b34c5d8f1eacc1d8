"""Every way to help one character, as a command to type and the rule that it would play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hpcli.rules.dice.amounts import Dice, HighDice
from hpcli.rules.errors import HpError, Refused
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import able_friends, is_able, is_dying
from hpcli.rules.play.healing import heal
from hpcli.rules.play.inspiration import SPEECH_MINUTES, inspirers, slap, speech
from hpcli.rules.play.recoveries import use
from hpcli.rules.play.rests import breath, recoup, rest
from hpcli.rules.play.scene import Outcome, rule
from hpcli.rules.play.targets import typed
from hpcli.rules.play.turns import take_turn

POTION = "1d8"  # the rules name no potion, so advice has to assume one


class Aid(NamedTuple):
    name: str
    command: str
    play: Callable[[Party, Dice], Outcome]
    minutes: int = 0
    rounds: int = 1
    givers: tuple[Creature, ...] = ()
    magic: bool = False


def aids(party: Party, patient: Creature, potion: str = POTION) -> Iterator[Aid]:
    rules, key, who = party.rules, patient.key, typed(patient.key)
    friends = tuple(able_friends(party, patient))
    for name, terms in rules.all_recoveries.items():
        command = f"hp use {typed(name)} {who}" if name in rules.recoveries else f"hp {name} {who}"
        givers = friends if terms.friend and is_dying(rules, patient) else ()
        yield Aid(name, command, _using(name, key), terms.minutes, givers=givers, magic=terms.magic)
    yield from _inspirations(party, patient, friends)
    yield Aid("breath", f"hp breath {who}", lambda p, dice: breath(p, dice, key), rules.breath.minutes)
    yield Aid("recoup", f"hp recoup {who}", lambda p, dice: recoup(p, dice, key), rules.recoup.minutes)
    yield Aid("rest", f"hp rest {who}", lambda p, dice: rest(p, dice, key), rules.rest.hours * 60)
    command = f"hp potion {who} {potion}"
    yield Aid("potion", command, lambda p, dice: heal(p, dice, key, potion, magic=True), magic=True)


def _using(name: str, key: str) -> Callable[[Party, Dice], Outcome]:
    return lambda party, dice: use(party, dice, name, key)


def _inspirations(party: Party, patient: Creature, friends: tuple[Creature, ...]) -> Iterator[Aid]:
    key, who = patient.key, typed(patient.key)
    fresh = tuple(friend for friend in inspirers(party) if friend.key != key)

    speakers = tuple(inspirers(party)) if party.rules.speech.speaker_heals else fresh
    speaker = max(speakers, key=lambda friend: friend.cha).key if speakers else None
    command = f"hp speech {who}" + (f" --by {typed(speaker)}" if speaker else "")
    yield Aid("speech", command, lambda p, d: speech(p, d, key, by=speaker), SPEECH_MINUTES, givers=speakers)

    def slap_alone(party: Party, dice: Dice) -> Outcome:
        begun = slap(party, dice, key)
        return rule(take_turn)(begun.party, dice, key)

    yield Aid("slap", f"hp slap {who}", slap_alone, rounds=2, givers=fresh)

    pending = patient.slap_pending is not None
    first = [] if pending or not fresh else [min(fresh, key=lambda friend: friend.cha).key]
    seconds = tuple(friend for friend in friends if friend.key not in (*first, patient.slap_by))
    pair = first + [friend.key for friend in seconds[:1]]

    def slap_together(party: Party, dice: Dice) -> Outcome:
        if not pending:
            slap(party, HighDice(), key)  # whatever forbids one friend forbids two
        if not seconds:
            raise Refused("There is no second friend who is able to join in.")
        return slap(party, dice, key, by=pair)

    command = f"hp slap {who}" + "".join(f" --by {typed(friend)}" for friend in pair)
    yield Aid("slap-by-two", command, slap_together, givers=seconds if pending else friends)


def first_aid(party: Party, patient: Creature, most: int = 2) -> list[str]:
    """The quickest commands that could get a dying character back up. Magic is the last resort."""
    commands: dict[str, str] = {}
    for aid in sorted(aids(party, patient), key=lambda aid: (aid.magic, aid.minutes)):
        try:
            after = aid.play(party, HighDice()).party
        except HpError:
            continue
        if aid.name == "potion":
            commands["potion"] = f"hp potion {typed(patient.key)} AMOUNT"
        elif is_able(party.rules, after.creatures[patient.key]):
            commands.setdefault(aid.name.removesuffix("-by-two"), aid.command)
        if len(commands) == most:
            break
    return list(commands.values())
