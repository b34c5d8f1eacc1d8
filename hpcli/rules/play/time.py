"""The clock. Every rule passes time through `pass_time`."""

from hpcli.rules.model.party import Clock

from .counters import refill
from .scene import Scene

MINUTES_A_DAY = 24 * 60


def pass_time(scene: Scene, minutes: int, *, new_day: bool = False) -> None:
    """With `new_day`, the time runs on until the next day starts."""
    clock = scene.clock
    scene.set_clock(Clock(day=clock.day + 1) if new_day else clock._replace(minutes=clock.minutes + minutes))
    if new_day:
        scene.tell("day", None, f"Day {scene.clock.day} begins, and daily uses return.")
        for creature in list(scene.creatures.values()):
            refill(scene, scene.put(creature._replace(used_today=())), ("day",))
