"""What the players may know, and what they may not."""

import random
import re
import shutil

import pytest
from chaos import random_command, random_party
from conftest import EXAMPLE, ROOT, seeds

from hpcli.model.party import Creature
from hpcli.model.records import field_kinds
from hpcli.rules.events import Event
from hpcli.story import players
from hpcli.story.event_kinds import event_for_players
from hpcli.story.secrets import HiddenNames, Sight


def test_an_older_journal_gives_the_players_only_what_is_safe(hp):
    hp.journal.parent.mkdir()
    shutil.copy(ROOT / "tests/format-1/party.toml", hp.file)
    shutil.copy(ROOT / "tests/format-1/party.toml.journal", hp.journal)
    hp("note Later")
    told = hp("log --players")
    foes = [sheet["name"] for sheet in hp.json()["party"]["foes"].values()]
    assert "Wren mutates" in told
    assert "Later" in told
    assert [name for name in foes if name in told] == []


SECRET_PLAY = """
    foe add Xylurk --hp 7001 --hidden --remind Zzreminder
    foe add Xylurk --hp 7001 --hidden --count 2 --group
    foe add Ogre --hp 7001+1d4 --awr 703 --remind hit=Zzreminder --remind Zzreminder
    d foes 704+1d4 fire | h foes 705 | shield foes 706
    set foes armor=707 reduction=708 counters.roar=709 | spend ogre 701 roar
    c foes burning --damage 702 --turns 799 | c party marked --until-end xylurk | kill xylurk | n
    n | n | c ogre regenerating --heals 711 | c foes drained --max-hp -712
    set marcus remind=Zzreminder | note --secret Zzsecret | note A xylurk is near
    session The Xylurk | timer zzsecret 1 --hidden | timer xylurk 1 | fight start --surprised foes
    delay | initiative foes 5 | fight end --clear | set marcus conditions= | revive foes
    d marcus,xylurk 1 | wait | c ogre marked --until-start xylurk | remove xylurk
"""


@seeds
def test_nothing_for_the_players_holds_a_secret(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    lines = re.split(r" \| |\n +", SECRET_PLAY.strip())
    hp(*lines[:3])
    for number in range(70):
        hp.attempt(chaos.choice([chaos.choice(lines), chaos.choice(lines), random_command(chaos)]))
        if "Xylurk" not in hp.text:
            hp(lines[0])  # so that the name is always that of somebody hidden
        if number % 10 == 9:
            views = [
                "status",
                "status party foes",
                "log",
                "log --markdown",
                "log foes --chart",
                "log party foes",
            ]
            shown = "".join(
                hp(f"{view} --players{json}") for view in views for json in ("", " --json")
            )
            shown = re.sub(r'"(minutes|minutes_left|day)": \d+', "", shown)
            shown = re.sub(r' (d|h|min)\.", "amount": \d+', "", shown)  # the minutes of a wait
            assert (
                re.findall(r"(?i).{0,60}(?:xylurk|zz|\b7\d\d\d?\b|\b[3-6]\d\d\d\b).{0,20}", shown)
                == []
            )


def test_no_typed_text_gives_the_hidden_away(example):
    example(
        "foe add Goblin Assassin --hp 9 --hidden",
        "foe add Burning Lurker --hp 9 --hidden",
        "c wren 'grabbed by lurker' --damage 1",
        "c marcus burning",
        "endturn wren",
        "note The assassin waits on the roof",
        "timer assassin strikes 5m",
    )
    for command in ("status --players", "log --players", "log --players --markdown"):
        shown = example(command).lower()
        assert "burning" in shown
        assert "assassin" not in shown
        assert "lurker" not in shown

    example("set assassin name=Stranger")
    log = example("log --players")
    assert "assassin" not in log.lower()


def test_a_hidden_timer_stays_hidden_and_so_does_what_it_uses(example):
    example("supply poison=3", "timer poison 10m --repeat --hidden", "wait 10m")
    told = example.told("timer poison 5m")
    assert "no longer repeats" in told
    assert example.data["timers"]["poison"]["hidden"]

    log = example("log --players")
    assert "used" not in log


VIEWS = ["status", "status party", "status foes", "log", "log --last 3", "log --markdown"]
VIEWS += ["log --chart", "log wren", "status nobody", "log lurker", "status doppelganger"]


def everything_shown(hp):
    """The output and the errors of every view for the players, as text and as JSON."""
    lines = [f"{view} --players" for view in VIEWS] + ["recap", "recap wren"]
    lines.append("status --players --html")
    return {line + flag: hp.attempt(line + flag) for line in lines for flag in ("", " --json")}


@pytest.mark.parametrize(
    "command",
    [
        "d wren 1 --with 'lurker claw'",
        "d wren 1 --with claw --type claw-venom",
        "supply lurker-eggs=3",
        "set wren counters.lurker-venom=2 \\; spend wren lurker-venom",
        "set wren 'notes=a claw for a hand' curse=claw \\; columns notes",
        "set wren immune=claw reduction=2/claw",
        "c wren cursed --means 'The lurkers follow'",
    ],
)
def test_free_text_is_kept_from_the_players(example, command):
    example("foe add Lurker --hp 9 --hidden", command)

    shown = everything_shown(example)

    del shown["log lurker --players"], shown["log lurker --players --json"]
    assert re.findall("(?i)lurker|claw", str(shown.values())) == []


@pytest.mark.parametrize(
    ("name", "text", "is_kept_back"),
    [
        ("Old Cave Bear", "Tracks of bears", True),
        ("Old Cave Bear", "The old mill, and a cave", False),
        ("Goblin 3", "A goblin's boot", True),
        ("Wall of Fire", "A fire is lit", False),
        ("Wall of Fire", "A wall of fire", True),
        ("小鬼", "门后有小鬼在等", True),
        ("Lurker", "门后有Lurker在等", True),
        ("Ant", "They want wine", False),
    ],
)
def test_which_words_give_a_hidden_foe_away(example, name, text, is_kept_back):
    example(["foe", "add", name, "--hp", "9", "--hidden"])

    told = example(["note", text])

    assert (text not in example("log --players")) == is_kept_back
    assert ("The players will not see" in told) == is_kept_back


def test_the_game_master_is_told_of_a_name_that_is_kept_back(example):
    example("supply lurker-eggs=3")

    on_hiding = example.told("foe add Lurker --hp 9 --hidden")
    on_naming = example.told("timer lurker 5m")
    afterwards = example.told("d wren 1")

    assert "will not see 'lurker-eggs' while Lurker is hidden" in on_hiding
    assert "will not see 'lurker' while" in on_naming
    assert "will not see" not in afterwards


def test_a_disguised_foe_has_the_key_of_its_disguise(example):
    example("foe add Doppelganger --hp 9 --hidden", "set doppelganger name=Mayor hidden=false")
    example("fight start", "c wren charmed --until-end doppelganger", "d doppelganger 1")

    shown = everything_shown(example)

    assert list(example.json("status --players")["party"]["foes"]) == ["mayor"]
    assert "Mayor appears." in example("log --players")
    assert [line for line in shown if "doppel" in str(shown[line])] == [
        line for line in shown if "doppel" in line
    ]


def test_new_terms_for_a_foes_condition_are_no_news(example):
    example("foe add Ogre --hp 9", "c ogre dazed --turns 2")
    log = example("log --players")

    example("c ogre dazed --turns 5")

    assert example("log --players") == log


def test_later_secrets_change_no_earlier_session(example):
    example("session One", "foe add Goblin --hp 2", "note A goblin!", "fight start", "d goblin 5")
    example("fight end")
    recap = example("recap")

    example("session Two", "foe add Goblin --hp 2 --hidden")

    assert "Every foe was slain" in recap
    assert example("recap --session 1") == recap


def test_a_foe_that_is_gone_censors_nothing(example):
    example("foe add Old Cave Bear --hp 2 --hidden", "kill old", "rm old")

    example("note The bear sleeps by the old mill")

    assert "The bear sleeps" in example("recap")


def test_each_field_of_a_friend_is_shown_on_purpose():
    listed = {*players._OF_A_FRIEND, *players._DEFENCES}
    built = {"conditions", "counters", "mutations", "slap_by", "summoned_by", "group", "absorb"}
    built |= {"reduction", "threshold"}

    private = field_kinds(Creature).keys() - listed - built

    assert private == {"remind", "hidden"}


# Each is played on one of two parties, or with a different value for {} on each.
SECRETS = """
    note --secret {} | note The Xylurk has {} eyes | set wren notes={} curse={} | d xylurk {}
    c marcus thrall{} --secret | c ogre thrall --secret --means {} | timer zz {}m --hidden --repeat
    set ogre armor={} awr={} remind=x{} | set marcus remind=x{} | supply xylurk-eggs={}
    set avery counters.xylurk={} | c wren xylurk-bite{}x --means {} --secret | timer xylurk {}h
    foe add Xylurk --hp 900{} --hidden --acts-at -9 | set ogre max_hp+={} hp+={} | shield xylurk {}
    rules conditions.doom{}.secret=true
"""
OPEN_PLAY = """
    d marcus 2 | d wren 1 --with x{} | d ogre 1{} | h marcus 1 | c wren prone | c rm wren --all
    note We go on | session | supply gold+=5 | timer torch 1h | rest | spend wren 1 | wait
    fight start marcus=9 avery=8 wren=7 ogre=6 | fight end | turn avery | levelup wren 2
    set heroes xp+=5 | away avery
    back | c ogre dazed --turns 9{} | foe add Rat --hp 1{} --acts-at 1 | d marcus 1 --type zz{}
"""


def lines_of(text):
    return re.split(r" \| |\n +", text.strip())


@seeds
def test_parties_that_differ_only_in_secrets_look_the_same(hp, seed):
    views = []
    for side in range(2):
        open_chaos = random.Random(seed)
        secret_chaos = random.Random(f"{seed} {side}")
        hp.journal.unlink(missing_ok=True)
        hp.write(EXAMPLE)
        hp(f"foe add Key{side} --hp 900{side} --hidden", f"set key{side} name=Ogre hidden=false")
        hp("foe add Xylurk --hp 9000 --hidden --acts-at -9", "set avery acts_at=8")
        for _ in range(25):
            secrets = secret_chaos.sample(lines_of(SECRETS), secret_chaos.randint(0, 2))
            for line in [*secrets, open_chaos.choice(lines_of(OPEN_PLAY))]:
                hp.attempt(line.replace("{}", str(secret_chaos.randint(1, 9))))
        views.append(everything_shown(hp))

    for view in views[0]:
        assert views[0][view].out == views[1][view].out, view
        assert views[0][view].err == views[1][view].err, view


def test_a_rest_that_names_somebody_hidden_is_left_out_of_the_players_log(example):
    example("set wren hidden=true", "breath marcus avery", "breath marcus wren")

    told = example("log --players")

    assert "A breath for Marcus and Avery" in told
    assert "Wren" not in told


@pytest.mark.parametrize("is_foe", [False, True])
def test_a_kind_of_event_without_a_row_is_private(is_foe):
    sight = Sight({"wren": "wren"}, {"wren": "Wren"}, HiddenNames(()), lambda key: True)
    event = Event("omen", "wren", "Wren is doomed.", about=("wren",))

    assert event_for_players(event, sight, is_foe=is_foe) is None


def test_preparing_an_encounter_tells_the_players_nothing(example):
    before = everything_shown(example)

    example("foe add Dragon --hp 50", "foe save lair", "remove foes")
    example("foe load lair \\; hide dragon")

    assert everything_shown(example) == before


@pytest.mark.parametrize(
    "command",
    [
        ["foe", "add", "Orc: AC 14, HD 1, Ml 8, HP 5 hidden"],
        ["foe", "add", "Orc: AC 14, HD 1, Ml 8, HP 5, secret."],
        ["foe", "load", "orc", "--hidden"],
        ["load", "orc", "hidden"],
    ],
)
def test_a_pasted_or_loaded_foe_can_come_in_hidden(example, command):
    example("foe add Orc --hp 5", "foe save orc", "remove orc", "fight start")

    example(command)

    assert example.sheet("orc", "hp hidden") == (5, True)
    assert "Orc" not in str(everything_shown(example))
