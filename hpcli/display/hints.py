"""The rules' hints, spelled as the commands and options that carry them out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hpcli.model.errors import Hint, HpError
from hpcli.model.words import listing, shell_spelling

if TYPE_CHECKING:
    from hpcli.advice.aids import Aid

MOST_SUGGESTIONS = 9  # each has a key of its own in the shell

# `{0}` is a hint's first fact, `{any}` all of them as a choice, and `{all}` as a command.
# `{rest}` is `{all}` without the first.
WORDING: dict[str, str] = {
    "add_creature": "Add somebody with `hp add` or `hp foe add`.",
    "add_counter": "Make it with `hp set {0} counters.{1}=2`.",
    "add_life_points": "Add --lp.",
    "add_magic": "Add --magic, or use `hp potion`.",
    "ask_options": "`hp options {0}` shows what would help.",
    "clear_conditions": "`hp c rm party --all` ends them all.",
    "come_back": "`hp back {0}` brings them back.",
    "end_condition": "End that with `hp c rm {0} {1}`.",
    "restock": "If there are more, count them with `hp supply {0}+=1`.",
    "use_away": "Use `hp away` or `hp back`.",
    "change_pools": "Use `hp damage` or `hp heal`.",
    "edit_sheet": "Change them with `hp set {0}`.",
    "end_fight": "End the fight with `hp fight end`.",
    "give_armor": "Give a number, as in `hp set {all} armor=14`.",
    "give_attacks": 'Give some, as in `hp set {all} attacks="axe +4 1d8 sharp"`, or "[]" for none.',
    "mend_attacks": 'Write as in `hp set {all} attacks="2 claws +4 1d6 sharp, sting 60% 3"`.',
    "say_ascending": "Convert with `hp set {rest} armor={0}`, or `hp set {rest} ascending=true`.",
    "give_effect": "Add --damage or --heals.",
    "give_end": "Add --rounds or --for.",
    "give_heals": "Add --heals.",
    "give_total": "Give the final total as the amount, with neither --crit nor --roll.",
    "heal_instead": "To heal, use `hp heal`, or --heals on a condition.",
    "join_slap": "Another friend can join in with `hp slap {0} --by FRIEND`.",
    "join_or_wait": "`hp n` passes a round, or a friend joins in with `hp slap {0} --by FRIEND`.",
    "kill_or_revive": "Use `hp kill` or `hp revive`.",
    "list_targets": "Put commas between the targets, as in --at marcus,wren.",
    "name_foes": "Add some with `hp foe add`, or name an encounter with --against.",
    "fewer_fights": "Ask for fewer, with --fights {0}.",
    "name_counter": "Name a counter: {any}.",
    "name_speaker": "The names you give are the listeners. To name the speaker, use --by {0}.",
    "name_helper": "Name another friend with --by.",
    "name_slappers": "Give --by once, or twice with different names.",
    "next_day": "`hp rest` or `hp newday` starts a new day.",
    "omit_roll": "Leave out --roll.",
    "only_heal": "To heal them, use `hp heal`.",
    "pass_round": "`hp n` passes a round.",
    "pass_turn": "`hp endturn` with no name ends the current turn.",
    "place_in_order": "Move them with `hp initiative {0} N`.",
    "rename": "Close the gap with `hp set {0} name=NAME`, and hide only the highest numbers.",
    "reveal_condition": "`hp c {0} {1} --no-secret` tells them.",
    "revive": "`hp revive {0}` brings them back.",
    "regenerate": "For healing each turn, use `hp c {0} regenerating --heals 5`.",
    "use_life_points": "`hp rules life_points=true` turns them on.",
    "set_chance": "Give --chance from 0 to 100.",
    "set_field": "Use `hp set {0} {1}=4`.",
    "set_hours": "Give --hours from 0 to {0}, and no more --sleep than --hours.",
    "set_rounds": "Give --rounds from 1 to {0}.",
    "set_turn": "`hp turn NAME` gives it to somebody else.",
    "speak_now": "When those rounds have passed, add --now.",
    "start_fight": "Start one with `hp fight start`.",
    "start_surprised": "Name them as it starts: `hp fight start --surprised {0}`.",
    "tend_too": "`hp {all}` tends the dying too.",
    "word_order": "If the command takes an amount, that comes after the names.",
    "one_roll": "Leave out --roll, and give each part as a number.",
    "say_not_secret": "To show it, add --no-secret.",
    "say_new": "To make a key of your own with that name, add --new.",
    "set_initiative": "Use `hp initiative NAME N`.",
}


def with_hint(text: str, hint: str | Hint | None) -> str:
    """Return a sentence followed by its hint, if it has one."""
    if isinstance(hint, Hint):
        facts = [shell_spelling(fact) for fact in hint.facts]
        lists = {"any": listing(facts, "or"), "all": " ".join(facts), "rest": " ".join(facts[1:])}
        hint = WORDING[hint.remedy].format(*facts, **lists)
    return f"{text} {hint}" if hint else text


def explain(error: HpError, lines: Sequence[str] = ()) -> str:
    """Return an error's messages with their hints, and then the `lines` to type instead."""
    messages = [with_hint(cause, hint) for cause, hint in error.messages]
    if len(lines) == 1:
        messages.append(f"Try `hp {lines[0]}`.")
    else:
        for number, line in enumerate(lines[:MOST_SUGGESTIONS], start=1):
            messages.append(f"  {number}. hp {line}")
    return "\n".join(messages)


def command_for(aid: "Aid") -> str:
    """Return the command that gives an aid."""
    command = f"use {shell_spelling(aid.name)}" if aid.house_rule else aid.command
    words = ["hp", command, shell_spelling(aid.patient)]
    if aid.amount:
        words.append(aid.amount)
    for friend in aid.by:
        words += ["--by", shell_spelling(friend)]
    return " ".join(words)
