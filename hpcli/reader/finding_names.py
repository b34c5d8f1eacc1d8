"""Finding the names in a line: of creatures and groups, of newcomers, and lists of them.

What a name means is for the rules to say, as in a spelled-out command. This finds where it ends.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache

from hpcli.model.errors import AmbiguousName, BadInput
from hpcli.model.names import (
    MEANINGS_OF_EVERYBODY,
    WHOEVER_IS_UP,
    are_keys,
    may_be_a_slip,
    spellings,
    targets,
)
from hpcli.model.party import PLURALS, SIDES, Party
from hpcli.model.states import is_dead
from hpcli.model.words import SECRET_WORDS, plain_slug, singulars, slug

from .parts import Part, Parts, split_entry
from .vocabulary import AUXILIARIES, JOINTS, PRONOUNS, QUANTIFIERS, SMALL_IN_NAMES

_LONGEST_NAME = 8  # tokens
_MOST_CHOICES = 9
_LONGEST_NEW_NAME = 5  # tokens
_VERBS_BEFORE_LISTS = ("damage", "heal", "condition", "inflict", "to", "hits", "option")
_NEVER_MISSPELT_IN_A_NAME = {*SECRET_WORDS, "every", "repeat", "group"}
# A new name may hold words such as `fire` and `goblin`. Other known words need a capital.
_IN_NEW_NAMES = {
    "name", "type", "weapon", "supply name", "timer name", "counter name", "inflict", "unknown",
}  # fmt: skip


class CreatureFinder:
    """Finds "name" parts, each of which is one name as a command would take it."""

    def __init__(self, party: Party, parts: Parts) -> None:
        self._party = party
        self._parts = parts
        self._tokens = parts.tokens
        self._meanings = cache(self._look_up)
        # Looking a name up takes a pass over the party, so most words are ruled out by these.
        self._whole_names = {*SIDES, *PLURALS}
        self._whole_names.update(*map(spellings, party.creatures.values()))
        self.words = {word for name in self._whole_names for word in split_entry(name)}
        self._initials = {
            "".join(word[0] for word in split_entry(name) if word.isalpha())
            for name in self._whole_names
        }

    def names(self, known_words: Sequence[str]) -> list[Part]:
        """Return every name in the line. Of several, none may be a slip for a known word."""
        tokens = self._tokens
        found: list[Part] = []
        for start, token in enumerate(tokens.all):
            if tokens.splits_a_word(start):
                continue
            word = tokens.words[token.word]
            if not token.glued and (word == WHOEVER_IS_UP or "*" in word):
                found += self._names_for(word, start, tokens.end_of_word(start))
            written = self._written_at(start)
            ends = {name.end for name in written}
            found += written
            found += [name for name in self._numbered_at(start) if name.end not in ends]
        for name in list(found):
            if tokens[name.start - 1].text == "all" and name.text not in self._party.creatures:
                found.append(name._replace(start=name.start - 1))
        if len({name.end for name in found}) > 1:
            return [name for name in found if not self._may_be_a_slip(name, known_words)]
        return found

    def _may_be_a_slip(self, name: Part, known_words: Sequence[str]) -> bool:
        typed = self._tokens.as_typed(name.start, name.end).lower()
        return plain_slug(typed) not in self.words and may_be_a_slip(typed, known_words)

    def _written_at(self, start: int) -> list[Part]:
        """Return the longest name that begins at a token, and the shorter ones that may be meant.

        `goblin` may be the name in `goblin 2`, but not in `goblin boss`.
        """
        tokens = self._tokens
        found: list[Part] = []
        for end in reversed(self._possible_ends(start)):
            if found:
                are_several = are_keys(self._party, tokens.as_typed(start, found[-1].end).split())
                if tokens[end].glued or not (tokens[end].kind == "number" or are_several):
                    continue
            found += self._names_for(tokens.as_typed(start, end), start, end)
        return found

    def _possible_ends(self, start: int) -> list[int]:
        tokens = self._tokens
        ends = []
        for position in range(start, min(start + _LONGEST_NAME, len(tokens))):
            if not self._may_be_in_a_name(start, position):
                break
            end = position + 1
            if tokens[position].kind == "symbol" or tokens.splits_a_word(end):
                continue
            # The number of `g4+1` or `goblin 2-1` begins a sum or a range.
            signs = ("+", "-", "/") if " " in tokens.as_typed(start, end) else ("+",)
            sign_follows = tokens[end].glued and tokens[end].text in signs
            is_a_small_word = end == start + 1 and not self._may_be_a_name_alone(start)
            if not is_a_small_word and not (tokens[position].kind == "number" and sign_follows):
                ends.append(end)
        # An odd name, such as `R2-D2` or `13`, is taken where it is typed whole.
        word = tokens.words[tokens[start].word]
        is_bare = not tokens[start].glued and word[0].isalnum() and word[-1].isalnum()
        if is_bare and plain_slug(word) in self._whole_names:
            ends.append(tokens.end_of_word(start))
        return sorted(set(ends))

    def _may_be_a_name_alone(self, position: int) -> bool:
        """Return whether a word may be a name. One that has another meaning must be typed whole."""
        token = self._tokens[position]
        if plain_slug(token.text) in self._whole_names or token.kind == "dice":
            return True
        if token.text in PRONOUNS or self._parts.at(position, "filler", "from"):
            return False
        return token.text in self.words or not self._has_a_meaning(position)

    def _has_a_meaning(self, position: int) -> bool:
        """Return whether a token is a known word. The `m` of `m -5` is none, with no number."""
        is_only_a_unit = {part.kind for part in self._parts.at(position)} == {"unit"}
        if is_only_a_unit and self._tokens[position - 1].kind not in ("number", "dice"):
            return False
        return position in self._parts.covered

    def _may_be_in_a_name(self, start: int, position: int) -> bool:
        token = self._tokens[position]
        is_first = position == start
        is_followed = self._tokens[position + 1].glued
        if token.kind == "symbol":
            is_hyphen = token.glued and is_followed and token.text in ("-", "_")
            return not is_first and (is_hyphen or token.text == "#")
        if token.kind == "number":
            return not is_first
        if token.kind == "dice":  # `d2` may be Dog 2
            return is_first and token.text[0] == "d" and self._starts_a_word("d")
        words = plain_slug(token.text).split("-")
        if self.words.issuperset(words):
            return True
        if is_first and is_followed:  # `gr2` may be Giant Rat 2
            return words[0] in self._initials or self._starts_a_word(words[0])
        if self._has_a_meaning(position):
            return False  # the `a` of `give orc a potion` is not the start of Orc Archer
        return any(map(self._starts_a_word, (words[0], *singulars(words[0]))))

    def _starts_a_word(self, letters: str) -> bool:
        return bool(letters) and any(word.startswith(letters) for word in self.words)

    def _numbered_at(self, start: int) -> Iterator[Part]:
        """Yield names such as `goblins 1-3`, `goblins 1, 2 and 4` and `g1,3`."""
        tokens = self._tokens
        end = start
        while tokens[end].kind == "word" and self._may_be_in_a_name(start, end):
            end += 1
        if end == start or not tokens[end].text.isdigit():
            return
        stem = tokens.as_typed(start, end)
        hyphen = "-" if len(stem) > 1 else ""  # `goblin-1,3`, but `g1,3`
        numbers = tokens[end].text
        end += 1
        while tokens[end + 1].text.isdigit() and not tokens.splits_a_word(end + 2):
            is_range = tokens[end].text == "-" and tokens[end].glued
            if not is_range and tokens[end].text not in JOINTS:
                return
            numbers += ("-" if is_range else ",") + tokens[end + 1].text
            end += 2
            if tokens[end].glued and tokens[end + 1].glued and tokens[end + 1].text.isdigit():
                continue  # `g1,3` is not the end of `g1,3,4`
            for form in (stem, *singulars(stem)[:1]):
                yield from self._names_for(f"{slug(form)}{hyphen}{numbers}", start, end)

    def _names_for(self, text: str, start: int, end: int) -> list[Part]:
        """Return some tokens as a "name" of whoever `text` means, or an unsure one for each."""
        meanings = self._meanings(text)
        return [Part("name", start, end, values, sure=len(meanings) == 1) for values in meanings]

    def _look_up(self, text: str) -> list[tuple[str, ...]]:
        """Return each thing that a name could mean, as the words that a command would take."""
        party = self._party
        try:
            found = targets(party, text, dead=True)
        except AmbiguousName as error:
            names = [correction.meant for correction in error.corrections]
            if not any(map(self._parts.of_kind, ("revive", "remove", "show"))):
                dead = {key for key, foe in party.foes.items() if is_dead(party.rules, foe)}
                names = [name for name in names if name not in dead] or names
            return [(name,) for name in names[:_MOST_CHOICES]]
        except BadInput:
            return []
        if found and all(target.by_name for target in found):
            keys = [target.creature.key for target in found]
            return [tuple(slug(key) if key.startswith("-") else key for key in keys)]
        # A word such as `goblins` is kept, so the command leaves out those who are dead or away.
        return [(text.lower().replace(" ", "-"),)]


def everybody(party: Party, parts: Parts) -> Iterator[Part]:
    """Yield `party` as the "who" of `everyone`. If foes are there, offer each side, and both."""
    has_foes = not all(foe.away or is_dead(party.rules, foe) for foe in party.foes.values())
    meanings = MEANINGS_OF_EVERYBODY if has_foes else [("party",)]
    for part in parts.of_kind("everybody"):
        for values in meanings:
            yield Part("who", part.start, part.end, values, sure=not has_foes)


def new_names(parts: Parts) -> Iterator[Part]:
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
            if end > start + 1 and tokens[end - 1].text in (*SMALL_IN_NAMES, "in", "'s"):
                continue  # these may be inside a name, but do not end one
            if not _may_be_in_a_new_name(parts, end - 1):
                break
            if not tokens.splits_a_word(end):
                is_one_word = end == start + 1 and token.text not in QUANTIFIERS
                sure = is_one_word or _is_surely_one_name(parts, start, end)
                typed = tokens.as_typed(start, end)
                yield Part("new name", start, end, (typed,), cost=1, sure=sure)


def _is_surely_one_name(parts: Parts, start: int, end: int) -> bool:
    """Return whether several words can only be a name, as `two wolves` or `orc hiden` cannot."""
    words = parts.tokens.as_typed(start, end).split()
    if all(word[0].isupper() or word in SMALL_IN_NAMES for word in words):
        return True
    last_word = words[-1]
    unknowns = [unknown for unknown in parts.of_kind("unknown") if start <= unknown.start < end]
    if any(_NEVER_MISSPELT_IN_A_NAME.intersection(unknown.values) for unknown in unknowns):
        return False
    has_a_count = words[0] in QUANTIFIERS or any(map(singulars, words[:-1]))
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


def lists(party: Party, parts: Parts, item_kind: str, list_kind: str) -> Iterator[Part]:
    """Yield a part for each list of one or more items, such as `marcus, wren and odo`.

    Names with no verb before them and no joint between them must `_go_together` to be sure.
    """
    pending = deque(item._replace(kind=list_kind) for item in parts.of_kind(item_kind))
    while pending:
        so_far = pending.popleft()
        yield so_far
        follows_a_verb = parts.at(so_far.start - 1, *_VERBS_BEFORE_LISTS)
        is_plain = item_kind != "name" or bool(follows_a_verb or parts.at(so_far.end, "joint"))
        for position in parts.after(so_far.end, "joint"):
            has_an_article = parts.tokens[position].text == "the"
            for item in parts.at(position + has_an_article, item_kind):
                parts.count_step()
                if so_far.sure or item.sure:  # one doubt is enough to offer
                    is_a_list = is_plain or _go_together(party, so_far.values[-1], item.text)
                    sure = so_far.sure and item.sure and is_a_list
                    values = so_far.values + item.values
                    pending.append(so_far._replace(end=item.end, values=values, sure=sure))


def _go_together(party: Party, first: str, second: str) -> bool:
    """Return whether two names with only a space between them are surely a list.

    They are if each is one creature, and both are of one side. In `odo troll 5 damage`, Odo may
    be the one who strikes, and `goblins boss` may be a slip for the Goblin Boss.
    """
    if first not in party.creatures or second not in party.creatures or second in AUXILIARIES:
        return False
    return party.creatures[first].foe == party.creatures[second].foe
