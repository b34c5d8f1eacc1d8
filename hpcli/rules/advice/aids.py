"""Every way to help one character, with the rule that it would play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hpcli.rules.dice.amounts import Dice, HighDice
from hpcli.rules.errors import HpError, Refused
from hpcli.rules.model.clock import TURNS_A_MINUTE
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import able_friends, is_dying, is_standing
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.play.fight.upkeep import take_turn
from hpcli.rules.play.recovery.healing import heal
from hpcli.rules.play.recovery.inspiration import SPEECH_MINUTES, inspirers, slap, speech
from hpcli.rules.play.recovery.recoveries import use
from hpcli.rules.play.recovery.rests import breath, recoup, rest
from hpcli.rules.play.scene import Outcome, rule

POTION = "1d8"  # the rules name no potion, so advice has to assume one


class Aid(NamedTuple):
    name: str
    patient: str
    play: Callable[[Party, Dice], Outcome]
    minutes: int = 0
    rounds: int = 1
    givers: tuple[Creature, ...] = ()  # who could give it
    by: tuple[str, ...] = ()  # whom `play` names to give it
    amount: str = ""
    magic: bool = False
    house_rule: bool = False
    supply: str | None = None
    steadies: bool = False  # it stops the dying as it starts

    def outlasts(self, turns_to_live: int | None) -> bool:
        return (
            not self.steadies
            and turns_to_live is not None
            and self.minutes * TURNS_A_MINUTE > turns_to_live
        )

    def is_enabled(self, rules: Rules) -> bool:
        setting = rules.all_recoveries.get(self.name) or getattr(
            rules, self.name.removesuffix("-by-two"), None
        )
        return bool(getattr(setting, "enabled", True))


def aids(party: Party, patient: Creature, potion: str = POTION) -> Iterator[Aid]:
    rules, key = party.rules, patient.key
    friends = tuple(able_friends(party, patient))
    for name, terms in rules.all_recoveries.items():
        givers = friends if terms.friend and is_dying(rules, patient) else ()
        aid = Aid(name, key, _using(name, key), terms.minutes, givers=givers, magic=terms.magic)
        yield aid._replace(house_rule=name in rules.recoveries, supply=terms.uses)
    yield from _inspirations(party, patient, friends)
    yield Aid(
        "breath", key, lambda p, dice: breath(p, dice, key), rules.breath.minutes, steadies=True
    )
    yield Aid(
        "recoup", key, lambda p, dice: recoup(p, dice, key), rules.recoup.minutes, steadies=True
    )
    yield Aid("rest", key, lambda p, dice: rest(p, dice, key), rules.rest.hours * 60, steadies=True)
    yield Aid(
        "potion",
        key,
        lambda p, dice: heal(p, dice, key, potion, potion=True),
        amount=potion,
        magic=True,
        supply=rules.potion.uses,
    )


def _using(name: str, key: str) -> Callable[[Party, Dice], Outcome]:
    return lambda party, dice: use(party, dice, name, key)


def _inspirations(party: Party, patient: Creature, friends: tuple[Creature, ...]) -> Iterator[Aid]:
    key = patient.key
    fresh = tuple(friend for friend in inspirers(party) if friend.key != key)

    speakers = tuple(inspirers(party)) if party.rules.speech.speaker_heals else fresh
    speaker = max(speakers, key=lambda friend: friend.cha).key if speakers else None
    by = (speaker,) if speaker else ()
    yield Aid(
        "speech",
        key,
        lambda p, d: speech(p, d, key, by=speaker),
        SPEECH_MINUTES,
        givers=speakers,
        by=by,
    )

    def slap_alone(party: Party, dice: Dice) -> Outcome:
        begun = slap(party, dice, key)
        return rule(take_turn)(begun.party, dice, key)

    yield Aid("slap", key, slap_alone, rounds=2, givers=fresh)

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

    yield Aid(
        "slap-by-two", key, slap_together, givers=seconds if pending else friends, by=tuple(pair)
    )


def first_aid(party: Party, patient: Creature, most: int = 2) -> list[Aid]:
    """The quickest ways that could get a dying character back up. Magic is the last resort."""
    found: dict[str, Aid] = {}
    left = turns_left(party, patient)
    timely = (aid for aid in aids(party, patient) if not aid.outlasts(left))
    for aid in sorted(timely, key=lambda aid: (aid.magic, aid.minutes)):
        try:
            after = aid.play(party, HighDice()).party
        except HpError:
            continue
        if aid.amount or is_standing(
            party.rules, after.creatures[patient.key]
        ):  # a large enough potion will do
            found.setdefault(aid.name.removesuffix("-by-two"), aid)
        if len(found) == most:
            break
    return list(found.values())
