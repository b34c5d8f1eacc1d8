"""What must hold of any filled frame, whatever its command, before it is read or played."""

from .fit import Fit, Reading
from .frames import QUESTIONS, WHOLE_VERB_ONLY
from .parts import ABBREVIATION_COST
from .vocabulary.words import ACTING, TRANSITIVE


def is_possible(fit: Fit) -> bool:
    """Return whether the parts can mean together what their frame does."""
    if _is_a_question(fit) and fit.frame.command not in QUESTIONS:
        return False
    return _has_its_roles_right(fit) and not _says_all_of_one(fit)


def is_sure(fit: Fit) -> bool:
    """Return whether a reading of these parts may be played, and not only offered."""
    if not all(part.sure for part in fit.parts) or _may_cut_a_name_short(fit):
        return False
    return not has_a_shortened_grave_verb(fit) and not _stretches_another_command(fit)


def keeps_every_option(fit: Fit, reading: Reading) -> bool:
    """Return whether each option in the line is in its reading too."""
    spelled = {word for line in reading.lines for word in line}
    return all(part.kind in spelled for part in fit.parts if part.kind.startswith("--"))


def has_a_shortened_grave_verb(fit: Fit) -> bool:
    """Return whether a verb such as `kill` or `remove`, which must be typed whole, is not."""
    return any(part.cost for part in fit.all(*WHOLE_VERB_ONLY))


def _stretches_another_command(fit: Fit) -> bool:
    """Return whether the line starts with one command, and is another only by an abbreviation.

    `remove rat-1` with no such foe is a mistaken name, and does not take away a ration.
    """
    first_word = fit.tokens[0].text
    typed_command = fit.context.aliases.get(first_word, first_word)
    if typed_command not in fit.context.commands or typed_command == fit.frame.command:
        return False
    return any(part.cost == ABBREVIATION_COST for part in fit.parts)


def _is_a_question(fit: Fit) -> bool:
    """Return whether the line opens as `is odo dead` does, with the verb before the name."""
    parts = [part for part in fit.parts if part.kind not in ("filler", "joint")]
    return len(parts) > 1 and parts[0].kind == "is" and parts[1].kind in ("who", "actor")


def _says_all_of_one(fit: Fit) -> bool:
    """Return whether `all` or `both` stands beside one creature, and so must mean others."""
    says_all = any(fit.typed(part).lower() in ("all", "both") for part in fit.all("each"))
    names_one = len(fit.names()) == 1 and fit.names()[0] in fit.party.creatures
    return says_all and names_one and not fit.has("condition")


def _may_cut_a_name_short(fit: Fit) -> bool:
    """Return whether a filler beside a new name may belong to it, as in `foe she wolf`."""
    title = fit.first("title")
    if title is None:
        return False
    asides = [filler for filler in fit.all("filler") if filler.values]
    return any(aside.end == title.start or aside.start == title.end for aside in asides)


def _has_its_roles_right(fit: Fit) -> bool:
    """Return whether it is clear who acts and who is acted on, as in `troll hits marcus`."""
    who = fit.first("who", "blow to")
    actor = fit.first("actor")
    if not actor:
        for verb in fit.all(*TRANSITIVE):
            if verb.active and who and who.end == verb.start:
                return False
        return True
    verbs = [part for part in fit.all(*ACTING) if part.start == actor.end]
    if not verbs:
        return False
    if not who:
        return verbs[0].kind == "summon" or fit.has("speech")
    if verbs[0].kind.startswith("condition") and not verbs[0].active:
        return False  # only `marcus knocks g1 prone` has somebody who acts
    # In `g1 killed, g2 killed` Goblin 1 has killed nobody.
    parted = any(actor.end < joint.start < who.start for joint in fit.all("joint"))
    repeated = any(verb.start == who.end for verb in fit.all(verbs[0].kind))
    return who.start > actor.start and not parted and not repeated
