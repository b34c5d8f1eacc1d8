"""Notes for Obsidian's Fantasy Statblocks: YAML in `statblock` fences, or in the front matter."""

import re
from collections.abc import Sequence
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hpcli.model.errors import BadInput
from hpcli.model.words import fold

from .fields import Field, Found, Monster, Skipped, as_list, prose
from .headings import Headings
from .yaml_text import read_fields

FORMAT = "Fantasy Statblocks"

# The keys that only say how a note looks.
_LAYOUT = (
    "layout", "statblock", "image", "columns", "columnwidth", "columnheight", "forcecolumns",
    "dice", "render", "aliases", "obsidianuimode", "cssclass", "cssclasses", "bestiary", "note",
)  # fmt: skip
# The keys that name another monster to start from, with the one that counts most first.
_PARENTS = ("monster", "creature", "extends")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)?(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_MOST_LINES = 1_000
_BLOCKS = MarkdownIt("commonmark").disable("inline")


def split_front_matter(text: str) -> tuple[str, str]:
    """Return a note's front matter, and the note with blank lines in its place."""
    found = _FRONT_MATTER.match(text)
    if found is None:
        return "", text
    return found[1] or "", "\n" * found[0].count("\n") + text[found.end() :]


def read(front_matter: str, body: str, label: str, headings: Headings) -> list[Found]:
    """Return the monsters of a note's fences and of its front matter. There may be none."""
    fences = _fences(body)
    try:
        front = _fields_of(front_matter)
    except BadInput as error:
        return [Skipped(label, str(error))]
    is_front_a_monster = _has_hp(front, headings) or bool(_values(front, "extends"))

    found: list[Found] = []
    is_front_shown = False
    for line, source in fences:
        place = label if len(fences) == 1 else f"{label}, line {line}"
        try:
            fields = _fields_of(source)
        except BadInput as error:
            found.append(Skipped(place, str(error)))
            continue
        if is_front_a_monster and _is_about(fields, _name_of(front, label)):
            is_front_shown = True
            if not _has_hp(fields, headings):
                fields = _laid_over(front, fields)
        found.append(_monster(fields, place, label))
    is_front_left_over = is_front_a_monster and not is_front_shown
    if is_front_left_over and (fences or _is_full_stat_block(front, headings)):
        found.insert(0, _monster(front, label, label))
    return found


def _fences(body: str) -> list[tuple[int, str]]:
    """Return the line number and the content of each `statblock` fence, in callouts too."""
    if "statblock" not in body:
        return []
    fences = []
    lines = body.split("\n")
    for token in _BLOCKS.parse(body):
        if token.type != "fence" or token.map is None:
            continue
        language = token.info.strip()
        if language == "statblock":
            start, end = token.map
            fences.append((start + 1, token.content or _rest_of_fence(lines, end, token)))
    return fences


def _rest_of_fence(lines: list[str], start: int, fence: Token) -> str:
    """Return the lines of a fence that only opens with `>`. Obsidian keeps those in the callout."""
    is_closed = fence.markup in lines[start - 1] and fence.info not in lines[start - 1]
    if is_closed:
        return ""
    rest = takewhile(lambda line: fence.markup not in line, lines[start : start + _MOST_LINES])
    return "\n".join(rest)


def _fields_of(source: str) -> list[Field]:
    """Return the fields of some YAML, with the meanings that the plugin itself gives to some."""
    fields = []
    for field in read_fields(source):
        if field.name.lower() in _LAYOUT:
            field = field._replace(meaning="layout")
        elif field.name.lower() == "modifier" and field.meaning is None:
            field = field._replace(meaning="initiative")
        fields.append(field)
    return fields


def _values(fields: Sequence[Field], key: str) -> list[str]:
    """Return the texts under a key, which may have one or a list."""
    texts: list[str] = []
    for field in fields:
        if field.name.lower() == key:
            texts.extend(prose(item) for item in as_list(field.value))
    return texts


def _has_hp(fields: Sequence[Field], headings: Headings) -> bool:
    return any(field.meaning in ("hp", "dice") for field in headings.label(fields))


def _is_full_stat_block(front: Sequence[Field], headings: Headings) -> bool:
    """Return whether front matter is a stat block, and not an index to one in the note's text."""
    is_marked = any(field.name.lower() == "statblock" for field in front)
    has_armor = any(field.meaning == "armor" for field in headings.label(front))
    return is_marked or has_armor or bool(_values(front, "name"))


def _name_of(fields: Sequence[Field], label: str) -> str:
    """Return the name in the fields, or else that of the note's file."""
    names = _values(fields, "name") or _values(fields, "title")
    return names[0] if names else re.split(r"[/\\]", label)[-1].rpartition(".")[0]


def _is_about(fence: Sequence[Field], name: str) -> bool:
    """Return whether a fence shows the note's own monster: by this name, or by none."""
    named = _values(fence, "name")
    for key in _PARENTS:
        named += _values(fence, key)
    return not named or fold(named[0]) == fold(name)


def _laid_over(front: Sequence[Field], fence: Sequence[Field]) -> list[Field]:
    """Return the fields of the front matter, as changed by a fence that shows that monster."""
    changes = [field for field in fence if field.name.lower() not in ("monster", "creature")]
    changed = {field.name.lower() for field in changes}
    return [field for field in front if field.name.lower() not in changed] + changes


def _monster(fields: Sequence[Field], place: str, label: str) -> Monster:
    """Return a monster whose `extends` has the names that stood in its fields."""
    parents: list[str] = []
    for key in _PARENTS:
        parents += _values(fields, key)
    own = [field for field in fields if field.name.lower() not in _PARENTS]
    if not parents and not _values(own, "name"):
        own.insert(0, Field("the note's name", _name_of(own, label), "name"))
    return Monster(place, FORMAT, own, extends=parents)


def title_in(front_matter: str) -> str:
    """Return the name or the title that a note's front matter gives, if any."""
    fields = read_fields(front_matter)
    names = _values(fields, "name") or _values(fields, "title")
    return names[0] if names else ""
