"""What each column of the party table shows of one creature.

Every cell's function takes the party and the creature last, so that a column can bind the rest.
"""

from collections import Counter

from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Fight, Party
from hpcli.rules.model.states import is_dead, life_points
from hpcli.rules.sheets.short_names import key_meant
from hpcli.rules.words import count

from .labels import danger_notes, hp_colour, status_notes, verdict
from .layout import Cell, Glyphs, bar
from .terminal import Screen

WIDEST_OWN_VALUE = 12
_ROOM_FOR_MUTATIONS = 28  # which all of a creature's share
_SHORTEST_MUTATION = 12


def turn(glyphs: Glyphs, acting: set[str], party: Party, creature: Creature) -> Cell:
    """Return the turn's marker if the creature is acting."""
    marker = glyphs.up if creature.key in acting else ""
    return Cell(marker, "bold cyan")


def initiative(fight: Fight, party: Party, creature: Creature) -> Cell:
    """Return the creature's initiative, if it has one."""
    number = fight.initiative.get(creature.key, "")
    return Cell(str(number), "dim")


def name(screen: Screen, width: int, acting: set[str], party: Party, creature: Creature) -> Cell:
    """Return the name: struck out if dead, bold if acting, and magenta for a foe."""
    style = ""
    if is_dead(party.rules, creature):
        style = "dim strike"
    elif creature.key in acting:
        style = "bold"
    if creature.nature.side == "foes":
        style += " magenta"
    return Cell(screen.shorten(creature.name, width), style)


def hp_bar(glyphs: Glyphs, width: int, party: Party, creature: Creature) -> Cell:
    """Return a bar of the creature's HP, in the colour of its state."""
    if not creature.shows_hp:
        return Cell()
    share = 0.0
    if not is_dead(party.rules, creature):
        share = creature.hp / creature.full_hp
    return Cell(bar(glyphs, share, width), hp_colour(party.rules, creature))


def hp(party: Party, creature: Creature) -> Cell:
    """Return the creature's HP and their maximum, in the colour of its state."""
    text = ""
    if creature.shows_hp:
        text = f"{creature.hp}/{creature.full_hp}"
    return Cell(text, hp_colour(party.rules, creature))


def health(party: Party, creature: Creature) -> Cell:
    """Return a word for how the creature is, such as `bloodied`."""
    word, colour = verdict(party.rules, creature)
    return Cell(word, colour)


def lp(party: Party, creature: Creature) -> Cell:
    """Return a living creature's LP: yellow if any are lost, and red if none are left."""
    points = life_points(party.rules, creature)
    if points is None or is_dead(party.rules, creature):
        return Cell()
    colour = ""
    if points <= 0:
        colour = "red"
    elif points != creature.max_lp:
        colour = "yellow"
    return Cell(f"{points}/{creature.max_lp}", colour)


def sp(party: Party, creature: Creature) -> Cell:
    """Return the creature's SP and their maximum, if it has one."""
    text = ""
    if creature.max_sp:
        text = f"{creature.sp}/{creature.max_sp}"
    return Cell(text, "cyan")


def own_value(screen: Screen, key: str, party: Party, creature: Creature) -> Cell:
    """Return the value of one of the user's own keys, however the sheet spells that key."""
    spelling = key_meant(key, creature)
    if spelling not in creature.own:
        return Cell()

    from hpcli.rules.sheets.query import as_text

    text = as_text(creature.own[spelling])
    return Cell(screen.shorten(text, WIDEST_OWN_VALUE))


def used_today(party: Party, creature: Creature) -> Cell:
    """Return the daily uses that a living creature has spent, such as `meal, bandage x2`."""
    if is_dead(party.rules, creature):
        return Cell()
    spent = Counter(creature.used_today)
    return Cell(", ".join(use if n == 1 else f"{use} x{n}" for use, n in spent.items()))


def conditions(
    screen: Screen, party: Party, creature: Creature, *, uses: bool = False, marks: bool = True
) -> Cell:
    """Return a living creature's danger and conditions. Full counters show on its turn.

    `uses` adds what it has used today, and `marks` what magical healing has done to it.
    """
    if is_dead(party.rules, creature):
        return Cell()
    is_up = party.fight is not None and order.is_up(party.creatures, party.fight, creature.key)
    danger = danger_notes(party, creature)
    notes = [*danger, *status_notes(party, creature, full_counters=is_up)]
    if marks:
        notes += _marks_of_magic(screen, creature)
    if uses and creature.used_today:
        notes.append(f"used today: {used_today(party, creature).text}")
    return Cell(", ".join(notes), "red" if danger else "cyan")


def _marks_of_magic(screen: Screen, creature: Creature) -> list[str]:
    """Return the pounds that a creature has gained, and the start of each of its mutations."""
    marks = []
    if creature.pounds_gained:
        marks.append(f"gained {count(creature.pounds_gained, 'pound')}")
    if creature.mutations:
        width = max(_ROOM_FOR_MUTATIONS // len(creature.mutations), _SHORTEST_MUTATION)
        starts = [screen.cut(mutation, width) for mutation in creature.mutations]
        marks.append(f"mutated: {'; '.join(starts)}")
    return marks
