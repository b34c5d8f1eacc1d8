"""Joining the parts that stand in a row into longer ones: lists of names, and phrases."""

from collections import deque
from collections.abc import Iterator

from .parts import FREE_TEXT_COST, PHRASES, Part, Parts, phrase
from .vocabulary.words import ACTING, AUXILIARIES


def add_joined_parts(parts: Parts) -> None:
    """Add each kind of part that is made of others."""
    parts.add(_lists(parts, item_kind="name", list_kind="who"))
    parts.add(_lists(parts, item_kind="type", list_kind="types"))
    parts.add(_actors(parts))
    parts.add(_goods_not_yet_counted(parts))
    for kind, forms in PHRASES.items():
        for form in forms:
            parts.add(_phrases(parts, kind, form.split(", ")))


def _lists(parts: Parts, item_kind: str, list_kind: str) -> Iterator[Part]:
    """Yield a part for each list of one or more items, such as `marcus, wren and odo`."""
    pending: deque[Part] = deque()
    for item in parts.of_kind(item_kind):
        pending.append(item._replace(kind=list_kind, inner=(item,)))
    while pending:
        so_far = pending.popleft()
        yield so_far
        for position in _after_joints(parts, so_far.end):
            for item in parts.at(position, item_kind):
                parts.count_step()
                # One doubt is enough to offer, and several would multiply.
                if not so_far.sure and not item.sure:
                    continue
                longer = _extended(so_far, item)
                if position == so_far.end and parts.tokens[position].text in AUXILIARIES:
                    longer = longer._replace(sure=False)  # `zoe will take 3` may not name Will
                pending.append(longer)


def _after_joints(parts: Parts, position: int) -> Iterator[int]:
    """Yield this position, and those after any `,`, `and` or `the` that stands here."""
    yield position
    while parts.tokens[position].text in (",", "and", "&", "the"):
        position += 1
        yield position


def _extended(so_far: Part, item: Part) -> Part:
    """Return the part that covers a list such as `wren, zoe` and the next item after it."""
    cost = so_far.cost + item.cost
    # A name has a cost if only its start was typed, and such a word could as well be a verb.
    may_hold_a_verb = item.kind == "name" and cost > 0
    return so_far._replace(
        end=item.end,
        values=so_far.values + item.values,
        cost=cost,
        sure=so_far.sure and item.sure and not may_hold_a_verb,
    )


def _actors(parts: Parts) -> Iterator[Part]:
    """Yield an "actor" for whoever stands before a verb such as `hits` or `heals`."""
    for who in parts.of_kind("who"):
        if parts.has_at(who.end, *ACTING):
            yield who._replace(kind="actor")


def _goods_not_yet_counted(parts: Parts) -> Iterator[Part]:
    """Yield "goods" for a word such as `whiskey`, which is known, but is not among the supplies."""
    for kind in ("liquor", "potion", "timer name"):
        for part in parts.of_kind(kind):
            if not parts.at(part.start, "supply name") and not part.cost:
                name = parts.tokens.as_typed(part.start, part.end).lower()
                word = Part("unknown", part.start, part.end, (name,), cost=FREE_TEXT_COST)
                yield phrase("goods", [word])


def _phrases(parts: Parts, kind: str, form: list[str]) -> Iterator[Part]:
    """Yield a part of `kind` wherever parts of the kinds in `form` stand in a row."""
    for first in parts.of_kind(form[0]):
        for run in parts.runs(first, form[1:]):
            yield phrase(kind, run, first.values)
