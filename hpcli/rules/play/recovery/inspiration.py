"""The speech and the slap, which share two daily limits: to inspire, and to be inspired."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from hpcli.rules.dice.amounts import Amount, die, table_roll
from hpcli.rules.errors import BadInput, Hint, Message, Refused
from hpcli.rules.model.clock import TURNS_A_MINUTE
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import able_friends, is_dying
from hpcli.rules.names.targets import Names, find, find_one
from hpcli.rules.play.events import Source, coming_from
from hpcli.rules.play.resources.time import pass_time
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import Location, signed

from .eligibility import helper, participants, pass_over, spend_use
from .healing import missing, restore

Verdict = Literal["failed", "passed", "superb"]

SPEECH_MINUTES = 1
_INSPIRED = Message("has been inspired today, by a speech or a slap", Hint("next_day"))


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
    """An inspiring speech: each listener regains their Hit Dice."""
    scene.require_enabled(scene.rules.speech.enabled, "speech")
    if scene.fight and not now:
        raise Refused("A speech takes six rounds.", Hint("speak_now"))
    at_table = {}
    for name, total in (rolls or {}).items():
        roller = find_one(scene.party, name)
        at_table[roller.key] = table_roll(roller.hit_dice, total).total
    speaker = _inspirer(scene, by, max)
    deafness = partial(_deafness, scene, speaker)
    heard = (creature for creature in find(scene.party, names or "party") if not deafness(creature))
    listeners = [
        creature
        for creature in heard
        if creature.nature.recovers and missing(scene.rules, creature)
    ]
    verdict = _check(scene, speaker, cha_roll) if listeners else None
    for creature in participants(scene, names, deafness):
        if not missing(scene.rules, creature):
            pass_over(scene, creature, "has no HP to regain")
    if not listeners:
        scene.tell("note", speaker, f"A speech would heal nobody, so {speaker.name} saves it.")
        return

    bonus = scene.rules.speech.bonus if verdict == "superb" else 0
    spend_use(scene, speaker, "inspire")
    for listener in listeners:
        dice = listener.hit_dice
        if verdict == "failed":
            points, source = dice.least, Source(f" (the least of {dice})")
        else:
            roll = scene.roll(dice, at_table.get(listener.key))
            points, source = (
                roll.points + bonus,
                Source(f" ({roll}{f', plus {bonus}' if bonus else ''})", roll),
            )
        restore(scene, spend_use(scene, listener, "inspired"), points, source=source)
    if (
        not scene.fight or scene.fight.round <= TURNS_A_MINUTE
    ):  # else the fight has counted its rounds
        pass_time(scene, SPEECH_MINUTES)


def _deafness(scene: Scene, speaker: Creature, creature: Creature) -> Message | None:
    """Why the speech would not reach a creature."""
    settings = scene.rules.speech
    if creature.key == speaker.key and not settings.speaker_heals:
        return Message(
            "is the speaker, and only listeners heal", Hint("name_speaker", creature.key)
        )
    if creature.times_used("inspired"):
        return _INSPIRED
    if is_dying(scene.rules, creature) and not settings.reaches_dying:
        return Message("is dying and cannot hear, since speech.reaches_dying is false")
    return None


def _check(scene: Scene, speaker: Creature, cha_roll: int | None) -> Verdict:
    settings = scene.rules.speech
    if settings.check == "under":
        roll = scene.roll(die(20), cha_roll)
        superb, passed = roll.total == 1, roll.total <= speaker.cha
        shown = f"{roll}, against cha {speaker.cha}"
    else:
        # A player's result may hold bonuses that hp knows nothing of, so any number stands.
        roll = scene.roll(
            die(20, speaker.cha) if cha_roll is None else Amount(bonus=signed(cha_roll, Location()))
        )
        superb, passed = roll.total >= settings.superb, roll.total >= settings.dc
        shown = f"{roll}, against DC {settings.dc}"
    verdict: Verdict = "superb" if superb else "passed" if passed else "failed"
    quality = {"superb": "a superb", "passed": "an inspiring", "failed": "a poor"}[verdict]
    scene.tell("speech", speaker, f"{speaker.name} gives {quality} speech ({shown}).", roll=roll)
    return verdict


@rule
def slap(scene: Scene, name: str, *, by: Sequence[str] = (), roll: int | None = None) -> None:
    """Slap the dying awake. One friend takes two rounds over it; two friends take one."""
    scene.require_enabled(scene.rules.slap.enabled, "slap")
    target = find_one(scene.party, name)
    friends = [helper(scene, friend) for friend in ([by] if isinstance(by, str) else by)]
    if len(friends) > 2 or len({friend.key for friend in friends}) < len(friends):
        raise BadInput("One friend slaps, or two different ones.", Hint("name_slappers"))
    if not is_dying(scene.rules, target):
        raise Refused(f"{target.name} is not dying, and a slap helps only the dying.")
    if target.slap_pending is not None:
        _join_slap(scene, target, friends)
        return
    if target.times_used("inspired"):
        raise Refused(f"{target.name} {_INSPIRED.cause}.", _INSPIRED.hint)

    first = _inspirer(scene, friends[0].key if friends else None, min)
    rolled = scene.roll(scene.rules.slap.heals, roll)
    spend_use(scene, first, "inspire")
    target = spend_use(scene, target, "inspired")
    target = scene.put(target._replace(slap_pending=rolled.points, slap_by=first.key))
    if len(friends) == 2:
        text = f"{first.name} and {friends[1].name} slap {target.name} ({rolled})."
        scene.tell("slap", target, text, roll=rolled, about=[friend.key for friend in friends])
        land_slap(scene, target)
    else:
        lands = (
            f"It lands when {target.name}'s next turn ends, or at once if another friend joins in."
        )
        text = f"{first.name} starts to slap {target.name} ({rolled}). {lands}"
        scene.tell("slap", target, text, roll=rolled, about=[first.key])


def _join_slap(scene: Scene, target: Creature, friends: list[Creature]) -> None:
    joiner = next((friend for friend in friends if friend.key != target.slap_by), None)
    if joiner is None:
        raise Refused(f"{target.name} is being slapped already.", Hint("join_slap", target.key))
    text = f"{joiner.name} joins in the slap, which was rolled at {target.slap_pending}."
    scene.tell("slap", target, text, about=[joiner.key])
    land_slap(scene, target)


def land_slap(scene: Scene, target: Creature) -> Creature:
    if target.slap_pending is None:
        return target
    slapped = target._replace(slap_pending=None, slap_by=None)
    friend = scene.creatures.get(target.slap_by or "")
    source = (
        coming_from(f"{friend.name}'s slap", about=(friend.key,))
        if friend
        else coming_from("the slap")
    )
    return restore(scene, slapped, target.slap_pending, source=source)


def inspirers(party: Party) -> list[Creature]:
    """Who could still speak or slap today."""
    return [friend for friend in able_friends(party) if not friend.times_used("inspire")]


def _inspirer(scene: Scene, by: str | None, choose: Callable[..., Creature]) -> Creature:
    """The one named, or the one that `choose` picks by `cha`."""
    if by is None:
        if candidates := inspirers(scene.party):
            return choose(candidates, key=lambda friend: friend.cha)
        raise Refused("Nobody is able who has not inspired today.", Hint("next_day"))
    creature = helper(scene, by)
    if creature.times_used("inspire"):
        raise Refused(f"{creature.name} has inspired today.", Hint("name_helper"))
    return creature
