"""Commands whose words need no more than putting in order, and the questions."""

import re

from hpcli.reader.fit import Fit, Reading, command


def in_order(fit: Fit) -> list[Reading]:
    """Spell any command as its names, then its amount or number, then its options."""
    amount = fit.first("amount", "number")
    if amount is None:
        return _with_whole_file_name(fit).reading(*fit.names(), sure=_is_sure_of_file(fit))
    if amount.sign == "-":
        return []
    return fit.reading(*fit.names(), amount.text)


def status(fit: Fit) -> list[Reading]:
    """Spell `marcus`, `show troll` and `list`. To `show` a hidden foe may be to reveal it."""
    readings = fit.reading(*fit.names())
    is_hidden = any(creature.hidden for creature in fit.creatures())
    verb = fit.first("status")
    if is_hidden and verb and fit.typed(verb).lower() == "show":
        readings += command("set", *fit.names(), "hidden=false")
    return readings


def roll(fit: Fit) -> list[Reading]:
    """Spell `2d6` and `roll d20+5 adv`."""
    amount = fit.one("amount")
    if amount.sign or amount.text.isdigit():
        return []
    if not fit.has("advantage", "disadvantage"):
        return fit.reading(amount.text)
    keep = "kh1" if fit.has("advantage") else "kl1"
    twice, replaced = re.subn(r"^1d20(?![0-9k])", f"2d20{keep}", amount.text)
    if not replaced or (fit.has("advantage") and fit.has("disadvantage")):
        return []
    return fit.reading(twice)


def recap(fit: Fit) -> list[Reading]:
    """Spell `recap` as the one that is safe to send to the players, with any options of `log`."""
    implied = []
    if not fit.has("--session", "--day", "--last"):
        implied += ["--session", "last"]
    for flag in ("--players", "--markdown"):
        if not fit.has(flag):
            implied.append(flag)
    return _with_whole_file_name(fit).reading(*implied, sure=_is_sure_of_file(fit))


def _with_whole_file_name(fit: Fit) -> Fit:
    """Return the fit with a whole word as the value of `--out`. The `a` of `a.md` is no article."""
    parts = []
    for part in fit.parts:
        if part.kind == "--out":
            last_word = fit.tokens.words[fit.tokens[part.end - 1].word]
            file_name = re.sub(r"^-*out=", "", last_word)
            part = part._replace(values=("--out", file_name))
        parts.append(part)
    return fit._replace(parts=tuple(parts))


def _is_sure_of_file(fit: Fit) -> bool:
    """Return false for an `out` without its dashes, so that `recap out loud` writes no file."""
    out = fit.first("--out")
    return out is None or fit.typed(out).startswith("--")
