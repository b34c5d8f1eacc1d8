"""Passing time with no turns played, which is refused while anybody's turns matter."""

from collections.abc import Sequence

from hpcli.rules.errors import Hint, Refused
from hpcli.rules.model.clock import minutes_until_dawn
from hpcli.rules.model.durations import DUNGEON_TURN, parse_duration
from hpcli.rules.model.party import Creature, keys_of
from hpcli.rules.model.states import is_dying, living
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import duration

from .passing import catch_up, danger_to, pass_time, run_clock
from .summary import summed_up
from .timers import first_hit, roll_checks

_MOST_REASONS_SHOWN = 8


@rule
def wait(scene: Scene, length: str | int = DUNGEON_TURN) -> None:
    """Let time pass: so many minutes, or a duration such as "2h" or "1d4 days".

    It is refused in a fight, and while anybody is in danger. It stops when a timer's chance hits,
    or when a condition brings somebody into danger.
    """
    planned = parse_duration(str(length))
    scene.require_no_fight("waiting")
    require_time_to_spare(scene)

    start = scene.clock
    minutes = scene.roll_minutes(planned)
    end = start.after(minutes)
    checks = roll_checks(scene, end, most_hits=1)
    with scene.holding_back() as events:
        run_clock(scene, start.left(first_hit(checks) or end), stops_for_danger=True)

    waited = start.left(scene.clock)
    scene.tell("time", None, f"The party waits {duration(waited)}.", amount=waited)
    scene.retell(summed_up(events))
    catch_up(scene, start, checks)
    if waited < minutes:
        text = f"That cuts the wait short, with {duration(minutes - waited)} of it left."
        scene.tell("reminder", None, text, amount=minutes - waited)


@rule
def new_day(scene: Scene) -> None:
    """Start the next day, which returns daily uses and heals nobody."""
    scene.require_no_fight("the rest of the day")
    minutes = minutes_until_dawn(scene.clock)
    scene.tell("time", None, f"The rest of the day passes: {duration(minutes)}.", amount=minutes)
    spend_time(scene, minutes)


def spend_time(
    scene: Scene, minutes: int, *, tended: Sequence[Creature] = (), command: str = ""
) -> None:
    """Pass the minutes that a command takes, or refuse as `require_time_to_spare` does."""
    if minutes:
        require_time_to_spare(scene, tended=tended, command=command)
        pass_time(scene, minutes)


def require_time_to_spare(
    scene: Scene, *, tended: Sequence[Creature] = (), command: str = ""
) -> None:
    """Refuse if anybody present is harmed each turn, or is dying and is not among the `tended`.

    A recovery asks after it has taken effect, so that what it ends does not count. It gives its
    `command` if that could tend the dying too.
    """
    tended_keys = keys_of(tended)
    reasons = []
    untended = []
    for creature in living(scene.party):
        is_tended = creature.key in tended_keys
        if reason := danger_to(scene.rules, creature, is_tended=is_tended):
            reasons.append(reason)
        if not is_tended and is_dying(scene.rules, creature):
            untended.append(creature.key)
    if not reasons:
        return
    hint = Hint("pass_round")
    if command and untended:
        hint = Hint("tend_too", command, *tended_keys, *untended)
    cause = "Time cannot pass while somebody is in danger."
    raise Refused(cause, hint, more=reasons[:_MOST_REASONS_SHOWN])
