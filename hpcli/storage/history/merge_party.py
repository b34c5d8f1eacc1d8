"""Merging two evenings of play, where a merge field by field would lose something."""

from hpcli.rules.errors import BadParty
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dying, life_points, state
from hpcli.rules.names.copies import stem_and_number
from hpcli.rules.words import capital, listing

from .merge_draft import Draft, Version, party_in
from .merge_time import (
    dispute_refilled_counters,
    dispute_skipped_hours,
    dispute_what_time_has_passed,
    keep_todays_uses,
)


def merge_parties(base: Version, ours: Version, theirs: Version) -> Draft:
    """Return a merge that is a valid party whichever way it is settled, or raise BadParty.

    It leaves each creature with the health that it has on one of the sides.
    """
    draft = Draft(base, ours, theirs)
    _merge_supplies(draft)
    _dispute_newcomers(draft, "characters")
    _dispute_newcomers(draft, "foes")

    # Taking one value from each side can bring out another fault, so look until there is none.
    checked = None
    while checked != draft.conflicts:
        checked = list(draft.conflicts)
        for merged in [party_in(data) for data in draft.results]:
            dispute_what_time_has_passed(draft, merged)
            dispute_skipped_hours(draft, merged)
            dispute_refilled_counters(draft, merged)
            for creature in _creatures_like_neither_side(draft, merged):
                draft.dispute((creature.section, creature.key))

    for data in draft.results:
        if creatures := _creatures_like_neither_side(draft, party_in(data)):
            keys = listing(creature.key for creature in creatures)
            raise BadParty(f"Merging would leave {keys} in a state that neither version has.")
    keep_todays_uses(draft)
    _note_losses_counted_once(draft)
    return draft


def _merge_supplies(draft: Draft) -> None:
    """Add up what both sides used of a supply, and make a conflict of any other change by both."""
    our_supplies = draft.ours.party.supplies
    their_supplies = draft.theirs.party.supplies
    for name in {**our_supplies, **their_supplies}:
        before = draft.base.party.supplies.get(name)
        ours = our_supplies.get(name)
        theirs = their_supplies.get(name)
        if before in (ours, theirs):
            continue

        path = ("supplies", name)
        if before is None or ours is None or theirs is None or max(ours, theirs) > before:
            draft.dispute(path)
            draft.note(f"{capital(name)}: both sides changed this, and not only by using some.")
            continue

        we_used = before - ours
        they_used = before - theirs
        left = before - we_used - they_used
        used = f"{capital(name)}: our side used {we_used} and theirs {they_used}"
        if left < 0:
            draft.dispute(path)
            draft.note(f"{used}, of only {before}.")
        else:
            draft.settle(path, left)
            draft.note(f"{used}, which leaves {left} of {before}.")


def _dispute_newcomers(draft: Draft, section: str) -> None:
    """Make a conflict of each kind of creature that both sides added, unless they added the same.

    Foes count as the same only if all the new ones are, since two encounters may share a kind.
    """
    ours = _newcomers_by_kind(draft.base.party, draft.ours.party, section)
    theirs = _newcomers_by_kind(draft.base.party, draft.theirs.party, section)
    for kind in ours:
        if kind not in theirs:
            continue
        our_keys = listing(ours[kind], most=4)
        their_keys = listing(theirs[kind], most=4)
        is_same = ours[kind] == theirs[kind]
        if is_same and (section == "characters" or ours == theirs):
            draft.note(f"Both sides added {our_keys}, which counts once.")
            continue
        for key in ours[kind] | theirs[kind]:
            draft.dispute((section, key))
        draft.note(f"Our side added {our_keys}, and theirs added {their_keys}.")


def _newcomers_by_kind(base: Party, side: Party, section: str) -> dict[str, dict[str, Creature]]:
    """Return the creatures that a side added to a section, by their keys' stem and then by key."""
    kinds: dict[str, dict[str, Creature]] = {}
    for key, creature in side.creatures.items():
        if creature.section == section and key not in base.creatures:
            stem, _ = stem_and_number(key)
            kinds.setdefault(stem, {})[key] = creature
    return kinds


def _creatures_like_neither_side(draft: Draft, merged: Party) -> list[Creature]:
    """Return the creatures whose health after the merge is that of neither side.

    Fields that merge cleanly can still collide, as a lower maximum does with healing.
    """
    creatures = []
    for key, creature in merged.creatures.items():
        on_the_sides = (_health(draft.ours.party, key), _health(draft.theirs.party, key))
        if _health(merged, key) not in on_the_sides:
            creatures.append(creature)
    return creatures


def _health(party: Party, key: str) -> tuple[object, ...] | None:
    """Return a creature's pools and state, to be compared, or None if it is not in the party."""
    creature = party.creatures.get(key)
    if creature is None:
        return None
    dying_while_away = creature.away and is_dying(party.rules, creature)
    return (
        creature.hp,
        life_points(party.rules, creature),
        creature.shield,
        creature.death_points,
        state(party.rules, creature),
        dying_while_away,
    )


def _note_losses_counted_once(draft: Draft) -> None:
    """Note each pool that both sides lowered to the same number, which may have been two losses."""
    for key, creature in draft.base.party.creatures.items():
        ours = draft.ours.party.creatures.get(key)
        theirs = draft.theirs.party.creatures.get(key)
        if ours is None or theirs is None:
            continue
        our_pools = _pools(ours)
        their_pools = _pools(theirs)
        for label, before in _pools(creature).items():
            after = our_pools.get(label, before)
            if after < before and after == their_pools.get(label):
                change = f"from {before} to {after} {label}"
                draft.note(f"{ours.name} went {change} on both sides, which counts once.")


def _pools(creature: Creature) -> dict[str, int]:
    """Return the numbers that a creature can lose or spend, by the word that follows them."""
    pools = {"HP": creature.hp, "SP": creature.sp, "Shield HP": creature.shield}
    if creature.lp is not None:
        pools["LP"] = creature.lp
    for name, counter in creature.counters.items():
        pools[name] = counter.now
    return pools
