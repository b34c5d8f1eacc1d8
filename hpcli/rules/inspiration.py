"""The speech and the slap, which share two daily limits: to inspire, and to be inspired."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

from hpcli.model import turn_order
from hpcli.model.clock import TURNS_A_MINUTE
from hpcli.model.dice import Amount, die, table_roll
from hpcli.model.errors import BadInput, Hint, Message, Refused
from hpcli.model.kinds import Location, signed
from hpcli.model.names import Names, find, find_one
from hpcli.model.party import Creature, Party, keys_of
from hpcli.model.states import able_friends, is_able, is_dying

from .events import Facts, Source, source_from
from .healing import healable_points, pass_over_if_unhealable, restore
from .recoveries import find_helper, participants, pass_over, spend_daily_use, take_time
from .scene import Scene, rule

_Quality = Literal["a poor", "an inspiring", "a superb"]

SPEECH_MINUTES = 1
_ALREADY_INSPIRED = Message("has been inspired today, by a speech or a slap", Hint("next_day"))


@rule
def speech(
    scene: Scene,
    names: Names = (),
    *,
    by: str | None = None,
    cha_roll: int | None = None,
    rolls: Mapping[str, int] | None = None,
    now: bool = False,
) -> None:
    """Give an inspiring speech, by which each listener regains their Hit Dice."""
    scene.require_enabled(scene.rules.speech.enabled, "speech")
    if scene.fight and not now:
        raise Refused("A speech takes six rounds.", Hint("speak_now"))
    table_rolls = {}
    for name, total in (rolls or {}).items():
        roller = find_one(scene.party, name)
        table_rolls[roller.key] = table_roll(roller.hit_dice, total).total
    best = max(available_inspirers(scene.party), key=lambda friend: friend.cha, default=None)
    speaker = _choose_inspirer(scene, by, default=best)

    listeners = [
        creature
        for creature in find(scene.party, names or "party")
        if creature.nature.recovers and healable_points(scene.rules, creature)
        if not _why_speech_misses(scene, speaker, creature)
    ]
    if not listeners:
        _pass_over_the_rest(scene, speaker, names)
        scene.tell("note", speaker, f"A speech would heal nobody, so {speaker.name} saves it.")
        return

    quality = _roll_speech_check(scene, speaker, cha_roll)
    _pass_over_the_rest(scene, speaker, names)
    spend_daily_use(scene, speaker, "inspire")
    for listener in listeners:
        _heal_listener(scene, listener, quality, table_rolls.get(listener.key))

    # A fight that is past its first minute has counted the speech's rounds already.
    if not scene.fight or scene.fight.round <= TURNS_A_MINUTE:
        take_time(scene, "The speech", SPEECH_MINUTES, tended=listeners)


def _pass_over_the_rest(scene: Scene, speaker: Creature, names: Names) -> None:
    """Tell whom the speech does not heal, and why. Refuse if it misses somebody who was named."""
    for creature in participants(scene, names, partial(_why_speech_misses, scene, speaker)):
        is_unhealable = pass_over_if_unhealable(scene, creature)
        if not is_unhealable and not healable_points(scene.rules, creature):
            pass_over(scene, creature, "has no HP to regain")


def _why_speech_misses(scene: Scene, speaker: Creature, creature: Creature) -> Message | None:
    settings = scene.rules.speech
    if creature.key == speaker.key and not settings.speaker_heals:
        return Message("is the speaker, and only listeners heal", Hint("name_speaker", speaker.key))
    if creature.times_used("inspired"):
        return _ALREADY_INSPIRED
    if is_dying(scene.rules, creature) and not settings.reaches_dying:
        return Message("is dying and cannot hear, since speech.reaches_dying is false")
    return None


def _roll_speech_check(scene: Scene, speaker: Creature, cha_roll: int | None) -> _Quality:
    settings = scene.rules.speech
    if settings.check == "under":
        roll = scene.roll(die(20), cha_roll)
        is_superb = roll.total == 1
        has_passed = roll.total <= speaker.cha
        target = f"cha {speaker.cha}"
    else:
        if cha_roll is None:
            check = die(20, speaker.cha)
        else:
            # A player's result may hold bonuses that hp knows nothing of, so any number stands.
            check = Amount(bonus=signed(cha_roll, Location()))
        roll = scene.roll(check)
        is_superb = roll.total >= settings.superb
        has_passed = roll.total >= settings.dc
        target = f"DC {settings.dc}"

    quality: _Quality = "an inspiring" if has_passed else "a poor"
    if is_superb:
        quality = "a superb"
    predicate = f"gives {quality} speech ({roll}, against {target})."
    scene.tell_of("speech", speaker, predicate, roll=roll, detail=quality)
    return quality


def _heal_listener(
    scene: Scene, listener: Creature, quality: _Quality, at_table: int | None
) -> None:
    """Heal by Hit Dice: their least after a poor speech, and with a bonus after a superb one."""
    if quality == "a poor":
        points = listener.hit_dice.least
        source = Source(f" (the least of {listener.hit_dice})")
    else:
        roll = scene.roll(listener.hit_dice, at_table)
        bonus = scene.rules.speech.bonus if quality == "a superb" else 0
        points = roll.points + bonus
        source = Source(f" ({roll}, plus {bonus})" if bonus else f" ({roll})", Facts(roll=roll))
    listener = spend_daily_use(scene, listener, "inspired")
    restore(scene, listener, points, source=source)


@rule
def slap(scene: Scene, name: str, *, by: Sequence[str] = (), roll: int | None = None) -> None:
    """Slap the dying awake. One friend takes two rounds over it; two friends take one."""
    scene.require_enabled(scene.rules.slap.enabled, "slap")
    target = find_one(scene.party, name)
    friends = [find_helper(scene, friend) for friend in ([by] if isinstance(by, str) else by)]
    if len(friends) > 2 or len(set(keys_of(friends))) < len(friends):
        raise BadInput("A slap takes one friend, or two different friends.", Hint("name_slappers"))
    if not is_dying(scene.rules, target):
        raise Refused(f"{target.name} is not dying, and a slap helps only the dying.")
    if pass_over_if_unhealable(scene, target):
        return
    if target.slap_pending is None:
        _start_slap(scene, target, friends, roll)
    else:
        _join_slap(scene, target, friends)


def _start_slap(
    scene: Scene, target: Creature, friends: list[Creature], at_table: int | None
) -> None:
    """Roll a new slap. It lands at once if two friends give it, and is otherwise left pending."""
    if target.times_used("inspired"):
        raise Refused(f"{target.name} {_ALREADY_INSPIRED.cause}.", _ALREADY_INSPIRED.hint)
    first_named = friends[0].key if friends else None
    slapper = _choose_inspirer(scene, first_named, default=usual_slapper(scene.party, target))
    roll = scene.roll(scene.rules.slap.heals, at_table)

    spend_daily_use(scene, slapper, "inspire")
    target = spend_daily_use(scene, target, "inspired")
    target = target._replace(slap_pending=roll.points, slap_by=slapper.key)
    if scene.fight and slapper.key in turn_order.waiting(scene.creatures, scene.fight):
        target = target._replace(slap_round=scene.fight.round)
    target = scene.put(target)
    if len(friends) == 2:
        text = f"{slapper.name} and {friends[1].name} slap {target.name} ({roll})."
        scene.tell("slap", target, text, roll=roll, about=keys_of(friends))
        land_slap(scene, target)
    else:
        when = f"{target.name}'s next turn ends"
        if scene.fight:
            when = f"{slapper.name}'s turn starts in round {scene.fight.round + 1}"
        text = (
            f"{slapper.name} starts to slap {target.name} ({roll}). "
            f"It lands when {when}, or at once if another friend joins in."
        )
        hint = None if scene.fight else Hint("pass_round")
        scene.tell("slap", target, text, roll=roll, about=[slapper.key], hint=hint)


def _join_slap(scene: Scene, target: Creature, friends: list[Creature]) -> None:
    """Land a pending slap at once, with the help of a friend other than the one who started it."""
    joiners = [friend for friend in friends if friend.key != target.slap_by]
    if not joiners:
        hint = Hint("join_slap", target.key) if scene.fight else Hint("join_or_wait", target.key)
        raise Refused(f"{target.name} is being slapped already.", hint)
    text = f"{joiners[0].name} joins in the slap, which was rolled at {target.slap_pending}."
    scene.tell("slap", target, text, about=[joiners[0].key])
    land_slap(scene, target)


def land_slap(scene: Scene, target: Creature) -> Creature:
    """Heal the target by its pending slap, if it has one, and return it."""
    if target.slap_pending is None:
        return target
    if slapper := scene.creatures.get(target.slap_by or ""):
        source = source_from(f"{slapper.name}'s slap", about=(slapper.key,))
    else:
        source = source_from("the slap")
    return restore(scene, target.without_slap(), target.slap_pending, source=source)


def land_slaps_by(scene: Scene, key: str) -> None:
    """In a fight, land each slap that this creature began in an earlier round."""
    for target in scene.awaiting(key):
        if scene.fight and target.slap_by == key and target.slap_round != scene.fight.round:
            land_slap(scene, target)


def waits_for_slapper(party: Party, target: Creature) -> bool:
    """Return whether a slap lands in its giver's turn, and not as the target's own turn ends."""
    slapper = party.creatures.get(target.slap_by or "")
    return bool(party.fight and slapper and is_able(party.rules, slapper))


def available_inspirers(party: Party) -> list[Creature]:
    """Return the friends who could still give a speech or a slap today."""
    return [friend for friend in able_friends(party) if not friend.times_used("inspire")]


def usual_slapper(party: Party, target: Creature) -> Creature | None:
    """Return whoever is up, if they can slap, and else the friend whose speech is missed least."""
    up = turn_order.acting_keys(party.creatures, party.fight)
    friends = [friend for friend in available_inspirers(party) if friend.key != target.key]
    return min(friends, key=lambda friend: (friend.key not in up, friend.cha), default=None)


def _choose_inspirer(scene: Scene, name: str | None, *, default: Creature | None) -> Creature:
    inspirer = default if name is None else find_helper(scene, name)
    spent = "has already given a speech or a slap today"
    if inspirer is None:
        raise Refused(f"Everybody who could help {spent}.", Hint("next_day"))
    if inspirer.times_used("inspire"):
        raise Refused(f"{inspirer.name} {spent}.", Hint("name_helper"))
    return inspirer
