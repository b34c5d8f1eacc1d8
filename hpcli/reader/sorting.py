"""Sorting a line's words by what they can be."""

from collections.abc import Iterator

from hpcli.rules.model.party import Party

from . import creatures, quantities
from .context import Context
from .lexicon import Lexicon, lexicon_for
from .parts import FREE_TEXT_COST, Part, Parts, phrase
from .tokens import Tokens
from .vocabulary.things import PREPOSITIONS
from .vocabulary.words import ACTING, VERBS

_LONGEST_NEW_NAME = 5  # tokens
# A new name may hold words such as `fire` and `giant`, but not these, unless with a capital.
_NOT_IN_NEW_NAMES = {
    "filler", "joint", "field", "defence", "hp", "hit dice", "number", "times", "more", "new",
    "add", "foe", "foe add", "ally", "hero", "hire", "summon", "arrive", "is", "not", "to", "at",
    "for", "with", "by", "as", "each", "timer", "start", "set", "end", "plus", "minus", "unit",
    "named", "lasts", "light", "every", "foe load", "rename", "take", "away", "flee",
}  # fmt: skip

# Parts that are made of other parts in a row. A later row may use an earlier one.
PHRASES = {
    "typed": ["amount, type", "amount, damage, type", "type, amount", "type, damage, amount"],
    "blow": ["typed", "amount"],
    "blow to": [
        "blow, to, who", "blow, damage, to, who", "blow, on, who", "blow, each, to, who",
        "blow, damage, each, to, who", "blow, damage, on, who", "blow, off, who",
        "blow, hp, off, who",
    ],
    "doer": ["by, who", "from, who"],
    "duration": ["clock", "turns", "rounds"],
    "lasting": ["for, number"],
    "per turn": ["per, turn", "per, round", "per, unit"],
    "rank": ["level, number"],
    "change": [
        "field, amount", "amount, field", "field, to, amount", "field, at, amount",
        "field, by, amount", "field, is, amount", "field, up, amount", "amount, more, field",
    ],
    "new key": ["unknown, amount", "unknown, to, amount"],
    "guard": ["defence, types", "defence, to, types", "types, defence"],
    "hp roll": ["hit dice, amount", "amount, hit dice"],
    "copies": ["times, number", "number, times"],
    "goods": ["stock", "unknown"],
    "quantity": [
        "goods, amount", "amount, goods", "amount, more, goods", "amount, to, goods",
        "amount, from, goods", "goods, to, amount", "goods, at, amount", "goods, is, amount",
        "goods, by, amount", "goods, times, amount", "amount, times, goods",
    ],
    "price": ["for, amount, stock"],
    "placing": [
        "who, number", "number, who", "who, at, number", "who, roll, number",
        "who, get, number", "who, on, number", "who, to, number", "who, is, number",
    ],
}  # fmt: skip


def sort_words(tokens: Tokens, context: Context) -> Parts:
    """Return everything that each word or run of words in a line can be."""
    parts = Parts(tokens)
    lexicon = lexicon_for(context)
    parts.add(_known_words(tokens, lexicon, context.party))
    parts.add(_punctuation(parts))
    parts.add(quantities.amounts(tokens))
    parts.add(quantities.durations(parts))
    parts.add(_negated_conditions(tokens, lexicon))
    finder = creatures.CreatureFinder(context.party, parts)
    parts.add(finder.names())
    parts.add(creatures.everybody(context.party, parts))
    _sort_unknown_words(parts, lexicon, finder)
    parts.add(_new_names(parts))
    parts.add(creatures.lists(parts, "name", "who"))
    parts.add(creatures.lists(parts, "type", "types"))
    parts.add(_actors(parts))
    parts.add(_goods_not_yet_counted(parts))
    for kind, forms in PHRASES.items():
        for form in forms:
            parts.add(_phrases(parts, kind, form.split(", ")))
    return parts


def _known_words(tokens: Tokens, lexicon: Lexicon, party: Party) -> Iterator[Part]:
    """Yield the parts that the lexicon knows, but no filler for a word that has work to do.

    That is somebody's whole name, or the end of a term such as `hit points`.
    """
    ends_of_terms = set()
    for start in range(len(tokens)):
        for part in lexicon.parts_at(tokens, start):
            if part.end > start + 1 and part.kind in ("hp", "sp", "field"):
                ends_of_terms.add(part.end)
            if part.kind == "heal" and tokens.splits_a_word(start) and tokens[start].text == "h":
                continue  # the `h` of `2h` is hours
            is_somebody = tokens[start].text in party.creatures or _is_the_object_her(tokens, start)
            has_work = is_somebody or part.end in ends_of_terms
            if part.kind not in ("filler", "joint") or not has_work:
                yield part


def _is_the_object_her(tokens: Tokens, position: int) -> bool:
    """Return whether this is the `her` of `ilse heals her for 5`, and not that of `her turn`."""
    following = tokens[position + 1]
    owns_it = following.kind == "word" and following.text not in (*PREPOSITIONS, "a", "an", "the")
    return tokens[position].text == "her" and not owns_it


def _punctuation(parts: Parts) -> Iterator[Part]:
    """Yield a filler for a full stop, and for what comes before `ac` in `--ac` and `odo.ac`."""
    tokens = parts.tokens
    for position, token in enumerate(tokens.all):
        ends_a_word = token.glued and not tokens[position + 1].glued
        is_full_stop = token.text in (".", "!") and ends_a_word
        opens_a_field = token.text == "--" or (token.text == "." and token.glued)
        if is_full_stop or (opens_a_field and _is_field_or_type(parts, position + 1)):
            yield Part("filler", position, position + 1)


def _is_field_or_type(parts: Parts, position: int) -> bool:
    return any(part.kind in ("field", "defence", "hit dice", "type") for part in parts.at(position))


def _negated_conditions(tokens: Tokens, lexicon: Lexicon) -> Iterator[Part]:
    """Yield an "ending" for a word such as `unblind` or `unstunned`."""
    for position, token in enumerate(tokens.all):
        if token.text.startswith("un") and not lexicon.entries(token.text):
            for part in lexicon.parts_at(Tokens([token.text.removeprefix("un")]), 0):
                if part.kind in ("state", "inflict"):
                    yield Part("ending", position, position + 1, part.values)


def _sort_unknown_words(parts: Parts, lexicon: Lexicon, finder: creatures.CreatureFinder) -> None:
    """Add what each word with no meaning so far could be: a start, a slip, or something new."""
    tokens = parts.tokens
    known = parts.covered()
    unknown = []
    for position, token in enumerate(tokens.all):
        if token.kind != "word" or position in known:
            continue
        started = list(lexicon.expansions_at(tokens, position))
        slips = []
        if not started:
            slips = [*lexicon.misspelt_at(tokens, position), *finder.misspelt_at(position)]
        parts.add([*started, *slips])
        unknown.append(position)
    for start in unknown:
        end = start + 1
        while not tokens.splits_a_word(start):
            text = tokens.as_typed(start, end).lower()
            parts.add([Part("unknown", start, end, (text,), cost=FREE_TEXT_COST)])
            if end not in unknown or end - start == _LONGEST_NEW_NAME:
                break
            end += 1


def _new_names(parts: Parts) -> Iterator[Part]:
    """Yield a "title" for each run of words that could name a newcomer or a timer."""
    tokens = parts.tokens
    for start, token in enumerate(tokens.all):
        word = tokens.words[token.word]
        if " " in word and token.word != tokens[start - 1].word:
            # Quotes make anything one name.
            yield Part("title", start, tokens.end_of_word(start), (word,), cost=FREE_TEXT_COST)
        if token.glued and tokens[start - 1].text != "+":
            continue
        for end in range(start + 1, start + 1 + _LONGEST_NEW_NAME):
            if end > start + 1 and tokens[end - 1].text in ("of", "the", "'s"):
                continue
            if not _may_be_in_new_name(parts, end - 1):
                break
            if not tokens.splits_a_word(end):
                yield Part("title", start, end, (tokens.as_typed(start, end),), cost=FREE_TEXT_COST)


def _may_be_in_new_name(parts: Parts, position: int) -> bool:
    """Return whether a token is a word that does no other work in a line that names a newcomer."""
    tokens = parts.tokens
    if tokens[position].kind != "word":
        return False
    kinds = {part.kind for part in parts.at(position)}
    if position == 0 and any(_is_a_whole_verb(part) for part in parts.at(0)):
        return False  # `wait 1 2` is not about somebody called Wait
    if kinds.isdisjoint(_NOT_IN_NEW_NAMES) or tokens[position].hyphenated:
        return True
    if all(part.cost for part in parts.at(position) if part.kind in _NOT_IN_NEW_NAMES):
        return True  # it is only the start of such a word, or near one
    is_capitalised = tokens.as_typed(position, position + 1).istitle()
    return is_capitalised and position > 0 and kinds.isdisjoint({"hp", "field", "defence"})


def _is_a_whole_verb(part: Part) -> bool:
    return part.kind in VERBS and not part.cost


def _goods_not_yet_counted(parts: Parts) -> Iterator[Part]:
    """Yield "goods" for a word such as `whiskey`, which is known, but is not among the supplies."""
    for kind in ("liquor", "potion", "running"):
        for part in parts.of_kind(kind):
            if not parts.at(part.start, "stock") and not part.cost:
                name = parts.tokens.as_typed(part.start, part.end).lower()
                word = Part("unknown", part.start, part.end, (name,), cost=FREE_TEXT_COST)
                yield phrase("goods", [word])


def _actors(parts: Parts) -> Iterator[Part]:
    """Yield an "actor" for whoever stands before a verb such as `hits` or `heals`."""
    for who in parts.of_kind("who"):
        if any(part.kind in ACTING for part in parts.at(who.end)):
            yield who._replace(kind="actor")


def _phrases(parts: Parts, kind: str, form: list[str]) -> Iterator[Part]:
    """Yield a part of `kind` wherever the parts of a form stand in a row."""
    for first in parts.of_kind(form[0]):
        for run in parts.runs(first, form[1:]):
            yield phrase(kind, run, first.values)
