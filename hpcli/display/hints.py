"""The core's hints, spelled as the commands and options that carry them out."""

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hpcli.rules.errors import Hint, HpError
from hpcli.rules.words import listing, typed

if TYPE_CHECKING:
    from hpcli.rules.advice.aids import Aid

_MOST_TRIES = 3

# `{0}` is a hint's first fact, and `{any}` all of them as a choice.
WORDING: dict[str, str] = {
    "add_creature": "Add somebody with `hp add` or `hp foe add`.",
    "add_counter": "Make it with `hp set {0} counters.{1}=2`.",
    "add_life_points": "Add --lp.",
    "add_magic": "Add --magic, or use `hp potion`.",
    "ask_options": "`hp options {0}` shows what would help.",
    "come_back": "`hp back {0}` brings them back.",
    "end_condition": "End that with `hp c rm {0} {1}`, or play the turns with `hp endturn`.",
    "restock": "If there are more, count them with `hp supply {0}+=1`.",
    "use_away": "Use `hp away` or `hp back`.",
    "change_pools": "Use `hp damage` or `hp heal`.",
    "edit_sheet": "Change them with `hp set {0}`.",
    "end_fight": "End the fight with `hp fight end`.",
    "give_damage": "For damage each turn, give --damage {0}.",
    "give_heals": "Add --heals.",
    "heal_instead": "Use `hp heal`, or for a condition --heals.",
    "join_slap": "Another friend can join in with `hp slap {0} --by FRIEND`.",
    "kill_or_revive": "Use `hp kill` or `hp revive`.",
    "name_counter": "Name a counter: {any}.",
    "name_speaker": "Names are the listeners. To say who speaks, give --by {0}.",
    "name_helper": "Name another friend with --by.",
    "name_slappers": "Give --by once or twice.",
    "next_day": "`hp rest` or `hp newday` returns that use.",
    "omit_roll": "Leave out --roll.",
    "only_heal": "For the living there is `hp heal`.",
    "pass_turn": "`hp endturn` alone ends it.",
    "place_in_order": "Move them with `hp initiative {0} N`.",
    "revive": "Only `hp revive {0}` helps.",
    "set_chance": "Give --chance from 0 to 100.",
    "set_field": "Use `hp set {0} {1}=4`.",
    "set_hours": "Give --hours from 0 to {0}, and no more --sleep than --hours.",
    "set_rounds": "Give --rounds from 1 to {0}.",
    "set_turn": "Move it with `hp turn NAME`.",
    "speak_now": "Once they have passed, add --now.",
    "start_fight": "Start one with `hp fight start`.",
    "word_order": "Names come first, and then the amount.",
    "one_roll": "Leave out --roll, and give each part as a number.",
    "say_new": "For a key of your own, add --new.",
    "set_initiative": "Use `hp initiative NAME N`.",
}


def with_hint(text: str, hint: str | Hint | None) -> str:
    if isinstance(hint, Hint):
        facts = list(map(typed, hint.facts))
        hint = WORDING[hint.remedy].format(*facts, any=listing(facts, "or"))
    return f"{text} {hint}" if hint else text


def explain(error: HpError, lines: Sequence[str] = ()) -> str:
    """`lines` are what to type instead."""
    text = "\n".join(with_hint(*message) for message in error.messages)
    tries = listing((f"`hp {line}`" for line in lines), "or", most=_MOST_TRIES)
    return f"{text}\nTry {tries}." if lines else text


def corrected_lines(error: HpError, words: Sequence[str]) -> list[str]:
    """The line that failed, once with each of the error's corrections."""
    return [line for correction in error.corrections if (line := _corrected(words, *correction))]


def _corrected(words: Sequence[str], said: str, meant: str) -> str | None:
    spelled = [shlex.quote(word) for word in words]
    for start in range(len(words)):
        end = start + 1
        while end < len(words) and said.startswith(f"{' '.join(words[start:end])} "):
            end += 1
        if " ".join(words[start:end]) == said:
            return " ".join(filter(None, [*spelled[:start], meant, *spelled[end:]]))
    # It may be a part of a word, as in `tom,wren` and `wren=12`.
    part = rf"(?<![^\s,='\[]){re.escape(said)}(?![^\s,=+.'\]-])"
    line, found = re.subn(part, lambda _: meant, " ".join(spelled), count=1)
    return line if found and said and " " not in meant else None


def command_for(aid: "Aid") -> str:
    """What to type to give an aid."""
    verb = f"use {typed(aid.name)}" if aid.house_rule else aid.name.removesuffix("-by-two")
    words = [
        "hp",
        verb,
        typed(aid.patient),
        aid.amount,
        *(f"--by {typed(friend)}" for friend in aid.by),
    ]
    return " ".join(filter(None, words))
