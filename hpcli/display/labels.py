"""The words and colours that the table and the sheet share."""

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import State, is_dying, life_points, state
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.play.harm.conditions import describe
from hpcli.rules.words import count, duration

from .layout import Glyphs

COLOURS: dict[State, str] = {"well": "green", "bloodied": "yellow", "dying": "red", "dead": "dim"}
DAILY_USES = {
    "meal": ("M", "meal"),
    "drink": ("D", "drink"),
    "inspire": ("S", "speak or slap"),
    "inspired": ("I", "be inspired"),
}
_MOST_PIPS = 10


def meaning(use: str) -> str:
    return DAILY_USES[use][1] if use in DAILY_USES else use


def verdict(rules: Rules, creature: Creature) -> tuple[str, str]:
    """How a creature is, in a word and a colour."""
    now, lp = state(rules, creature), life_points(rules, creature)
    if creature.nature.is_marker:
        return "marker", "dim"
    if now == "well" and lp is not None and 2 * lp <= (creature.max_lp or 0):
        return "wounded", "yellow"
    return now.upper() if now == "dying" else now, COLOURS[now]


def death_track(glyphs: Glyphs, party: Party, creature: Creature) -> str:
    """Death Points, and for the dying the turns left to live."""
    limit, left = party.rules.death.points, turns_left(party, creature)
    points, parts = min(creature.death_points, limit), []
    if limit and creature.nature.can_be_dying and (points or is_dying(party.rules, creature)):
        pips = glyphs.pip * points + glyphs.no_pip * (limit - points) if limit <= _MOST_PIPS else ""
        parts.append(pips or f"{points}/{limit} Death Points")
    return " ".join([*parts, count(left, "turn")] if left else parts)


def notes(party: Party, creature: Creature, *, full_counters: bool = True) -> list[str]:
    fight = party.fight
    flags = {
        f"shield {creature.shield}": creature.shield,
        f"slap for {creature.slap_pending} coming": creature.slap_pending is not None,
        "surprised": fight and fight.round == 1 and creature.key in (fight.surprised or ()),
        "delaying": fight and creature.key in (fight.delayed or ()),
        "hidden": creature.hidden,
        creature.role_in_force: creature.role in ("ally", "summon"),
        "away": creature.away,
    }
    return [
        *(describe(party, condition) for condition in creature.conditions),
        *(note for note, holds in flags.items() if holds),
        *(
            f"{name} {counter.now}/{counter.max}"
            for name, counter in creature.counters.items()
            if full_counters or counter.now < counter.max
        ),
    ]


def supplies_line(party: Party) -> str:
    listed = ", ".join(f"{name} {left}" for name, left in party.supplies.items())
    return listed and f"Supplies: {listed}"


def timers_line(party: Party) -> str:
    listed = ", ".join(
        f"{name} {duration(party.clock.left(timer.until))}" for name, timer in party.timers.items()
    )
    return listed and f"Time left: {listed}"
