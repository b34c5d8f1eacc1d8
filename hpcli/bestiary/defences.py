"""Defences and regeneration as games word them.

Each phrase stands alone. It goes on the sheet if all of it is understood, and is otherwise
recalled in its own words when it matters.
"""

import re
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from hpcli.model.condition_terms import known_names
from hpcli.model.party import Moment

from .fields import DEFENCES, NOES, TYPES, Field, Meaning, prose, usual_meaning
from .numbers import is_blank
from .powers import NUMBERS, Power
from .stat_block import REGENERATION, StatBlock

_OTHER_SPELLINGS = {"electricity": "lightning", "exhausted": "exhaustion"}
_KNOWN = {*TYPES, *known_names(), *_OTHER_SPELLINGS}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_WORD = r"[^\W\d]+"
_WEAPON = rf"(?:{'|'.join(_WEAPON_TYPES)})"
_TYPE = rf"(?:{'|'.join(sorted(_KNOWN.difference(_WEAPON_TYPES)))})\b"
_WEAPONS = rf"{_WEAPON}(?:,? (?:and )?{_WEAPON})*(?: damage)?"
_LIMIT = r"(?:from|while|when|if|unless|except|but|only|that)\b"
_NONMAGICAL = re.compile(
    rf"(?:^(?:from )?|\b{_WEAPONS} (?:from )?)(?:non[- ]?magic(?:al)?|(?:normal|mundane)(?= \w))"
    rf"(?: {_WEAPONS}| weapon damage)?(?: weapons| attacks)?"
    r"(?:[,/ ]+(?:non[- ]?|that aren't |that are not |not made with )"
    r"(?P<metal>silver|adamantine)(?:ed)?(?: weapons| attacks)?)?$"
)
# A comma, shown here as a line end, is inside a phrase in `piercing, slashing from ...`, before a
# limit such as `while in shadow`, and anywhere after the likes of `all except` or `one of`.
_INNER_COMMA = re.compile(
    rf"{_WEAPON}\n(?:and |or )?{_WEAPON}|\n(?:\(|non[- ]?(?:silver|adamant)|{_LIMIT})"
    r"|^(?:\(|(?:while|when|if)\b)|^[^(\n]*(?::|\b(?:except|but|one of)\b)"
)
# The choice in `acid, cold or fire` covers all three, as does the limit in `... and fire by day`.
_END_OF_SERIES = re.compile(rf"(?:{_TYPE} )?(?:or {_TYPE}|and {_TYPE} (?!damage$|and |\d))")
_POINTS = re.compile(r"(?:dr )?(\d{1,6})(?: ?/ ?(.*)|,? ?\(?(?:bypassed by|except) ([^()]*)\)?)?")
_LONGEST_CLAUSE = 500

# In a printed line, remarks follow whichever of these comes last.
_WITH_REMARKS: tuple[Meaning, ...] = ("attacks", "damage", "special", "hp", "dice", "armor")
_MEANINGS_OF_REMARKS = {
    "immun": "immune", "half": "resist", "resist": "resist", "double": "vulnerable",
    "vulnerab": "vulnerable", "damage reduction": "reduction",
}  # fmt: skip
# As in `immune to fire, cold and poison, flies`. A list goes on to an `and`, or while it has types.
_REMARK = re.compile(
    rf"(?i)(?:^|(?<=[,;.] ))({'|'.join(_MEANINGS_OF_REMARKS)})(?:\w* to| damage from|(?<=ion)) "
    r"((?:(?:\w+(?: \d+)?, ){1,8}(?:\w+ )?and )?"
    rf"(?:[^,;.()]|\([^()]*\)|,(?= {_LIMIT}| {_TYPE}(?:[,;.]|$)))+)"
)

# The stems serve for several languages. The resistances that are left out only help with saves.
_NAMES_A_DEFENCE = re.compile(
    r"(?i)(?<![a-z])(i[mn]?mun|vuln[eé]r)|^resist|^weakness|^incorporeal$"
    r"|(?<!magic.)(?<!spell.)(?<!legendary.)(?<!channel.)(?<!turn.)r[eé]sist[ae]n"
)
_TELLS_OF_A_DEFENCE = re.compile(
    r"(?i)invulnerable|impervious|unaffected by|hardness \d"
    r"|damage reduction|subjected to \w+ damage|\b(hit|harmed|hurt|damaged) only (by|with)"
    r"|(\b(half|double|no|1/2|minimum|only \w+)|½)[- ](\w+ )?damage (from|by)"
    r"|\b(only|not|cannot) (be )?(hit|harmed|hurt|damaged) (by|with|except)"
)
_TELLS_OF_HEALING = re.compile(r"(?i)\br[eé]g[eé]n[eé]r|fast healing")
# These are about another, as `the target is immune for 24 hours` is, or a web with its own armour.
_TELLS_OF_OTHERS = re.compile(r"(?i)\b(target|victim|24 ?h(ours)?|succe\w+|AC \d+[;,])(?!\w)")
_LONGEST_REMINDER = 240  # of one sentence or power: three lines of a terminal

_HEALING = re.compile(
    r"^(?:regen(?:eration)?|fast healing) (\d{1,6})(?= \(|$)"
    r"|(?:regains?|regenerates?|heals?) (?:at a rate of )?(\d{1,6}|one) "
    r"(?:hit points?|hp)(?: of (?:normal )?damage)? "
    r"(?:at the start of (?:its|each)(?: of its)? turns?|(?:per|each|every) round)"
    r"(?: if it has at least (?:1|one) hit\W+point)?"
)
_CIRCUMSTANCE = re.compile(
    r"\b(when|while|only|unless|third)\b(?![^()]*\))|(?<!even )\bif\b(?! it has at least)"
    r"|(turns?|round),? (in|within|under|on|near|during|at night|as long as|provided)\b"
    r"|^fast healing \d+ \("
)
_STOPPING = re.compile(r"n.t function|not be regenerated|except|stops|^regen\w* \d+ \(")
_STOPPER = re.compile(
    rf"(?<!good )(?<!evil )\b({'|'.join(TYPES)}|holy water|magic|silver|spell)(?! iron)"
)
_ZERO_HP = re.compile(r"(?i)\b0 (hit points|hp)")


class Defences:
    """The defences of one stat block: the `fields` for its sheet, and `reminders` of the rest."""

    def __init__(self, block: StatBlock, powers: Sequence[Power] = ()) -> None:
        self.fields: dict[str, Any] = {}
        self.reminders: list[tuple[Moment, str]] = []
        self._block = block
        for field in block.all(*DEFENCES):
            items = map(_item, field.value) if isinstance(field.value, list) else [field.value]
            if self._add_list(field, str(field.meaning).split()[0], prose(list(items))):
                block.use_up(field)
        for field in block.all(*_WITH_REMARKS):
            self._add_remarks(field)
        self._add_regeneration([power for power in powers if power.is_regeneration])
        for power in powers:
            if not power.is_regeneration:
                self._recall_text(power.name, power.text)
        for field in block.all(None, "note", "invalid", "morale", "to hit"):
            self._recall_text(field.name, prose(field.value))

    def _recall(self, moment: Moment, text: str) -> None:
        short = shorten(text, _LONGEST_REMINDER, placeholder=" ... (see its notes)")
        if short:
            self.reminders.append((moment, short.strip(":.* ")))

    def _recall_text(self, name: str, text: str) -> None:
        """Recall the sentences of a text that are on defences, or else all, if its name is."""
        mentions = [(moment, one) for one in _sentences(text) if (moment := _moment_for(one))]
        if not mentions and (moment := _moment_for(name)) and text.lower() not in NOES:
            mentions = [(moment, f"{name}: {text}")]
        for moment, mention in mentions:
            self._recall(moment, mention)

    def _add_remarks(self, field: Field) -> None:
        """Add the defences among the remarks of an old-school line."""
        text = REGENERATION.sub("", prose(field.value))
        for kind, types in _REMARK.findall(text):
            self._add_list(field, _MEANINGS_OF_REMARKS[kind.lower()], types)
        rest = ", ".join(_split(_REMARK.sub("", text), ","))
        if field.meaning == "armor" and re.search(r"[†‡]|\([sm]\)", rest):
            self._recall("hit", f"{field.name}: {rest}")  # a footnote on the weapons that it takes
        elif field.meaning == "hp" and not _moment_for(rest):
            self._recall("turn", rest.partition(";")[2])  # in any language, healing follows the HP
        else:
            self._recall_text("", rest)

    def _add_list(self, field: Field, meaning: str, text: str) -> bool:
        """Put each phrase of a list on the sheet or in a reminder. Return whether all fitted."""
        before = prose(self.fields)
        if meaning in ("reduction", "threshold"):
            left = [] if self._add_points(meaning, text) else [text]
        else:
            phrases = [phrase for clause in _sentences(text) for phrase in _phrases(clause)]
            left = [phrase for phrase in phrases if not self._add_types(meaning, phrase)]
        if prose(self.fields) != before:
            self._block.credit("defences", field)
        if left:
            self.reminders.append(("hit", f"{meaning}: {', '.join(left)}"))
        return not left

    def _add_points(self, key: str, written: str) -> bool:
        """Put `5/magic` or `DR 3 (bypassed by silver)` on the sheet. Return whether it could be."""
        found = _POINTS.fullmatch(written.lower())
        if found is None or key in self.fields or len(written) > _LONGEST_CLAUSE:
            return False
        bypasses = found[2] or found[3]
        exceptions = (
            [] if is_blank(bypasses) else re.split(r" ?(?:[,/] ?(?:or )?|\bor\b) ?", bypasses)
        )
        # A sheet cannot ask for `magic and silver` at once.
        if not all(re.fullmatch(rf"(?!and ){_WORD}( {_WORD})?", word) for word in exceptions):
            return False
        self.fields[key] = "/".join([found[1], *exceptions]) if exceptions else int(found[1])
        return True

    def _add_types(self, key: str, phrase: str) -> bool:
        """Put all of a phrase such as `cold` or `fire 10` on the sheet, or none. Return which."""
        first, _, rest = phrase.partition(" ")
        if (own := usual_meaning(first)) in ("immune", "resist", "vulnerable"):
            key, phrase = str(own), rest  # `vulnerable to fire` is that under any heading
        is_mythcraft = self._block.is_mythcraft
        entries = _entries(phrase, any_word=is_mythcraft)
        points = dict(entry.split() for entry in entries if " " in entry)
        # MythCraft's Resist is a rule of its own. Elsewhere it takes off a number, or else half.
        if key == "resist" and not is_mythcraft:
            key = "absorb" if points else "affinity"
        if key == "absorb" and entries and len(points) == len(entries):
            for type, number in points.items():
                if int(number):
                    self.fields.setdefault(key, {})[type] = int(number)
        elif key != "absorb" and entries and (is_mythcraft or not points):
            self.fields[key] = list(dict.fromkeys([*self.fields.get(key, []), *entries]))
        else:
            return False
        return True

    def _add_regeneration(self, powers: Sequence[Power]) -> None:
        """Add a fixed amount that always applies, and recall the text if it says any more."""
        texts = [f"{power.name}. {power.text}" for power in powers]
        heals = 0
        unless: list[str] = []
        says_more = False
        for sentence in map(str.lower, _sentences("\n".join(texts))):
            types = _STOPPER.findall(sentence) if _STOPPING.search(sentence) else []
            unless += types
            healing = _HEALING.search(sentence)
            if healing and not heals and not _CIRCUMSTANCE.search(sentence):
                heals = NUMBERS.get(healing[2]) or int(healing[1] or healing[2])
                says_more |= bool({*re.findall(r"\w+", sentence[healing.end() :])} - {*types, "or"})
            elif " " in sentence:
                says_more |= not types and not _ZERO_HP.search(sentence)
        if heals:
            stopped = {"unless": list(dict.fromkeys(unless))} if unless else {}
            self.fields["conditions"] = [{"name": "regenerating", "heals": heals, **stopped}]
        if says_more or not heals:
            self._recall("turn", " ".join(texts))
        if any(map(_ZERO_HP.search, texts)):  # every foe dies at 0 HP, but this may say otherwise
            self._recall("down", "It may not be dead: see Regeneration in its notes")


def _moment_for(text: str) -> Moment | None:
    """Return when to recall a text, if it is about the monster's own defences or regeneration."""
    if _TELLS_OF_OTHERS.search(text):
        return None
    if _NAMES_A_DEFENCE.search(text) or _TELLS_OF_A_DEFENCE.search(text):
        return "hit"
    return "turn" if _TELLS_OF_HEALING.search(text) else None


def _item(item: object) -> object:
    """Return an item of a list. A table is a phrase apart, so that its types keep their limits."""
    return item.get("name", f"; ({prose(item)});") if isinstance(item, dict) else item


def _split(text: str, separators: str) -> list[str]:
    """Return the items between any of some signs. A sign inside brackets separates nothing."""
    items = re.findall(rf"(?:\([^()]*\)|[^{separators}])+", text)
    return [item.strip() for item in items if not is_blank(item)]


def _sentences(text: str) -> list[str]:
    return _split(re.sub(r"\.(?:$|\s+(?![a-z]))", "\n", text), ";\n")


def _phrases(clause: str) -> list[str]:
    """Return the phrases of a list. Each says one thing, whatever the others say."""
    if len(clause) > _LONGEST_CLAUSE:
        return [clause]
    clause = re.sub(rf"(?i)(^|, )({_TYPE}) and (?!{_TYPE})", r"\1\2, ", clause.removeprefix("to "))
    phrases: list[str] = []
    for item in _split(clause, ","):
        if _END_OF_SERIES.match(item.lower()):
            phrases = [", ".join([*phrases, item])]
        elif phrases and _INNER_COMMA.search(f"{phrases[-1]}\n{item}".lower()):
            phrases[-1] += f", {item}"
        else:
            phrases.append(item.removeprefix("and "))
    return phrases


def _entries(phrase: str, *, any_word: bool) -> list[str]:
    """Return a sheet's entries for a phrase, or none unless every word of it is understood.

    With `any_word`, a single word is an entry even if it is no known damage type or condition.
    """
    text = " ".join(phrase.lower().replace("\u2019", "'").split()).removeprefix("to ")
    if len(text) > _LONGEST_CLAUSE:
        return []
    if any_word and re.fullmatch(rf"(?!non){_WORD}( \d{{1,6}}|(/{_WORD})*)", text):
        return [_OTHER_SPELLINGS.get(text, text)]
    from_weapons = []
    if found := _NONMAGICAL.search(text):
        text = text[: found.start()]
        types = [name for name in _WEAPON_TYPES if name in found[0]]
        if len(types) in (0, len(_WEAPON_TYPES)):
            types = ["physical"]
        from_weapons = ["/".join(filter(None, [type, "magic", found["metal"]])) for type in types]
    listed = re.findall(r"(\S+)( \d{1,6}(?!\S))?", re.sub(r",|\band\b| damage\b", "", text))
    if any(word not in _KNOWN for word, _ in listed):
        return []
    return [_OTHER_SPELLINGS.get(word, word) + points for word, points in listed] + from_weapons
