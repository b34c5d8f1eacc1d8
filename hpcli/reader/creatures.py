"""Finding the creatures that a line names."""

from collections import deque
from collections.abc import Iterator

from hpcli.rules.errors import AmbiguousName, BadInput
from hpcli.rules.model.party import Party
from hpcli.rules.model.roles import PLURALS, SIDES
from hpcli.rules.names.targets import targets
from hpcli.rules.words import closest, plain_slug, plurals, slug

from .lexicon import matches_at, singulars, split_entry
from .parts import ABBREVIATION_COST, Part, Parts
from .vocabulary.words import AUXILIARIES, EVERYBODY, GROUPS, JOINTS, NUMBERS, ORDINALS

_LONGEST_NAME = 8  # tokens
_MOST_CHOICES = 9
_NEAR_ENOUGH = 0.7
_RANGE_WORDS = ("to", "through", "thru")
# A word of these kinds that merely starts a name is more likely meant as itself.
_NOUNS = {"type", "weapon", "state", "stock", "running", "uses", "unit", "times"}


class CreatureFinder:
    """Finds "name" parts, each of which is one name as a command would take it."""

    def __init__(self, party: Party, parts: Parts) -> None:
        self._party = party
        self._parts = parts
        self._tokens = parts.tokens
        self._meanings: dict[str, list[tuple[str, ...]]] = {}
        # Looking a name up takes a pass over the party, so most words are ruled out by these.
        self._whole_names = {*SIDES, *PLURALS}
        self._without_apostrophe: dict[str, str] = {}  # the key for a name typed as `darcy`
        for key, creature in party.creatures.items():
            self._whole_names.update((plain_slug(key), plain_slug(creature.name)))
            if "'" in creature.name:
                self._without_apostrophe[plain_slug(creature.name.replace("'", ""))] = key
        self._words: set[str] = set()
        self._by_initials: dict[str, list[str]] = {}
        for name in self._whole_names:
            words = [word for word in split_entry(name) if word.isalpha()]
            self._words.update(words)
            initials = "".join(word[0] for word in words)
            self._by_initials.setdefault(initials, []).append(name)

    def names(self) -> Iterator[Part]:
        """Yield every name in the line."""
        for start in range(len(self._tokens)):
            if self._tokens.splits_a_word(start):
                continue
            yield from self._groups_at(start)
            yield from self._each_of_a_kind_at(start)
            yield from self._counted_in_words_at(start)
            yield from self._by_initials_at(start)
            if key := self._without_apostrophe.get(self._tokens[start].text):
                yield from self._parts_for(key, start, start + 1)
            written = list(self._written_at(start))
            yield from written
            for part in self._numbered_at(start):
                if all(part.end != other.end for other in written):
                    yield part

    def misspelt_at(self, start: int) -> Iterator[Part]:
        """Yield unsure names for a token that is near a word of somebody's name."""
        typed = self._tokens[start].text
        alike = [word for word in self._words if word[0] == typed[0]]
        likely = closest(typed, alike, _NEAR_ENOUGH) if len(typed) > 2 else None
        if not likely:
            return
        candidates = [(likely, start + 1)]
        if self._tokens[start + 1].kind == "number":
            candidates.append((f"{likely}-{self._tokens[start + 1].text}", start + 2))
        for text, end in candidates:
            for part in self._parts_for(text, start, end):
                yield part._replace(sure=False, cost=ABBREVIATION_COST)

    def _groups_at(self, start: int) -> Iterator[Part]:
        """Yield the parts for `.`, `everyone`, `enemies`, a pattern and the like."""
        tokens = self._tokens
        token = tokens[start]
        for name, listed in GROUPS.items():
            for text in listed.split(", "):
                if matches_at(tokens, start, words := split_entry(text)):
                    yield Part("name", start, start + len(words), (name,))
        if token.text == "." and not token.glued:
            yield Part("name", start, start + 1, (".",))
        if token.text in EVERYBODY:
            yield Part("everybody", start, start + 1)
        word = tokens.words[token.word]
        if not token.glued and ("*" in word or "?" in word):
            yield from self._parts_for(word, start, tokens.end_of_word(start))

    def _written_at(self, start: int) -> Iterator[Part]:
        """Yield the longest name that begins at a token, and any shorter one before a number."""
        longer: Part | None = None
        for end in reversed(self._possible_ends(start)):
            if longer and not self._may_stop_short(start, end, longer):
                continue
            cost = self._cost(start, end)
            if cost and start == 0 and len(self._tokens[start].text) == 1:
                continue  # the `c` that begins a line is not the Cave Troll
            for part in self._parts_for(self._tokens.as_typed(start, end), start, end):
                longer = part
                yield part._replace(cost=cost)

    def _may_stop_short(self, start: int, end: int, longer: Part) -> bool:
        """Return whether `goblin` may be the name in `goblin 2`. In `goblin boss` it may not."""
        following = self._tokens[end]
        if following.glued:
            return False
        if following.kind == "number":
            return True
        # As in a spelled-out command, words that are each a key name several.
        words = self._tokens.as_typed(start, longer.end).split()
        return all(word in self._party.creatures for word in words)

    def _possible_ends(self, start: int) -> list[int]:
        """Return the positions at which a name that begins at `start` could end."""
        tokens = self._tokens
        ends = []
        for position in range(start, min(start + _LONGEST_NAME, len(tokens))):
            if not self._may_be_in_a_name(start, position):
                break
            end = position + 1
            spaced = " " in tokens.as_typed(start, end)
            sign_follows = tokens[end].glued and tokens[end].text in ("+", "-", "/")
            if tokens[position].kind == "symbol" or tokens.splits_a_word(end):
                continue
            if not (spaced and sign_follows and tokens[position].kind == "number"):
                ends.append(end)
        # An odd name, such as `R2-D2` or `13`, is taken where it is typed whole.
        word = tokens.words[tokens[start].word]
        is_bare = not tokens[start].glued and word[0].isalnum() and word[-1].isalnum()
        if is_bare and plain_slug(word) in self._whole_names:
            ends.append(tokens.end_of_word(start))
        return sorted(set(ends))

    def _may_be_in_a_name(self, start: int, position: int) -> bool:
        """Return whether a token could be the next piece of a name that begins at `start`."""
        tokens = self._tokens
        token = tokens[position]
        is_first = position == start
        if token.kind == "symbol":
            between = token.glued and tokens[position + 1].glued
            if token.text == "#":
                return not is_first
            return not is_first and between and token.text in ("-", "_")
        if token.kind == "number":
            return not is_first
        if token.kind == "dice":
            return is_first and token.text[0] == "d" and self._starts_a_word("d")
        word = plain_slug(token.text)
        if word in self._words:
            return True
        if not is_first and self._parts.at(position):
            return False  # the `a` of `give orc a potion` is not the start of Orc Archer
        if is_first and word in self._by_initials and tokens[position + 1].glued:
            return True
        return any(self._starts_a_word(form) for form in (word, *singulars(word)))

    def _starts_a_word(self, start: str) -> bool:
        return bool(start) and any(word.startswith(start) for word in self._words)

    def _cost(self, start: int, end: int) -> int:
        """Return what it costs to take a filler or a verb for the mere start of a name."""
        if end > start + 1 or plain_slug(self._tokens[start].text) in self._words:
            return 0
        if any(part.kind not in _NOUNS for part in self._parts.at(start)):
            return ABBREVIATION_COST
        return 0

    def _numbered_at(self, start: int) -> Iterator[Part]:
        """Yield names such as `goblins 1, 2 and 4`, `g1,3` and `g1 to g3`."""
        tokens = self._tokens
        end = start
        while tokens[end].kind == "word" and self._may_be_in_a_name(start, end):
            end += 1
        if end == start or not tokens[end].text.isdigit():
            return
        stem = tokens.as_typed(start, end)
        hyphen = "-" if len(stem) > 1 else ""
        numbers = tokens[end].text
        end += 1
        while step := self._next_number(end, stem, spaces=not tokens[end - 1].glued):
            separator, end = step
            numbers += separator + tokens[end - 1].text
            if tokens.splits_a_word(end):
                return
            if tokens[end].glued and tokens[end + 1].glued and tokens[end + 1].text.isdigit():
                continue  # `g1,3` is not the end of `g1,3,4`
            for form in (stem, *singulars(stem)[:1]):
                yield from self._parts_for(f"{slug(form)}{hyphen}{numbers}", start, end)

    def _next_number(self, position: int, stem: str, *, spaces: bool) -> tuple[str, int] | None:
        """Return how a list of copies goes on here, as "," or "-", and where that number ends."""
        tokens = self._tokens
        text = tokens[position].text
        is_range = text in _RANGE_WORDS or (text == "-" and tokens[position].glued)
        if is_range and tokens[position + 1].text == stem.lower():
            position += 1
        if is_range or text in JOINTS:
            position += 1
        elif not spaces:
            return None
        if not tokens[position].text.isdigit():
            return None
        return "-" if is_range else ",", position + 1

    def _each_of_a_kind_at(self, start: int) -> Iterator[Part]:
        """Yield `goblins` for `each goblin`."""
        kind = self._tokens[start + 1].text
        if self._tokens[start].text in ("each", "every") and kind in self._words:
            for plural in sorted(plurals(kind), key=len)[:1]:
                yield from self._parts_for(plural, start, start + 2)

    def _by_initials_at(self, start: int) -> Iterator[Part]:
        """Yield the Goblin Boss for `gb`, unless those letters are a word or start a name."""
        letters = self._tokens[start].text
        if len(letters) < 2 or self._parts.at(start) or self._starts_a_word(letters):
            return
        if self._tokens.splits_a_word(start + 1):
            return
        names = [name for name in self._by_initials.get(letters, ()) if not name[-1].isdigit()]
        for name in sorted(names):
            for part in self._parts_for(name, start, start + 1):
                yield part._replace(sure=part.sure and len(names) == 1)

    def _counted_in_words_at(self, start: int) -> Iterator[Part]:
        """Yield the copy that `second goblin`, `2nd goblin` or `goblin number two` means."""
        first, second, third = [self._tokens[start + offset].text for offset in range(3)]
        if first in ORDINALS:
            kind, number, length = second, str(ORDINALS.index(first) + 1), 2
        elif first.isdigit() and second in ("st", "nd", "rd", "th"):
            kind, number, length = third, first, 3
        elif second in ("number", "no", "num"):
            kind, number, length = first, third, 3
        else:
            kind, number, length = first, second, 2
            if number not in NUMBERS:
                return
        if number in NUMBERS:
            number = str(NUMBERS.index(number))
        if number.isdigit() and len(kind) > 1 and self._starts_a_word(kind):
            yield from self._parts_for(f"{kind}-{number}", start, start + length)

    def _parts_for(self, text: str, start: int, end: int) -> Iterator[Part]:
        """Yield the part for a name, or an unsure part for each creature that it could mean."""
        if text not in self._meanings:
            self._meanings[text] = self._look_up(text)
        meanings = self._meanings[text]
        for values in meanings:
            yield Part("name", start, end, values, sure=len(meanings) == 1)

    def _look_up(self, text: str) -> list[tuple[str, ...]]:
        """Return each thing that a name could mean, as the words that a command would take."""
        try:
            found = targets(self._party, text, dead=True)
        except AmbiguousName as error:
            return [(correction.meant,) for correction in error.corrections[:_MOST_CHOICES]]
        except BadInput:
            return []
        if found and all(target.by_name for target in found):
            return [tuple(_as_argument(target.creature.key) for target in found)]
        # A word for several stays as it is, since it passes over the dead and the away.
        return [(text.lower().replace(" ", "-"),)]


def _as_argument(key: str) -> str:
    """Return a key in a form that a command will not take for an option."""
    return slug(key) if key.startswith("-") else key


def everybody(party: Party, parts: Parts) -> Iterator[Part]:
    """Yield the names that `everyone` stands for: the party, unless foes are there too."""
    for part in parts.of_kind("everybody"):
        if not party.foes:
            yield Part("name", part.start, part.end, ("party",), inner=(part,))
            continue
        for values in (("party",), ("foes",), ("party", "foes")):
            yield Part("name", part.start, part.end, values, sure=False, inner=(part,))


def lists(parts: Parts, of: str, kind: str) -> Iterator[Part]:
    """Yield a part of `kind` for each run of one or more parts, such as `marcus, wren and odo`."""
    pending = deque(part._replace(kind=kind, inner=(part,)) for part in parts.of_kind(of))
    while pending:
        run = pending.popleft()
        yield run
        for position in _after_joints(parts, run.end):
            for following in parts.at(position, of):
                parts.count_step()
                # One doubt is enough to offer, and several would multiply.
                if run.sure or following.sure:
                    longer = _extended(run, following)
                    if position == run.end and parts.tokens[position].text in AUXILIARIES:
                        longer = longer._replace(sure=False)
                    pending.append(longer)


def _after_joints(parts: Parts, position: int) -> Iterator[int]:
    """Yield this position, and those after any `,`, `and` or `the` that stands here."""
    yield position
    while parts.tokens[position].text in (",", "and", "&", "the"):
        position += 1
        yield position


def _extended(run: Part, following: Part) -> Part:
    """Return a run with one more part. A verb that merely starts a name leaves it in doubt."""
    is_doubtful = following.kind == "name" and (run.cost or following.cost)
    return run._replace(
        end=following.end,
        values=run.values + following.values,
        cost=run.cost + following.cost,
        sure=run.sure and following.sure and not is_doubtful,
    )
