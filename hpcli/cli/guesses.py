"""After a refused line: the lines that were likely meant. Each is tried, unsaved, before it is offered."""

import io
import re
import shlex
from collections.abc import Iterator
from contextlib import redirect_stderr
from functools import partial
from itertools import islice

from hpcli.display.hints import corrected_lines
from hpcli.rules.dice.amounts import HighDice
from hpcli.rules.errors import HpError
from hpcli.rules.model.party import Party
from hpcli.storage import partyfile

from . import tree
from .actions import Move, Options, Question
from .catalogue import ALIASES

_MOST = 2
_COMMON = r"(?:^| )(?:--(?:json|quiet|brief|dry-run|commit)|-[qn]+|(?:-f|--file|--seed)[ =](?:'[^']*'|\S+))(?= |$)"

# What people try first, and what they may mean by it. The first word is spelled out.
_GUESSES = {
    r"(?:attack|hurt) (.+)": [r"damage \1"],
    r"(?:damage|heal) (.+) -(\d\S*)": [r"damage \1 \2", r"heal \1 \2"],
    r"(damage|heal) (\d.*)": [r"\1 . \2"],
    r"damage (.+) (\S+) crit\w*": [r"damage \1 '(\2)*2'"],
    r"(.+ \d+),(\d+)": [r"\1+\2"],
    r"(.+ \d+)\.\d+": [r"\1"],
    r"(.+) (?:and|'&') (.+)": [r"\1 \2"],
    r"(.+) (by|except|saved) (.+)": [r"\1 --\2 \3"],
    r"(add .+) --hd (.+)": [r"\1 --hit-die \2"],
    r"(.+ --(?:saved|except|surprised) \S+) (\S+)": [r"\1,\2"],
    r"heal (.+?)(?: full| max)?": [r"heal \1 999"],
    r"(?:dead|die|slay) (.+)": [r"kill \1"],
    r"temp (.+)": [r"shield \1"],
    r"cast (.+)": [r"spend \1"],
    r"(?:lunch|eat)(.*)": [r"meal\1"],
    r"(?:sleep|camp)(.*)": [r"rest\1"],
    r"level-?up (.+)": [r"set \1 level+=1"],
    r"condition (.+) (?:-|not |no |remove )(\w+)": [r"condition remove \1 \2"],
    r"condition (.+) (?:off|end|ends)|(?:uncondition|cure|clear) (.+)": [r"condition remove \1\2"],
    r"condition (.+?) (?:for )?(\d+) (?:turn|round)s?": [r"condition \1 --turns \2"],
    r"condition (.+) (\d*d\d\S*)": [r"condition \1 --damage \2"],
    r"condition (\S+) (\S+) (\D\S*)": [r"condition \1 \2", r"condition \1 \3"],
    r"condition (\S+) (.+)": [r"condition \2 \1"],
    r"(?:condition|get|show|list|ls|foe list)(.*)": [r"status\1"],
    r"status (.+) (\S+)": [r"get \1 \2"],
    r"initiative (.+)=(-?\d+)": [r"initiative \1 \2"],
    r"set (.+) ([-+])(\d+)": [r"set \1 hp\2=\3"],
    r"roll 1?d20(\S*) adv\w*": [r"roll 2d20kh1\1"],
    r"roll 1?d20(\S*) dis\w*": [r"roll 2d20kl1\1"],
    r"use (\S+) (\S+)": [r"spend \1 \2", r"use \2 \1"],
    r"(?:use )?potion (.+)": [r"potion \1 1d8"],
    r"(?:fight begin|start|fight)(.*)": [r"fight start\1"],
    r"fight stop|end|fight": ["fight end"],
    r"delay (?:after )?(\S+)": [r"delay --after \1"],
    r"fight next": ["endturn"],
    r"foe (?:remove|rm) (.+)": [r"remove \1"],
    r"(?:foe|monster) (.+)": [r"foe add \1"],
    r"load (.+)": [r"foe load \1"],
    r"recap": ["log --session last --players --markdown"],
    r"suppl(?:y|ies) (\D+) ([-+]?)(\d+)": [r"supply \1\2=\3"],
    r"(?:light |timer )?(torch|lantern|candle)": [r"timer \1 1h"],
    r"timer stop (.+)|timer (.+) stop": [r"timer \1\2 --stop"],
    r"rest (\d+) ?d(?:ays?)?": [r"rest --days \1"],
    r"condition (.+?) (?:for )?(\d+[mhd])": [r"condition \1 --for \2"],
    r"(.+) \+(\d\S*)": [r"heal \1 \2"],
    r"(.+?) -?(\d.*)": [r"damage \1 \2"],
    r"(.+)": [r"status \1", r"roll \1"],
}


def likely_lines(error: HpError, options: Options) -> list[str]:
    """Guesses that work, or else the error's own corrections, or else the line without its last word."""
    line = re.sub(_COMMON, "", shlex.join(options.words)).strip()
    kept = "".join(f" {found.strip()}" for found in re.findall(_COMMON, shlex.join(options.words)))
    corrected = corrected_lines(error, shlex.split(line))
    try:
        party = partyfile.load(partyfile.locate(options.file)).party
    except HpError:
        party = Party()
    works = partial(_works, party, options)
    # Both readings of an ambiguous line are shown, even if the rules would refuse one.
    guessed = [] if len(corrected) > 1 else list(islice(filter(works, _guessed(line)), _MOST))
    lines = guessed or corrected or list(filter(works, [line.rpartition(" ")[0]]))
    return [f"{meant}{kept}" for meant in lines]


def _guessed(line: str) -> Iterator[str]:
    first, space, rest = line.partition(" ")
    line = ALIASES.get(first, first) + space + rest
    matches = ((re.fullmatch(pattern, line), meanings) for pattern, meanings in _GUESSES.items())
    return iter(
        dict.fromkeys(
            found.expand(meant) for found, meanings in matches if found for meant in meanings
        )
    )


def _works(party: Party, options: Options, line: str) -> bool:
    try:
        with redirect_stderr(io.StringIO()):
            action = tree.parse_line(shlex.split(line), options)
            if isinstance(action, Move):
                action.play(party, HighDice())
            elif isinstance(action, Question):
                action.answer(party, HighDice())
    except (HpError, ValueError):  # shlex refuses a guess that has cut a quote in two
        return False
    return True
