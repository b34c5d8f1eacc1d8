"""Sorting a line's words by what they can be, and joining those in a row into phrases.

An amount or a duration is only found here. The command that gets its text parses it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain

from hpcli.model.condition_terms import known_names
from hpcli.model.party import Party
from hpcli.model.validation import SHORT_NAMES
from hpcli.model.words import fold, is_one_slip, lookup, lookup_noun, plurals, singulars
from hpcli.rules.defences import known_types

from . import finding_names, vocabulary
from .fit import Context, OptionShape
from .parts import Part, Parts, Tokens, phrase, split_entry

# Each kind of phrase, and the rows of parts that make one. A later kind may use an earlier one.
PHRASES = {
    "blow": ["amount", "amount, type", "amount, damage, type", "type, amount"],
    "blow to": ["blow, to, who", "blow, damage, to, who"],
    "attack": ["name, hits, who", "name, crits, who"],
    "attack by": ["who, attacks, who"],
    "healing by": ["name, heals, who"],
    "slap by": ["name, slaps, who"],
    "summoner": ["name, summons"],
    "duration": ["clock", "turns", "rounds"],
    "for number": ["for, number"],
    "rate": ["per, unit"],
    "change": ["field, amount", "amount, field", "field, to, amount"],
    "defence and types": ["defence, types", "defence, to, types"],
    "copies": ["times, amount", "amount, times"],
    "goods": ["supply name", "unknown"],
    "quantity": ["goods, amount", "amount, goods", "goods, to, amount"],
    "price": ["for, amount, supply name"],
    "placing": ["who, number", "who, to, number"],
}

_Entry = tuple[tuple[str, ...], str, tuple[str, ...]]  # its words, its kind and its values

_SHORTEST_GUESS = 3  # letters
_SIGNS = {"+": "+", "+=": "+", "-": "-", "-=": "-"}
_CLOCK_UNITS = ("w", "d", "h", "m")
_LONGEST_NUMBER = 9  # digits
# The kind of part that is an option's value, by what its help calls that value.
_VALUE_KINDS = {
    "NAME": "who",
    "AMOUNT": "amount",
    "N": "number",
    "DURATION": "clock",
    "WORD": "weapon",
}


def sort_words(tokens: Tokens, context: Context) -> Parts:
    """Return everything that each word or run of words in a line can be.

    The order matters, since each step may look at the parts that the earlier ones found.
    """
    party = context.party
    fixed, own = _fixed_words(), _words_of(party)
    known_words = list(dict.fromkeys(fixed.words() + own.words()))
    parts = Parts(tokens)
    finder = finding_names.CreatureFinder(party, parts)
    parts.add(_known_words(tokens, (own, fixed), context))
    parts.add(_punctuation(parts))
    for start, token in enumerate(tokens.all):
        sign = _SIGNS.get(token.text, "")
        parts.add(_amounts(tokens, start, sign))
        parts.add(_durations(parts, start, sign))
    parts.add(_chances(tokens))
    parts.add(finder.names(known_words))
    parts.add(_unknown_words(parts, known_words, finder.words))
    parts.add(finding_names.new_names(parts))
    parts.add(finding_names.lists(party, parts, "name", "who"))
    parts.add(finding_names.lists(party, parts, "type", "types"))
    parts.add(finding_names.everybody(party, parts))
    for kind, forms in PHRASES.items():
        for form in forms:
            first, *rest = form.split(", ")
            for part in parts.of_kind(first):
                parts.add(phrase(kind, run, part.values) for run in parts.runs(part, rest))
    return parts


class _Lexicon:
    """Known words and runs of words, each with the kind and the values of the part it makes."""

    def __init__(self) -> None:
        self._by_first_word: dict[str, list[_Entry]] = defaultdict(list)

    def add(self, texts: Iterable[str], kind: str, *values: str) -> None:
        for text in texts:
            if words := split_entry(text):
                self._by_first_word[words[0]].append((words, kind, values))

    def add_table(self, table: Mapping[str, str], kind: str) -> None:
        """Enter the words of a table such as `{"h": "hour, hours"}`, with their key as value."""
        for value, listed in table.items():
            self.add(listed.split(", "), kind, *value.split(", "))

    def add_names(self, words: Iterable[str], kind: str) -> None:
        """Enter words that are their own value."""
        for word in words:
            self.add([word], kind, word)

    def add_nouns(self, nouns: Iterable[str], kind: str) -> None:
        """Enter words that are their own value, in the singular and the plural."""
        for noun in nouns:
            self.add([noun, *plurals(noun), *singulars(noun)], kind, noun)

    def words(self) -> list[str]:
        return [word for words, _, _ in chain(*self._by_first_word.values()) for word in words]

    def parts_at(self, tokens: Tokens, start: int) -> Iterator[Part]:
        for words, kind, values in self._by_first_word.get(tokens[start].text, ()):
            if tokens.match(start, words):
                yield Part(kind, start, start + len(words), values)


@cache
def _fixed_words() -> _Lexicon:
    lexicon = _Lexicon()
    for kind, listed in vocabulary.WORDS.items():
        lexicon.add(listed.split(", "), kind)
    lexicon.add(vocabulary.FILLERS.split(", "), "filler")
    lexicon.add(vocabulary.JOINTS, "joint")
    lexicon.add(vocabulary.EVERYBODY, "everybody")
    lexicon.add_table(vocabulary.GROUPS, "name")
    lexicon.add_table(vocabulary.OPTIONS, "option")
    lexicon.add_table(vocabulary.UNITS, "unit")
    lexicon.add_table(vocabulary.DEFENCES, "defence")
    lexicon.add_table(vocabulary.WEAPONS, "weapon")
    lexicon.add_names(vocabulary.DAMAGE_TYPES, "type")
    lexicon.add_names(map(fold, vocabulary.FIELDS.split(", ")), "field")
    lexicon.add_names([*SHORT_NAMES, *SHORT_NAMES.values()], "field")
    lexicon.add_names([*known_names(), *vocabulary.CONDITIONS.split(", ")], "condition name")
    lexicon.add_table(vocabulary.OTHER_ADJECTIVES, "condition name")
    lexicon.add_table(vocabulary.CONDITION_VERBS, "inflict")
    lexicon.add_table(vocabulary.ENDING_VERBS, "ending")
    return lexicon


def _words_of(party: Party) -> _Lexicon:
    lexicon = _Lexicon()
    lexicon.add_names(known_types(party), "type")
    lexicon.add_names(party.rules.recoveries, "recovery")
    lights = [name for name in vocabulary.LIGHTS if not lookup_noun(name, party.timers)]
    lexicon.add_nouns([*party.timers, *lights], "timer name")

    usual = vocabulary.SUPPLIES.split(", ")
    supplies = [*party.supplies, *(name for name in usual if not lookup_noun(name, party.supplies))]
    money = next((key for key in supplies if lookup(key, vocabulary.MONEY)), "gold")
    other_words = [word for word in vocabulary.MONEY if not lookup(word, party.supplies)]
    lexicon.add(other_words, "supply name", money)
    lexicon.add_nouns([name for name in supplies if name not in other_words], "supply name")

    everybody = party.creatures.values()
    held = {condition.name for creature in everybody for condition in creature.conditions}
    lexicon.add_names({*party.rules.conditions, *held}, "condition name")
    lexicon.add_names({name for one in everybody for name in one.counters}, "counter name")
    numbers = {key for one in everybody for key, value in one.own.items() if type(value) is int}
    lexicon.add_names(set(map(fold, numbers)), "field")
    return lexicon


def _known_words(tokens: Tokens, lexicons: Iterable[_Lexicon], context: Context) -> Iterator[Part]:
    """Yield the parts that the lexicons know, and the short form that may begin a command."""
    for start, token in enumerate(tokens.all):
        begins_a_command = start == 0 or tokens[start - 1].text in vocabulary.JOINTS
        if begins_a_command and token.text in context.aliases and not tokens[start + 1].glued:
            yield Part(context.aliases[token.text], start, start + 1)
        is_somebody = token.text in context.party.creatures
        found = [part for lexicon in lexicons for part in lexicon.parts_at(tokens, start)]
        for part in dict.fromkeys(found):
            if not (is_somebody and part.kind in ("filler", "joint")):
                yield part


def _punctuation(parts: Parts) -> Iterator[Part]:
    """Yield a filler for a last full stop, and for what comes before `ac` in `--ac` or `odo.ac`."""
    tokens = parts.tokens
    for position, token in enumerate(tokens.all):
        is_full_stop = token.text in (".", "!") and token.glued and position == len(tokens) - 1
        opens_a_field = token.text == "--" or (token.text == "." and token.glued)
        if is_full_stop or (opens_a_field and parts.at(position + 1, "field", "defence")):
            yield Part("filler", position, position + 1)


def _unknown_words(parts: Parts, known_words: list[str], name_words: set[str]) -> Iterator[Part]:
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
        if parts.covered.issuperset(range(start, end)):
            continue
        typed = tokens.as_typed(start, end).lower()
        # The first letter must agree, or `will` would suggest `kill`.
        likely = [word for word in known_words if word[0] == typed[0] and _is_near(typed, word)]
        likely += [word for word in sorted(name_words) if _is_near(typed, word)]
        yield Part("unknown", start, end, (typed, *likely), cost=1)


def _is_near(typed: str, word: str) -> bool:
    """Return whether what was typed is a slip for a word, the start of it, or a form of it."""
    if min(len(typed), len(word)) < _SHORTEST_GUESS:
        return False
    is_a_form = re.fullmatch(rf"{re.escape(word.removesuffix('e'))}.?(s|ed|ing)", typed)
    return bool(is_a_form) or word.startswith(typed) or is_one_slip(typed, word)


# Amounts, durations and chances


def _amounts(tokens: Tokens, start: int, sign: str) -> Iterator[Part]:
    """Yield each "amount" that starts at a token, and a "number" too if it has no dice.

    The token may be a `sign`. That is also a "plus" or a "minus" by itself, as `g2 -prone` needs.
    """
    if sign:
        yield Part("plus" if sign == "+" else "minus", start, start + 1)
    for text, end in _sums(tokens, start + len(sign), sign):
        amount = Part("amount", start, end, (text,), sign)
        if text.isdigit():
            yield amount._replace(kind="number")
        if sign == "-" and ("-" in text or ("+" in text and "d" not in text)):
            # The first sign of `-5-4` may cover the whole sum, or only the 5.
            amount = amount._replace(sure=False)
            yield amount._replace(values=(text.translate(str.maketrans("+-", "-+")),))
        yield amount


def _term(tokens: Tokens, position: int) -> str | None:
    """Return the whole number or the dice at a position, as a command spells them."""
    token = tokens[position]
    if token.kind == "dice":
        return f"1{token.text}" if token.text.startswith("d") else token.text
    digits = token.text.replace(",", "")
    if token.kind == "number" and digits.isdigit() and len(digits) <= _LONGEST_NUMBER:
        return digits
    return None


def _sums(tokens: Tokens, position: int, sign: str) -> Iterator[tuple[str, int]]:
    """Yield the text and the end of each amount that begins at a position, after any `sign`.

    `d6+1` is one amount. With spaces, `d6 + 1` may be one, or its first term may stand alone.
    """
    text = _term(tokens, position)
    end = position + 1
    while text:
        operator = tokens[end]
        term = _term(tokens, end + 1)
        is_unspaced = operator.glued and tokens[end + 1].glued
        operators = ("+", "-", "*", "x", "/") if "d" in text else ("+", "-", "*", "x")
        if not (term and is_unspaced and operator.text in operators):
            yield text, end
            if not term or operator.text != "+" or (sign and "d" not in text):
                return
        text += operator.text + term
        end += 2


def _durations(parts: Parts, start: int, sign: str) -> Iterator[Part]:
    """Yield "clock" parts such as `1h30m`, and "turns" and "rounds" parts with their number."""
    for number, unit in _measures(parts, start + len(sign)):
        if unit.text in _CLOCK_UNITS:
            clock = Part("clock", start, unit.end, (number + unit.text,), sign)
            yield from _with_smaller_units(parts, clock)
        else:
            yield Part(unit.text, start, unit.end, (number,), sign)


def _measures(parts: Parts, position: int) -> Iterator[tuple[str, Part]]:
    """Yield the number and the unit of `2 hrs` or `1d4+1 rounds`.

    `1d4 h` keeps its space. The run-together `1d4h` is left for the command to refuse.
    """
    for number, end in _sums(parts.tokens, position, ""):
        for unit in parts.at(end, "unit"):
            if number.isdigit():
                yield number, unit
            elif "d" in number:
                needs_space = unit.text == "h" and not parts.tokens[end].glued
                yield (f"{number} " if needs_space else number), unit


def _with_smaller_units(parts: Parts, clock: Part) -> Iterator[Part]:
    """Yield a duration, and the longer ones that go on as `1h 30m` does."""
    yield clock
    smaller = _CLOCK_UNITS[_CLOCK_UNITS.index(clock.text[-1]) + 1 :]
    for number, unit in _measures(parts, clock.end):
        if unit.text in smaller:
            longer = clock._replace(end=unit.end, values=(clock.text + number + unit.text,))
            yield from _with_smaller_units(parts, longer)


def _chances(tokens: Tokens) -> Iterator[Part]:
    """Yield a "chance" for `1 in 6`, `1-in-6` and `25%`."""
    for start, token in enumerate(tokens.all):
        if token.kind != "number":
            continue
        if tokens[start + 1].text == "%":
            yield Part("chance", start, start + 2, (f"{token.text}%",))
        for joint in (("in",), ("-", "in", "-")):
            sides = start + 1 + len(joint)
            if tokens.match(start + 1, joint) and tokens[sides].kind == "number":
                yield Part("chance", start, sides + 1, (f"{token.text}in{tokens[sides].text}",))


# Options


def options_in(parts: Parts, options: Sequence[OptionShape]) -> Iterator[Part]:
    """Yield a part for each way in which the line holds one of a command's options.

    Its kind is the option's flag, and its values are the words that spell it out.
    """
    for option in options:
        for flag in (option.flag, *option.aliases):
            yield from _spelled_out(parts, option, flag)
        for label in parts.of_kind("option"):
            if label.text == option.flag:
                yield from _labelled(parts, option, label)
                yield from _with_value_before(parts, option, label)


def _spelled_out(parts: Parts, option: OptionShape, flag: str) -> Iterator[Part]:
    """Yield the option wherever it has this flag. Any word will then do as its value."""
    tokens = parts.tokens
    words = split_entry(flag)
    for start in range(len(tokens)):
        if not tokens.match(start, words) or tokens[start].glued:
            continue
        label = Part("option", start, start + len(words), (option.flag,))
        yield from _labelled(parts, option, label)
        first = label.end + (tokens[label.end].text == "=")
        if option.value is not None and first < len(tokens) and not tokens[label.end].hyphenated:
            text = tokens.untidied[tokens[first].word].removeprefix(f"{flag}=")
            word = Part("text", first, tokens.end_of_word(first), (text,), cost=1)
            yield _with_value(option, [label, word], word)


def _labelled(parts: Parts, option: OptionShape, label: Part) -> Iterator[Part]:
    """Yield the option for a switch such as `crit`, and for `hp 9` and `hp=9`."""
    if option.value is None:
        yield label._replace(kind=option.flag)
    elif option.value in _VALUE_KINDS:
        label = label._replace(end=label.end + (parts.tokens[label.end].text == "="))
        for _, value in parts.runs(label, [_VALUE_KINDS[option.value]]):
            yield _with_value(option, [label, value], value)


def _with_value_before(parts: Parts, option: OptionShape, label: Part) -> Iterator[Part]:
    """Yield the option for `9 hp` and `wren is surprised`."""
    is_a_preposition = parts.tokens[label.start].text in vocabulary.PREPOSITIONS
    if option.value in _VALUE_KINDS and not is_a_preposition:
        for value in parts.of_kind(_VALUE_KINDS[option.value]):
            if label.start in parts.after(value.end, "is"):
                yield _with_value(option, [value, label], value)


def _with_value(option: OptionShape, run: list[Part], value: Part) -> Part:
    """Return the part of an option with its value. Several names repeat the flag if they may."""
    texts = (value.signed_text, *value.values[1:])
    if not option.repeats:
        texts = (",".join(texts),)
    words = tuple(word for text in texts for word in (option.flag, text))
    return phrase(option.flag, run, words)
