"""A monster's `attacks`, from phrases such as `2 claws +7 (1d6+4)` or from its actions.

Its best routine for a turn is taken. One with two readings is refused. Texts are in lower case.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from string import capwords
from typing import NamedTuple

from hpcli.model.errors import BadInput
from hpcli.model.probability import average
from hpcli.rules.arms import parse_attack
from hpcli.rules.defences import DAMAGE_TYPES

from .fields import TYPES, prose
from .powers import NUMBERS, Power, spell_out
from .stat_block import ALWAYS_HITS, StatBlock, armor, attack_bonus

_LONGEST_TEXT = 1_000  # of one action, or of a list of attacks
_MOST_ACTIONS = 40
_USUAL_ARMOR = 14  # against which the best of several attacks is chosen
_COUNT = rf"(?:[1-9]\d?(?![\d-]|d\d)|(?:{'|'.join(NUMBERS)})(?![\w-]))"
_TYPE = rf"(?:{'|'.join(TYPES)}|electricity|negative energy)\b"
# As in `7 (1d8 + 3) piercing damage` or `1d8+3/19-20`. Any other word could change its meaning.
_DAMAGE = re.compile(
    r"(?:\d+ \((?=\d*d\d))?(\d*d\d+(?:kh1| ?[-+] ?\d+(?![\dd]))?|1-\d+|\d+(?![\d-]))\)?"
    rf"(?: \(\d+\))?(?:/(?:1\d- ?20|[x\u00d7]\d))*(?: ({_TYPE}))?(?: damage| points?| ?hp| each)?"
    r"(?=$|[.,;)]|-or | ?\+ ?(?:[a-z]|\d+d\d)| \(| (?:plus|and|or|in melee) )"
)
_PLUS = re.compile(r"(?:(?:, |-)or \d[^.,]*?[,-]|,)? ?(?:plus|and|\+) ?")  # past any other grip
_OTHER_GRIP = re.compile(r"^(?: in melee)?,? or [^.,]*(?:two hands|at range|\bby\b)[^.,]*")
_PHRASE = re.compile(
    rf"(?:(?P<times>{_COUNT}) ?(?:\u00d7|x\b)? ?)?(?:\+\d )?"
    r"(?P<name>(?:(?!d\d)[^\W\d][\w'-]* ?)*)(?:\([a-z ,/]*\) (?=[-+(]))?[(,: ]*"
    r"(?:(?P<bonuses>[-+]\d+(?:/[-+]\d+)*)(?P<kind>(?: (?!d\d)[a-z]+)*)[(),:; ]*)?(?P<rest>.*)"
)
_OR = r",? or (?![^()]*\))"
_AND = r"(?:[,;] (?:and )?| and | ?/ ?(?![-+]|round|day))(?![^()]*\))"
# The comma of `bite +3, 1d6` joins nothing, and the plus of `2 claws + 1 bite` does.
_JOINT = rf"({_OR}|(?!, (?:\d*d\d|[-+]\d+,|\d+$|\d+;)){_AND}|(?<=[a-z)]) \+ (?=\d [a-z]))"
# Old-school books list these among the attacks, though they need no roll to hit, or a hit first.
_NOT_ROLLED = re.compile(
    r"\b(breath|gaze|spell|spray|blast|burst|explo|aura|cloud|cone|roar|wail|scream|special"
    r"|fireball|bolt|missile|swarm|hug\b|constrict|squeeze|crush|rake|swallow|engulf|blood|charge)"
)
_TO_HIT = re.compile(r"([-+]\d+) (?:to hit\b(?! with spell)|vs ar\b)|attack(?: roll)?: ([-+]\d+)")
_LIMITED = re.compile(r"recharge|/day|\d uses|(?<!not )\b(prone|grappled|incapacitated|willing)")
_DOUBTFUL = re.compile(rf"{_LIMITED.pattern}|\bto \d|d\d[^()]*\) .*\(\d*d\d")  # two in one
# Where several actions stand in one text, an attack starts here.
_NEXT_ATTACK = r"(?<=[.)] )(?=[A-Z][^.:]{1,60}(?:[.:] (?:Melee|Ranged) |(?<!ttack): \+\d+ to hit))"
_OTHER_ROUTINE = rf"\bor (?:it )?(?:can )?(?:makes? |(?={_COUNT} |uses? ))"
# A condition before a Multiattack's attacks, or a further sentence of them, changes its meaning.
_DEPENDS = re.compile(r"^(?:(?!make).)*\b(if|while|when|in) [^.]*make|make.*\. it (then )?makes")
_FILLERS = r"\b(attacks?|melee|ranged|weapon|with|its|his|her|to|using|either|other|and|or|makes)\b"
_MATTERS = re.compile(r"\dd\d|\bdc \d|\bsave\b|\badvantage on [\w ]{0,20}attack|^[^.]*spell(?! r)")
_SPECIALS = re.compile(r"^(?:text )?(special ?attacks|spell.?like ?abilities|spells)\W+(?!none)\w")


class _Unclear(Exception):
    """The attacks could be read in more than one way, or not at all."""


class _Strike(NamedTuple):
    """An attack, or something that is listed among them and has no damage that can be counted."""

    name: str
    times: int = 1
    to_hit: str = ""  # such as `+5`, `+12/+7` or `100%`
    damage: str = ""  # as a sheet has it
    has_effect: bool = False  # a hit does more than that damage


_Routine = list[_Strike]


def read_attacks(block: StatBlock, powers: Sequence[Power]) -> dict[str, list[str]]:
    """Return a sheet's `attacks` and any `not_counted`, or neither if the attacks are not clear."""
    said = {str(one.value).lower() for one in block.fields if one.meaning in ("attacks", "damage")}
    if said == {"none"}:
        return {"attacks": []}
    sentences = " ".join([block.text("attacks"), *(power.name for power in powers)])
    is_list = block.all("attacks", "damage") and not re.search("Hit:|Multiattack", sentences)
    try:
        routine, listed = _from_fields(block) if is_list else _from_actions(block, powers)
    except (_Unclear, BadInput):
        return {}
    made = [strike for strike in routine if strike.damage]
    names = [strike.name for strike in listed if not strike.damage]
    names += [f"{strike.name or 'attack'} effect" for strike in made if strike.has_effect]
    for power in powers:
        text = _plain(f"{power.name}. {power.text}")
        is_attack = power.use == "action" and (_TO_HIT.search(text) or "d20 to hit" in text)
        is_unapplied = power.is_regeneration and power.name in " ".join(block.unapplied)
        if is_unapplied or (_MATTERS.search(text) and not is_attack and "legend" not in power.use):
            names.append(_name(text))
    for field in block.all(None, "note"):
        names += _SPECIALS.findall(_plain(f"{field.name} {prose(field.value)}".replace("_", " ")))
    if attack_bonus(block) == ALWAYS_HITS and block.all("armor"):
        names.append("armor")  # it comes off the damage there
    known = ["multiattack", "", *(strike.name for strike in made)]
    known += [_name(_plain(power.name)) for power in powers if power.counter]
    patterns = set(map(_pattern, known))
    left = [capwords(name) for name in names if _pattern(name) not in patterns]
    return {"attacks": _spelled(made), "not_counted": list(dict.fromkeys(left))} if made else {}


def _plain(text: str) -> str:
    text = re.sub("[\u2010-\u2015\u2212]", "-", text[:_LONGEST_TEXT].lower())
    return " ".join(re.sub(r"[*_]", "", text).replace("\u2019", "'").split())


def _name(text: str) -> str:
    return re.split(r" ?[.:(,]", text)[0]


def _pattern(name: str) -> str:
    """Return a pattern for a name in the singular or the plural."""
    stem = re.escape(re.sub("(?<=..)(ves|f|es|e|s)$", "", name))
    return rf"\b{stem}(?:ves|f|es|e|s)?\b" if name else "^$"


def _spelled(routine: _Routine) -> list[str]:
    """Return the entries of `attacks`. Those that are alike become one."""
    counts: Counter[str] = Counter()
    for strike in routine:
        for to_hit in strike.to_hit.split("/") if strike.damage else ():
            counts[f"{strike.name or 'attack'} {to_hit} {strike.damage}"] += strike.times
    return [f"{times} {text}" if times > 1 else text for text, times in counts.items()]


def _worth(routine: _Routine) -> float:
    """Return a measure of the damage to expect. Raise `BadInput` if a sheet could not hold it."""
    total = 0.0
    for attack in map(parse_attack, _spelled(routine)):
        faces = 20 if attack.bonus is None else min(max(21 + attack.bonus - _USUAL_ARMOR, 1), 19)
        mean = sum(float(average(dice)) for dice, _ in attack.damage)
        total += attack.times * faces * max(mean, 1)
    return total


def _best(routines: Iterable[_Routine]) -> _Routine:
    return max(routines, key=_worth, default=[])


def _read_damage(text: str) -> tuple[str, bool]:
    """Return the damage that a text starts with, as a sheet has it, and whether it says more."""
    parts: list[str] = []
    part = _DAMAGE.match(text)
    while part and (part[2] or not parts):  # further dice without a type may be a hug, or Strength
        amount = re.sub("^1-", "1d", part[1]).replace(" ", "")
        type = (part[2] or "").replace("electricity", "lightning")
        parts.append(f"{amount} {type}" if type in ("", *DAMAGE_TYPES) else f"{amount} [{type}]")
        text = part.string[part.end() :]
        plus = _PLUS.match(text)
        part = _DAMAGE.match(text, plus.end()) if plus else None
    return " + ".join(map(str.strip, parts)), bool(re.search(r"\w", _OTHER_GRIP.sub("", text)))


def _read_phrase(text: str) -> _Strike:
    """Return the count, name, bonus and damage that a phrase has. Any of them may be missing."""
    phrase = _PHRASE.match(text)
    assert phrase  # every part is optional
    damage, has_effect = _read_damage(phrase["rest"])
    if _DOUBTFUL.search(text) if damage else re.match(r"\d|.*d\d", phrase["rest"]):
        raise _Unclear
    times = NUMBERS.get(phrase["times"]) or int(phrase["times"] or 1)
    has_effect |= "touch" in (phrase["kind"] or "")  # it ignores most of the armour
    return _Strike(phrase["name"].strip(), times, phrase["bonuses"] or "", damage, has_effect)


def _from_fields(block: StatBlock) -> tuple[_Routine, _Routine]:
    """Return the best routine in the fields for attacks, and all that they list."""
    texts = [_plain(spell_out(field.value)) for field in block.all("attacks")] or ["1"]
    damages = _plain(block.text("damage"))
    labels = {field.key: field.value for field in block.fields}
    # Pathfinder 2e prints the damage apart and DCC has action dice. Neither lists a whole turn.
    is_partial = (damages and "melee" in labels) or labels.get("act", "1d20") != "1d20"
    to_hit = attack_bonus(block)
    # Without a THAC0, an old-school `sword +1` is no bonus to hit.
    is_old = block.all("morale") and armor(block) in range(-10, 10) and not to_hit
    if is_partial or is_old or (texts[1:] and any(map(str.isdecimal, texts))):
        raise _Unclear
    lists = [_read_list(text, damages, to_hit) for text in texts[:_MOST_ACTIONS]]
    return _best(routine for routine, _ in lists), [one for _, listed in lists for one in listed]


def _read_list(text: str, damages: str, to_hit: str) -> tuple[_Routine, _Routine]:
    """Read `2 claws, 1 bite or breath`. Other fields may give the damages and the bonus."""
    if to_hit == ALWAYS_HITS:  # Cairn has one attack a turn, and `d8+d8` is the higher die
        text = re.sub(_AND, ", or ", re.sub(r"\b1?(d\d+) ?\+ ?1?\1\b", r"2\1kh1", text))
    if apart := re.fullmatch(r"([^(]+?) \(?((?:\d*d\d[\d+-]*/)+\d*d\d[\d+-]*)\)?", text):
        text, damages = apart.groups()  # `claw/claw/bite 1d3/1d3/1d6`
    pieces = re.split(_JOINT, re.sub(r"\[([^\[\]]+)\]", r"\1,", text).replace(",,", ",").strip(","))
    if re.search(r"or \d*d\d", damages) and pieces[1:] and " or " not in text:
        raise _Unclear
    phrases = _with_damage([_read_phrase(piece) for piece in pieces[::2]], damages)
    phrases = [[_with_bonus(strike, to_hit) for strike in phrase] for phrase in phrases]
    # An `or` may offer a choice of whole routines, or only of the attacks on each side of it.
    wholes, sides = [phrases[0]], [[phrases[0]]]
    for joint, phrase in zip(pieces[1::2], phrases[1:], strict=True):
        if " or " in joint and (phrase[0].damage or not _NOT_ROLLED.search(phrase[0].name)):
            wholes.append(phrase)
            sides[-1].append(phrase)
        else:
            wholes[-1] = wholes[-1] + phrase
            sides.append([phrase])
    is_surely_whole = ", or " in pieces or (" and " in pieces and not to_hit)
    if not is_surely_whole and _worth(_best(wholes)) != sum(_worth(_best(one)) for one in sides):
        raise _Unclear
    return _best(wholes), [strike for phrase in phrases for strike in phrase]


def _with_damage(strikes: _Routine, damages: str) -> list[_Routine]:
    """Return each attack with its items of a field for damage, by their names or their order."""
    if not damages or all(strike.name and strike.damage for strike in strikes):
        return [[strike] for strike in strikes]
    items = re.split(f"{_OR}|{_AND}" if strikes[1:] else _AND, damages)
    shares = [[item for item in items if re.search(_pattern(one.name), item)] for one in strikes]
    strays = [one for one in set(items).difference(*shares) if re.match(r"d?\d", one)]
    if not all(_NOT_ROLLED.match(one.partition(" ")[2]) for one in strays):
        is_each = len(items) == sum(strike.times for strike in strikes)
        if not is_each and len(items) not in (1, len(strikes)):
            raise _Unclear
        rest = iter(items)
        shares = [list(islice(rest, strike.times if is_each else 1)) for strike in strikes]
    phrases = []
    for strike, share in zip(strikes, shares, strict=True):
        if (strike.damage and not strike.name) or len(share) not in (0, 1, strike.times):
            raise _Unclear  # as with `1-4` attacks, or a bite with two kinds of damage
        name, times, bonus, _, effect = strike
        read = [_read_damage(re.sub(f" (per )?{_pattern(name)}", "", item)) for item in share]
        each = [_Strike(name, times // len(read), bonus, one, effect or more) for one, more in read]
        phrases.append(each if each and not strike.damage else [strike])
    return phrases


def _with_bonus(strike: _Strike, to_hit: str) -> _Strike:
    if strike.to_hit and (to_hit or ("/" in strike.to_hit and strike.times > 1)):
        raise _Unclear  # beside a THAC0, the +1 of `sword +1` may be magic
    if to_hit == ALWAYS_HITS or (to_hit and not _NOT_ROLLED.search(strike.name)):
        return strike._replace(to_hit=to_hit)
    return strike if strike.to_hit else _Strike(strike.name)


def _from_actions(block: StatBlock, powers: Sequence[Power]) -> tuple[_Routine, _Routine]:
    """Return the best routine among the actions, and the attacks that it has to leave out."""
    use = "action" if block.all("action") else "trait"  # a paste may have no heading for them
    texts = [f"{one.name}. {one.text}".lstrip(". ") for one in powers if one.use == use]
    texts += [prose(field.value) for field in block.all("attacks")]
    texts = [_plain(part) for text in texts for part in re.split(_NEXT_ATTACK, text)]
    everything = prose([[field.name, field.value] for field in block.fields]).lower()
    multiattack = next((text for text in texts if text.startswith("multiattack")), "")
    if repeats := re.search(r"take (\w+) of the following actions, or take the same", everything):
        multiattack = f"makes {repeats[1]} attacks"  # as MythCraft puts it
    is_missed = not multiattack and re.search("multiattack|following actions", everything)
    if is_missed or len(texts) > _MOST_ACTIONS:
        raise _Unclear
    actions = {_read_action(text): text for text in texts if text != multiattack}
    routines = [_read_multiattack(multiattack, actions)] if multiattack else []
    asides = " ".join(re.split(r"(?<!multiattack)(?<!\))\. |\buses? ", multiattack)[1:])
    left = [one for one, text in actions.items() if _TO_HIT.search(text) and not one.damage]
    left += [_Strike(one.name) for one in actions if re.search(_pattern(one.name), asides)]
    return _best(routines + [[strike] for strike in actions]), left


def _read_action(text: str) -> _Strike:
    """Return the attack in an action. It has damage only if any turn and any target will do."""
    to_hit = _TO_HIT.search(text)
    start = re.compile(rf"\bhit ?: ?|(?!.*\bhit ?:)[,.] (?=\d+ {_TYPE}|\d*d\d)")
    hit = start.search(text, to_hit.end()) if to_hit else None
    if not to_hit or not hit or _LIMITED.search(re.sub(r"\(with .*?\)", "", text[: hit.start()])):
        return _Strike(_name(text))
    return _Strike(_name(text), 1, to_hit[1] or to_hit[2], *_read_damage(text[hit.end() :]))


def _read_multiattack(text: str, actions: Mapping[_Strike, str]) -> _Routine:
    """Return the best routine that a Multiattack always allows."""
    text = re.sub(r"\. (?:or|alternatively),? (?:it|the [\w -]{1,40}?) (?=makes|can)", " or ", text)
    sentence = re.search(rf"(?:^multiattack[.:] |\bmakes? (?:either )?)({_COUNT} [^.]*)", text)
    if not sentence or _DEPENDS.search(text):
        raise _Unclear
    first, *others = re.split(_OTHER_ROUTINE, sentence[1])
    choices = [first, *(choice for choice in others if " if " not in choice)]
    other_deed = r"\b(it |can |if it can, )*(uses?|casts?) .*?(?=\bmakes |$)"
    return _best(_read_choice(re.sub(other_deed, "", choice), actions) for choice in choices)


def _read_choice(text: str, actions: Mapping[_Strike, str]) -> _Routine:
    """Read `three attacks: one with its bite and two with its claws`, if every word is known."""
    total = re.match(rf"({_COUNT}) (?:melee |ranged |weapon )*attacks ?[:,-]+ ?(?={_COUNT} )", text)
    routine = []
    for count, words in re.findall(rf"\b({_COUNT}) (.*?)(?=\b{_COUNT} |$)", text)[bool(total) :]:
        kind = next((word for word in ("range", "melee") if word in words), "")
        named = []
        for strike in sorted(actions, key=lambda one: -len(one.name)):
            words, found = re.subn(_pattern(strike.name), "@", words)
            named += [strike] if found else []
        is_choice = words.count("@") < 2 or re.search(r" or |any combination", words)
        named = named or [one for one in actions if kind in actions[one] and one.damage]
        if re.sub(rf"{_FILLERS}|in any combination|\W", "", words) or not (named and is_choice):
            raise _Unclear
        routine += _best([strike._replace(times=_read_phrase(count).times)] for strike in named)
    if total and _read_phrase(total[1]).times != sum(strike.times for strike in routine):
        raise _Unclear
    return routine
