"""`hp foe list`."""

from imports import write


def test_the_saved_encounters_are_listed_with_their_foes(example):
    example("foe add Rat --hp 2 --count 3", "foe add Ogre --hp 20", "foe save cellar")
    write("ambush.toml", "[foes.wolf]\nmax_hp = [4, 5]\n")

    assert example.json("foe list")["encounters"] == {
        "ambush": [{"name": "wolf", "count": 2}],
        "cellar": [{"name": "Rat", "count": 3}, {"name": "Ogre", "count": 1}],
    }
    assert "cellar 3 Rat, Ogre" in " ".join(example("foe list").split())


def test_a_broken_encounter_is_named_and_hides_no_other(example):
    write("encounters/torn.toml", "[foes.rat")
    write("encounters/den.toml", "[foes.rat]\nmax_hp = 2\n")
    result = example.attempt("foe list")
    assert "torn.toml" in result.err
    assert "den" in result.out


def test_two_encounters_of_one_name_are_listed_by_names_that_load_them(example):
    write("den.toml", "[foes.rat]\nmax_hp = 2\n")
    write("encounters/den.toml", "[foes.bat]\nmax_hp = 2\n")
    for name in example.json("foe list")["encounters"]:
        example(["foe", "load", name])
    assert list(example.json()["party"]["foes"]) == ["rat", "bat"]


def test_with_no_encounters_the_list_says_how_to_keep_one(example):
    assert "hp foe save" in example("foe list")
