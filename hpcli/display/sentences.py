"""The sentences above the table: the events, with like ones folded, and advice for the dying."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from hpcli.model.party import Party
from hpcli.model.states import is_dying
from hpcli.model.turn_order import acting_keys
from hpcli.model.words import listing, tally_names
from hpcli.rules.events import Event
from hpcli.story.event_kinds import kind_of

from .hints import command_for, with_hint
from .layout import Cell, no_break

_FEWEST_FOLDED = 3  # creatures with the same predicate
_MOST_SEPARATE_LINES = 6  # of rolls or of changed sheets; more become one paragraph
_MOST_ADVISED = 3

# The verbs that begin the predicates of events, each with its plural.
_REGULAR_VERBS = (
    "appear", "bleed", "die", "gain", "join", "keep", "live", "lose", "recharge", "regain", "save",
    "spend", "stay", "take",
)  # fmt: skip
_PLURAL_VERBS = {f"{verb}s": verb for verb in _REGULAR_VERBS}
_PLURAL_VERBS |= {"does": "do", "has": "have", "is": "are", "reaches": "reach", "would": "would"}
# After these verbs, nobody would take a number for the total of the group.
_NEED_NO_EACH = ("is", "dies", "does", "stays", "reaches")

_Names = Mapping[str, str]  # each creature's name, by its key
_Fold = Callable[[list[Event], _Names], Iterable[Event]]


def sentences(events: Iterable[Event], names: _Names) -> Iterator[Cell]:
    """Yield the sentences for the events, except for warnings, which go to standard error."""
    shown = [event for event in events if event.kind != "warning"]
    for fold, run in groupby(shown, lambda event: _fold_for(event, names)):
        for event in fold(list(run), names) if fold else run:
            yield Cell(with_hint(event.text, event.hint), kind_of(event).style)


def _fold_for(event: Event, names: _Names) -> _Fold | None:
    """Return the function that folds an event together with its like, if there is one."""
    if event.roll and kind_of(event).rolls:
        return _fold_rolls
    if event.who not in names:
        return None
    if event.kind == "set":
        return _fold_sheet_changes
    # A script may have renamed the creature since. Its sentence then stays as it was told.
    if event.predicate and event.subject == names[_key_of(event)]:
        return _fold_predicates
    return None


def _key_of(event: Event) -> str:
    return event.who or ""


def _fold_rolls(events: list[Event], names: _Names) -> Iterator[Event]:
    """Yield a long run of like rolls as one event with each total. The log keeps the dice."""
    for kind, group in groupby(events, lambda event: event.kind):
        run = list(group)
        if len(run) > _MOST_SEPARATE_LINES and all(event.who in names for event in run):
            totals = [f"{names[_key_of(one)]} ({one.roll.total})" for one in run if one.roll]
            yield Event(kind, None, f"{kind_of(run[0]).rolls}: {', '.join(map(no_break, totals))}.")
        else:
            yield from run


def _fold_sheet_changes(events: list[Event], names: _Names) -> list[Event]:
    """Return an event for each sheet that changed, or for many sheets one paragraph."""
    lines = [
        f"{names[key]}: {', '.join(event.detail for event in group)}."
        for key, group in groupby(events, _key_of)
    ]
    if len(lines) > _MOST_SEPARATE_LINES:
        lines = [" ".join(lines)]
    return [Event("set", None, line) for line in lines]


def _fold_predicates(events: list[Event], names: _Names) -> list[Event]:
    """Return one event for all who share a predicate, as in "Goblin 1-3 die."

    Everybody's first event comes before anybody's second, so each creature's events stay in
    order. Nothing is folded unless some predicate is shared by enough creatures.
    """
    events_so_far: Counter[str | None] = Counter()
    alike: dict[tuple[int, str], list[Event]] = defaultdict(list)
    for event in events:
        alike[events_so_far[event.who], event.predicate].append(event)
        events_so_far[event.who] += 1
    if max(map(len, alike.values())) < _FEWEST_FOLDED:
        return events

    folded = []
    for position, predicate in sorted(alike, key=lambda pair: pair[0]):
        group = alike[position, predicate]
        text = said_of_all([event.subject for event in group], predicate)
        folded.append(group[0]._replace(text=text))
    return folded


def said_of_all(names: Sequence[str], predicate: str) -> str:
    """Return one sentence for all who share a predicate, as in "Goblin 1-3 each take 5 damage."."""
    if len(names) == 1:
        return f"{names[0]} {predicate}"
    subject = tally_names(names)
    if len(names) == 2 and names[0] != names[1]:
        subject = listing(names)  # "Goblin 3, 4" would not read as a subject

    verb = re.split(r"\W", predicate, maxsplit=1)[0]
    # A noun such as "a foe" would need its plural too.
    if verb not in _PLURAL_VERBS or re.search(r"^is an? |\bas an? ", predicate):
        return f"Each of {subject} {predicate}"

    # What follows a colon or a full stop is about something else, or is the user's own text.
    clause, *remainder = re.split(r"([:.] )", predicate, maxsplit=1)
    clause = re.sub(r"(^|(?<=, and ))\w+", lambda word: _PLURAL_VERBS.get(word[0], word[0]), clause)
    if re.search(r" [0-9]", clause) and verb not in _NEED_NO_EACH:
        subject += " each"
    return f"{subject} {clause}{''.join(remainder)}"


def advice(party: Party, events: Sequence[Event]) -> Iterator[Cell]:
    """Yield what to type to help the dying, as they fall and on their turn."""
    keys = _keys_to_advise_on(party, events)
    concerned = [creature for key, creature in party.creatures.items() if key in keys]
    dying = [creature for creature in concerned if is_dying(party.rules, creature)]
    if not dying:
        return
    from hpcli.advice.aids import first_aid  # which loads most of the rules

    for creature in dying[:_MOST_ADVISED]:
        # Only the table knows what its potion heals.
        aids = [aid._replace(amount=aid.amount and "AMOUNT") for aid in first_aid(party, creature)]
        if commands := [f"`{command_for(aid)}`" for aid in aids]:
            yield Cell(f"To get {creature.name} up, try {listing(commands, 'or')}.", "yellow")


def _keys_to_advise_on(party: Party, events: Sequence[Event]) -> set[str | None]:
    """Return the keys of those who have just fallen, and of those whose turn it is."""
    keys = {event.who for event in events if event.kind == "dying"}
    if party.fight:
        if not events or any(event.kind == "up" for event in events):
            keys.update(acting_keys(party.creatures, party.fight))
        return keys
    for event in events:
        if event.kind == "turn":
            keys.update(event.about or party.creatures)  # a turn that names nobody is everybody's
    return keys
