"""Sorting a line's words by what they can be, and joining those in a row into lists and phrases."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from hpcli.rules.words import SECRET_WORDS, is_one_slip, singulars

from . import creatures, quantities
from .context import Context
from .lexicon import Lexicon, lexicon_for
from .parts import PHRASES, Part, Parts, phrase
from .tokens import Tokens
from .vocabulary import JOINTS, QUANTIFIERS

_LONGEST_NEW_NAME = 5  # tokens
_SHORTEST_GUESS = 3  # letters
_VERBS_BEFORE_LISTS = ("damage", "heal", "condition", "inflict", "to", "hits", "option")
_NEVER_MISSPELT_IN_A_NAME = {*SECRET_WORDS, "every", "repeat", "group"}
# A new name may hold words such as `fire` and `goblin`. Other known words need a capital.
_IN_NEW_NAMES = {
    "name", "type", "weapon", "supply name", "timer name", "counter name", "inflict", "unknown",
}  # fmt: skip


def sort_words(tokens: Tokens, context: Context) -> Parts:
    """Return everything that each word or run of words in a line can be.

    The order matters, since each step may look at the parts that the earlier ones found.
    """
    parts = Parts(tokens)
    lexicon = lexicon_for(context.party)
    parts.add(_known_words(tokens, lexicon, context))
    parts.add(_punctuation(parts))
    parts.add(quantities.amounts(tokens))
    parts.add(quantities.durations(parts))
    parts.add(quantities.chances(tokens))
    finder = creatures.CreatureFinder(context.party, parts, lexicon)
    parts.add(finder.names())
    parts.add(_unknown_words(parts, lexicon, finder.words))
    parts.add(_new_names(parts))
    parts.add(_lists(parts, "name", "who", partial(creatures.go_together, context.party)))
    parts.add(_lists(parts, "type", "types", lambda first, second: True))
    parts.add(creatures.everybody(context.party, parts))
    for kind, forms in PHRASES.items():
        for form in forms:
            first, *rest = form.split(", ")
            for part in parts.of_kind(first):
                parts.add(phrase(kind, run, part.values) for run in parts.runs(part, rest))
    return parts


def _known_words(tokens: Tokens, lexicon: Lexicon, context: Context) -> Iterator[Part]:
    """Yield the parts that the lexicon knows, and the short form that may begin a command."""
    for start, token in enumerate(tokens.all):
        begins_a_command = start == 0 or tokens[start - 1].text in JOINTS
        if begins_a_command and token.text in context.aliases and not tokens[start + 1].glued:
            yield Part(context.aliases[token.text], start, start + 1)
        is_somebody = token.text in context.party.creatures
        for part in dict.fromkeys(lexicon.parts_at(tokens, start)):
            if not (is_somebody and part.kind in ("filler", "joint")):
                yield part


def _punctuation(parts: Parts) -> Iterator[Part]:
    """Yield a filler for a last full stop, and for what comes before `ac` in `--ac` or `odo.ac`."""
    tokens = parts.tokens
    for position, token in enumerate(tokens.all):
        is_full_stop = token.text in (".", "!") and token.glued and position == len(tokens) - 1
        opens_a_field = token.text == "--" or (token.text == "." and token.glued)
        if is_full_stop or (opens_a_field and parts.has_at(position + 1, "field", "defence")):
            yield Part("filler", position, position + 1)


def _unknown_words(parts: Parts, lexicon: Lexicon, name_words: set[str]) -> Iterator[Part]:
    """Yield an "unknown" for each word that has no meaning, such as `soaked` or `off-guard`.

    Its first value is the word, and the others are the known words that it may be meant as.
    """
    tokens = parts.tokens
    for start, token in enumerate(tokens.all):
        if token.kind != "word" or token.hyphenated or tokens[start - 1].text == "--":
            continue
        end = start + 1
        while tokens[end].hyphenated:
            end += 1
        if all(map(parts.is_covered, range(start, end))):
            continue
        typed = tokens.as_typed(start, end).lower()
        # The first letter must agree, or `will` would suggest `kill`.
        likely = [word for word in lexicon.words if word[0] == typed[0] and _is_near(typed, word)]
        likely += [word for word in sorted(name_words) if _is_near(typed, word)]
        yield Part("unknown", start, end, (typed, *likely), cost=1)


def _is_near(typed: str, word: str) -> bool:
    """Return whether what was typed is a slip for a word, the start of it, or a form of it."""
    if min(len(typed), len(word)) < _SHORTEST_GUESS:
        return False
    is_a_form = re.fullmatch(rf"{re.escape(word.removesuffix('e'))}.?(s|ed|ing)", typed)
    return bool(is_a_form) or word.startswith(typed) or is_one_slip(typed, word)


def _new_names(parts: Parts) -> Iterator[Part]:
    """Yield a "new name" for each run of words that could name a newcomer or a timer."""
    tokens = parts.tokens
    for start, token in enumerate(tokens.all):
        word = tokens.words[token.word]
        if token.word == tokens[start - 1].word:
            continue
        if " " in word:  # quotes make anything one name
            yield Part("new name", start, tokens.end_of_word(start), (word,), cost=1)
            continue
        for end in range(start + 1, start + 1 + _LONGEST_NEW_NAME):
            if end > start + 1 and tokens[end - 1].text in ("of", "the", "in", "'s"):
                continue  # these may be inside a name, but do not end one
            if not _may_be_in_a_new_name(parts, end - 1):
                break
            if not tokens.splits_a_word(end):
                sure = end == start + 1 or _is_surely_one_name(parts, start, end)
                yield Part(
                    "new name", start, end, (tokens.as_typed(start, end),), cost=1, sure=sure
                )


def _is_surely_one_name(parts: Parts, start: int, end: int) -> bool:
    """Return whether several words can only be a name, as `two wolves` or `orc hiden` cannot."""
    words = parts.tokens.as_typed(start, end).split()
    if all(word[0].isupper() or word in ("of", "the") for word in words):
        return True
    *first_words, last_word = words
    for place in range(start, end):
        for unknown in parts.at(place, "unknown"):
            if not _NEVER_MISSPELT_IN_A_NAME.isdisjoint(unknown.values):
                return False
    has_a_count = any(word in QUANTIFIERS or singulars(word) for word in first_words)
    return all(map(str.islower, words)) and not has_a_count and not last_word.endswith("ing")


def _may_be_in_a_new_name(parts: Parts, position: int) -> bool:
    """Return whether a token may be in a new name. In `foe fire giant hp 9`, `hp` may not."""
    tokens = parts.tokens
    if tokens[position].kind != "word":
        return False
    kinds = {part.kind for part in parts.at(position)} - {"new name"}
    if kinds <= _IN_NEW_NAMES or tokens[position].hyphenated:
        return True
    is_capitalised = tokens.as_typed(position, position + 1).istitle()
    return is_capitalised and position > 0 and kinds.isdisjoint(("field", "defence", "option"))


def _lists(
    parts: Parts, item_kind: str, list_kind: str, go_together: Callable[[str, str], bool]
) -> Iterator[Part]:
    """Yield a part for each list of one or more items, such as `marcus, wren and odo`.

    Items with no verb before them and no joint between them must `go_together` to be sure.
    """
    pending = deque(item._replace(kind=list_kind) for item in parts.of_kind(item_kind))
    while pending:
        so_far = pending.popleft()
        yield so_far
        follows_a_verb = parts.has_at(so_far.start - 1, *_VERBS_BEFORE_LISTS)
        is_plain = follows_a_verb or parts.has_at(so_far.end, "joint")
        for position in parts.after(so_far.end, "joint"):
            has_an_article = parts.tokens[position].text == "the"
            for item in parts.at(position + has_an_article, item_kind):
                parts.count_step()
                if so_far.sure or item.sure:  # one doubt is enough to offer
                    is_a_list = is_plain or go_together(so_far.values[-1], item.text)
                    sure = so_far.sure and item.sure and is_a_list
                    values = so_far.values + item.values
                    pending.append(so_far._replace(end=item.end, values=values, sure=sure))
