"""Folding goes by an event's facts, and not by how its sentence is worded."""

import pytest

from hpcli.display.sentences import said_of_all, sentences
from hpcli.rules.events import Event, EventRoll

NAMES = {"ana": "Ana", "bo": "Bo", "cy": "Cy"}
GOBLINS = {f"goblin-{number}": f"Goblin {number}" for number in range(1, 8)}


def shown(events, names=NAMES):
    return [sentence.text for sentence in sentences(events, names)]


def with_predicate(key, predicate):
    name = NAMES[key]
    return Event("damage", key, f"{name} {predicate}", subject=name, predicate=predicate)


def test_three_with_one_predicate_share_a_sentence():
    events = [with_predicate(key, "is singed.") for key in NAMES]

    assert shown(events) == ["Ana, Bo and Cy are singed."]


def test_two_with_one_predicate_keep_their_sentences():
    events = [with_predicate("ana", "is singed."), with_predicate("bo", "is singed.")]

    assert shown(events) == ["Ana is singed.", "Bo is singed."]


def test_sentences_that_only_read_alike_are_not_folded():
    events = [Event("damage", key, f"{name} is singed.") for key, name in NAMES.items()]

    assert shown(events) == ["Ana is singed.", "Bo is singed.", "Cy is singed."]


def test_each_creatures_events_stay_in_order():
    events = [
        with_predicate("ana", "is singed."),
        with_predicate("ana", "falls."),
        with_predicate("bo", "is singed."),
        with_predicate("cy", "is singed."),
    ]

    assert shown(events) == ["Ana, Bo and Cy are singed.", "Ana falls."]


def test_a_sentence_from_before_a_rename_is_not_folded():
    events = [with_predicate(key, "is singed.") for key in NAMES]

    lines = shown(events, names=NAMES | {"ana": "Anna"})

    assert lines == ["Ana is singed.", "Bo is singed.", "Cy is singed."]


def test_a_sheets_line_is_made_of_the_details():
    events = [
        Event("set", "ana", "Any wording at all", detail="level 2 -> 3"),
        Event("set", "ana", "Ana: not this.", detail="xp 0 -> 5"),
        Event("set", "bo", "", detail="cha 1 -> 2"),
    ]

    assert shown(events) == ["Ana: level 2 -> 3, xp 0 -> 5.", "Bo: cha 1 -> 2."]


def test_a_renamed_creature_is_named_once(example):
    output = example("set wren name=Zoë")

    assert output.splitlines()[0] == "Zoë: name Wren -> Zoë."


def test_many_sheets_become_one_paragraph():
    events = [Event("set", key, "Any wording", detail="armor 12") for key in GOBLINS]

    lines = shown(events, names=GOBLINS)

    assert len(lines) == 1
    assert lines[0].startswith("Goblin 1: armor 12. Goblin 2: armor 12. ")


def test_many_rolls_are_listed_by_their_totals():
    roll = EventRoll(dice="1d20", faces=((14,),), total=14)
    events = [Event("initiative", key, "Any wording", roll=roll) for key in GOBLINS]

    lines = shown(events, names=GOBLINS)

    assert len(lines) == 1
    assert lines[0].startswith("Initiative: Goblin\u00a01\u00a0(14), Goblin\u00a02\u00a0(14), ")


@pytest.mark.parametrize(
    ("names", "predicate", "sentence"),
    [
        ("Orc 3,Orc 4", "dies.", "Orc 3 and Orc 4 die."),
        ("Orc 1,Orc 2,Orc 3", "dies at 0 HP.", "Orc 1-3 die at 0 HP."),
        ("Ana,Bo", "appears with 3 HP.", "Ana and Bo each appear with 3 HP."),
        ("Orc,Orc", "is removed.", "Orc (x2) are removed."),
        ("Ana,Bo", "is a foe, and has no part.", "Each of Ana and Bo is a foe, and has no part."),
        (
            "Ana,Bo",
            "gains 1 pound: odd, and is so.",
            "Ana and Bo each gain 1 pound: odd, and is so.",
        ),
        ("Ana,Bo", "is Prone, and has no meal.", "Ana and Bo are Prone, and have no meal."),
        ("Ana,Bo", "wobbles.", "Each of Ana and Bo wobbles."),
    ],
)
def test_a_shared_sentence_is_in_the_plural(names, predicate, sentence):
    assert said_of_all(names.split(","), predicate) == sentence
