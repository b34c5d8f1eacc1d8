"""Plain text or Markdown as lines without markup, each of which knows how it was set."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .fields import prose

# Indentation means nothing in a pasted text, and Homebrewery has Markdown inside its HTML.
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable(["code", "html_block"])
# What Homebrewery and Obsidian's callouts add, apart from the words.
_DECORATION = re.compile(r"\{\{[\w,:#%.-]*|\}\}|\\(?:page|column)\w*|^\[![\w|-]+\][-+]?|^:+$|^=+$")
_HTML_ROW = re.compile(r"(?is)<tr\b[^<>]{0,200}>((?:(?!<tr\b).){0,3000}?)</tr>")
_EMPHASIS_TAG = re.compile(r"(?i)<(/?)(b|strong|i|em)>")


class Line(NamedTuple):
    """One line of text, or one whole table."""

    number: int
    text: str
    is_heading: bool = False
    is_item: bool = False  # it starts an item of a list
    is_bold: bool = False  # the whole of it is
    starts_paragraph: bool = True
    emphasized: tuple[str, ...] = ()  # its stretches in bold or italics
    rows: Sequence[Sequence[str]] = ()  # the cells of a table

    @property
    def lead(self) -> str:
        """The words in bold or italics that it starts with, if any."""
        if self.emphasized and self.text.startswith(self.emphasized[0]):
            return self.emphasized[0]
        return ""


def read_lines(text: str) -> list[Line]:
    """Return the lines that have any words."""
    lines: list[Line] = []
    rows: list[list[str]] = []
    openers = ["", ""]  # the types of the two tokens before this one
    number = 1
    text = _HTML_ROW.sub(_row_as_a_line, text)
    text = re.sub(r"(\[[-+]?\d+\])\(", r"\1 (", text)  # `3[16](9 as a man)` is no link
    for token in _MARKDOWN.parse(text):
        if token.map and not rows:
            number = token.map[0] + 1
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            lines.append(Line(number, "", rows=rows))
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(" ".join(line.text for line in _inline_lines(token, number)))
        elif token.type == "inline":
            lines.extend(_paragraph(token, number, openers))
        elif token.type == "fence":
            lines.extend(_fenced_lines(token.content, number + 1))
        openers = [openers[-1], token.type]
    return lines


def _row_as_a_line(row: re.Match[str]) -> str:
    """Return the cells of a row in HTML on one line, with as many line ends as the row had."""
    cells = re.sub(r"(?i)</?t[dh]\b[^<>]*>|\s", " ", row[1])
    return " ".join(cells.split()) + "<br>" + "\n" * row[0].count("\n")


def _paragraph(token: Token, number: int, openers: list[str]) -> list[Line]:
    """Return the lines of a paragraph or a heading."""
    lines = list(_inline_lines(token, number))
    if not lines:
        return []
    # Several lines above a rule of dashes are a paragraph, although Markdown makes a heading.
    is_heading = openers[-1] == "heading_open" and len(lines) == 1
    is_item = openers[-2] == "list_item_open"
    lines[0] = lines[0]._replace(is_heading=is_heading, is_item=is_item, starts_paragraph=True)
    return lines


def _inline_lines(token: Token, number: int) -> Iterator[Line]:
    """Yield each line in a run of text, and note what is emphasized in it."""
    text = ""
    emphasized = []
    starts = []  # where each open emphasis began
    has_bold = False
    for child in (*(token.children or ()), Token("softbreak", "", 0)):
        kind = _kind(child)
        if kind in ("text", "code_inline"):
            text += child.content
        elif kind == "open":
            starts.append(len(text))
            has_bold = has_bold or bool(
                re.fullmatch(r"(?i)strong|<(b|strong)>", child.tag or child.content)
            )
        elif kind == "close" and starts:
            start = starts.pop()
            if not starts:
                emphasized.append(_tidy(text[start:]))
        elif kind in ("softbreak", "hardbreak"):
            if words := _tidy(text):
                stretches = tuple(stretch for stretch in emphasized if stretch)
                is_bold = has_bold and stretches == (words,)
                yield Line(
                    number, words, is_bold=is_bold, starts_paragraph=False, emphasized=stretches
                )
            number += 1
            text = ""
            emphasized = []
            starts = []
            has_bold = False


def _kind(token: Token) -> str:
    """Return a token's type, with `open` and `close` for any emphasis, in Markdown or in HTML."""
    if token.type in ("strong_open", "em_open", "strong_close", "em_close"):
        return token.type.partition("_")[2]
    if token.type != "html_inline":
        return token.type
    if tag := _EMPHASIS_TAG.fullmatch(token.content):
        return "close" if tag[1] else "open"
    return "hardbreak" if re.match(r"(?i)<br\b", token.content) else "other"


def _fenced_lines(content: str, number: int) -> Iterator[Line]:
    starts_paragraph = True
    for offset, line in enumerate(content.splitlines()):
        words = _tidy(line)
        if words:
            yield Line(number + offset, words, starts_paragraph=starts_paragraph)
        starts_paragraph = not words


def _tidy(text: str) -> str:
    """Return a line with single spaces, and without decoration."""
    words = _DECORATION.sub("", prose(text)).replace("::", ":")
    return " ".join(words.split())
