"""Finding a command's options in a line: spelled out, or by their words in the vocabulary."""

from collections.abc import Iterator, Sequence

from .context import OptionShape
from .lexicon import split_entry
from .parts import Part, Parts, phrase
from .vocabulary import PREPOSITIONS

# The kind of part that is an option's value, by what its help calls that value.
_VALUE_KINDS = {
    "NAME": "who",
    "AMOUNT": "amount",
    "N": "number",
    "DURATION": "clock",
    "WORD": "weapon",
}


def spoken_options(parts: Parts, options: Sequence[OptionShape]) -> Iterator[Part]:
    """Yield a part for each way in which the line holds one of a command's options.

    Its kind is the option's flag, and its values are the words that spell it out.
    """
    for option in options:
        for flag in (option.flag, *option.aliases):
            yield from _spelled_out(parts, option, flag)
        for label in parts.of_kind("option"):
            if label.text != option.flag:
                continue
            if option.value is None:
                yield label._replace(kind=option.flag)
                continue
            yield from _with_value_after(parts, option, label)
            if parts.tokens[label.start].text not in PREPOSITIONS:
                yield from _with_value_before(parts, option, label)


def _spelled_out(parts: Parts, option: OptionShape, flag: str) -> Iterator[Part]:
    """Yield the option wherever it has this flag. Any word will then do as its value."""
    tokens = parts.tokens
    words = split_entry(flag)
    for start in range(len(tokens)):
        label = Part(option.flag, start, start + len(words), (option.flag,))
        if not tokens.match(start, words) or tokens[start].glued:
            continue
        if option.value is None:
            yield label
            continue
        yield from _with_value_after(parts, option, label)
        first = label.end + (tokens[label.end].text == "=")
        if first < len(tokens) and not tokens[label.end].hyphenated:
            text = tokens.untidied[tokens[first].word].removeprefix(f"{flag}=")
            word = Part("text", first, tokens.end_of_word(first), (text,), cost=1)
            yield _with_value(option, [label, word], word)


def _with_value_after(parts: Parts, option: OptionShape, label: Part) -> Iterator[Part]:
    """Yield the option for `hp 9` and `hp=9`."""
    if parts.tokens[label.end].text == "=":
        label = label._replace(end=label.end + 1)
    for _, value in parts.runs(label, [_VALUE_KINDS.get(option.value or "", "")]):
        yield _with_value(option, [label, value], value)


def _with_value_before(parts: Parts, option: OptionShape, label: Part) -> Iterator[Part]:
    """Yield the option for `9 hp` and `wren is surprised`."""
    for value in parts.of_kind(_VALUE_KINDS.get(option.value or "", "")):
        if label.start in parts.after(value.end, "is"):
            yield _with_value(option, [value, label], value)


def _with_value(option: OptionShape, run: list[Part], value: Part) -> Part:
    """Return the part of an option with its value. Several names repeat the flag if they may."""
    texts = (value.signed_text, *value.values[1:])
    if not option.repeats:
        texts = (",".join(texts),)
    words = tuple(word for text in texts for word in (option.flag, text))
    return phrase(option.flag, run, words)
