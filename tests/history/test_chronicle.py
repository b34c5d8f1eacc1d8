"""The chronicle in one clone: its files, undo, mending by hand, and crashes."""

import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import ROOT, git

from hpcli.history import chronicle

FOLDER = Path("party.chronicle")


@pytest.fixture
def kept(repo):
    repo("git setup --chronicle")
    return repo


@pytest.fixture
def on(monkeypatch):
    """A function that sets the real time to the evening of a day in March 2026."""

    def set_day(day):
        seconds = datetime(2026, 3, day, 19, tzinfo=UTC).timestamp()
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(seconds)))

    return set_day


def files():
    return sorted(FOLDER.glob("*.txt"))


def notes(hp, options=""):
    steps = hp.json(f"log {options}")["log"]
    events = [event for step in steps for event in step["events"]]
    return [event["text"] for event in events if event["kind"] in ("memo", "session")]


def edit(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new, 1))


def test_a_session_in_git_mentions_the_chronicle_until_there_is_one(repo):
    without = repo("session One --brief")
    setup = repo("git setup --chronicle")
    with_one = repo("session Two --brief")

    assert "--chronicle" in without
    assert "secrets" in setup
    assert with_one == "Session 2: Two\n"


def test_a_party_outside_git_hears_nothing_of_it(example):
    assert example("session One --brief") == "Session 1: One\n"


def test_it_is_filled_from_the_journal_once(repo):
    repo("note Before", "session One", "d wren 1", "note --secret Hush", "note Oops", "undo")
    logs = [repo("log"), repo("log --players")]

    repo("git setup --chronicle", "git setup --chronicle")
    repo.journal.unlink()

    undated = [re.sub(r" \(\d{4}-.*\)", "", repo(view)) for view in ("log", "log --players")]
    assert undated == logs
    assert len(files()) == 2


@pytest.mark.parametrize("format", ["format-1", "format-2"])
def test_an_older_journal_comes_along_undated(repo, format):
    repo.journal.parent.mkdir()
    shutil.copy(ROOT / "tests" / format / "party.toml", repo.file)
    shutil.copy(ROOT / "tests" / format / "party.toml.journal", repo.journal)
    views = ["log", "log --players", "log --markdown"]
    before = [repo(view) for view in views]

    repo("git setup --chronicle")

    assert [repo(view) for view in views] == before
    assert all(path.name.startswith("undated-") for path in files())
    assert len(repo("undo", "log")) < len(before[0])


def test_the_first_format_still_reads_the_same(example):
    fixture = ROOT / "tests/chronicle-1"
    shutil.copytree(fixture, example.folder, dirs_exist_ok=True)

    log = example("log")
    recap = example("log --players --markdown")

    assert log == (fixture / "log.txt").read_text(encoding="utf-8")
    assert recap == (fixture / "recap.txt").read_text(encoding="utf-8")


def test_each_session_has_a_file_with_its_date_and_title(kept, on):
    on(1)
    kept("session The Salt/Mine!", "d wren 1", "note It is dark")
    on(8)
    kept("session")

    first, second = files()

    assert re.fullmatch(r"2026-03-01-the-salt-mine-\w{12}\.txt", first.name)
    assert re.fullmatch(r"2026-03-08-\w{12}\.txt", second.name)
    assert "@ 2026-03-01T19:00:00+00:00\n- It is dark\n" in first.read_text()


def test_sessions_of_the_same_second_keep_their_order(kept, on):
    on(1)
    Path("script").write_text("note 0\nsession Z\nnote 1\nsession M\nnote 2")

    kept("run script", "session A")

    assert notes(kept) == ["0", "Session 1: Z", "1", "Session 2: M", "2", "Session 3: A"]


@pytest.mark.parametrize("is_filled_later", [False, True])
def test_a_clock_that_is_behind_renumbers_no_session(repo, on, is_filled_later):
    if not is_filled_later:
        repo("git setup --chronicle")
    on(8)
    repo("session One")
    on(1)

    answer = repo("session Two --brief")
    repo("note Late", "git setup --chronicle")

    assert answer.startswith("Session 2: Two\n")
    assert notes(repo) == ["Session 1: One", "Session 2: Two", "Late"]
    assert notes(repo, "--until 2026-03-01") == ["Session 2: Two", "Late"]


def test_a_script_of_many_sessions_reads_no_header_of_its_own(kept, monkeypatch):
    Path("script").write_text("session\n" * 20)
    monkeypatch.setattr(chronicle, "_read_header", None)

    kept("run script")

    assert len(files()) == 20


def test_undo_takes_entries_out_and_redo_puts_them_back(kept):
    Path("script").write_text("note 2\nsession Two\nd wren 1")
    kept("session One", "note 1")
    [first] = files()
    content = first.read_bytes()
    kept("run script", "note 3")

    kept("undo 2")
    undone = {path: path.read_bytes() for path in files()}
    kept("redo 2")

    assert undone == {first: content}
    assert notes(kept) == ["Session 1: One", "1", "2", "Session 2: Two", "3"]
    assert len(files()) == 2


def test_an_undo_that_cannot_be_saved_leaves_the_entry(kept):
    kept("d wren 1")
    kept.file.chmod(0o444)

    kept.fails("undo", 3)

    assert "Wren takes 1" in kept("log")


@pytest.mark.parametrize(
    "text", ["a\nb\r\n@ c", "- {x}\\u0041 \\ \u2028 \x1b[31m", '{"id":"x"}', "Zoë 小鬼 🎲"]
)
def test_any_note_comes_back_as_it_was(kept, text):
    kept(["note", "--", text])

    assert notes(kept) == [text]
    assert notes(kept, "--players") == [text]


def test_a_mended_note_is_mended_for_the_players_too(kept):
    kept("note The feryman sings")
    edit(files()[0], b"feryman sings", b"ferryman\n  sings")

    kept("note He stops")

    assert notes(kept, "--players") == ["The ferryman sings", "He stops"]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(kept):
    kept("session One", "d wren 1", "note Dark")
    log = kept("log")
    [path] = files()

    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))

    assert kept.attempt("log") == (0, log, "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"- Two\n", b""),
        (b"- Two\n", b"- Two\n- Too\n"),
        (b"- Two", b"- Tw\xff"),
        (b"Two\n{", b"Two\n"),
    ],
)
def test_an_entry_that_cannot_be_read_is_named_and_passed_over(kept, old, new):
    kept("note One", "note Two", "note Three")
    edit(files()[0], old, new)

    warning = kept.attempt("log").err
    for_players = kept.attempt("recap").err

    assert f"{files()[0].name}, line 10 is skipped" in warning
    assert files()[0].name not in for_players
    assert notes(kept) == ["One", "Three"]


def test_a_file_cut_short_anywhere_invents_nothing_and_spoils_no_later_entry(kept):
    kept("note One", "note Two")
    [path] = files()
    content = path.read_bytes()

    for length in range(0, len(content) - 1, 23):
        path.write_bytes(content[:length])
        assert notes(kept) in ([], ["One"])

    kept("note Three")
    assert notes(kept) == ["One", "Three"]


def test_a_later_format_is_passed_over_with_a_word(kept):
    kept("note One")
    edit(files()[0], b"format: 1", b"format: 2")

    assert "needs a newer hp" in kept.attempt("log").err


def test_reading_one_session_or_adding_to_it_reads_no_other(kept, monkeypatch):
    kept("session One", "note 1", "session Two", "note 2")
    decoded = []
    decode = chronicle._decode_entry
    monkeypatch.setattr(chronicle, "_decode_entry", lambda one: decoded.append(one) or decode(one))

    kept("recap", "log --last 1")
    monkeypatch.setattr(chronicle.Chronicle, "files", None)
    kept("note 3", "undo")

    assert not any(b"One" in block.lines[1] or b"- 1" in block.lines[1] for block in decoded)


def test_the_last_entries_are_read_from_the_end_of_a_long_file(kept):
    texts = [f"{number} {'x' * length}" for number, length in enumerate([9, 150_000, 40_000] * 3)]
    kept(*(["note", text] for text in texts))

    assert notes(kept, "--last 7") == texts[2:]
    assert notes(kept, "--last 99") == texts


@pytest.mark.parametrize("has_chronicle", [False, True])
def test_the_log_between_real_dates(repo, on, has_chronicle):
    for day in (1, 8, 15):
        on(day)
        repo(f"note {day}")
    if has_chronicle:
        repo("git setup --chronicle")

    assert notes(repo, "--since 2026-03-08") == ["8", "15"]
    assert notes(repo, "--until 2026-3-8") == ["1", "8"]
    assert notes(repo, "--since 2026-03-02 --until 2026-03-14") == ["8"]


@pytest.mark.parametrize("date", ["01/03/2026", "2026-02-30", "monday"])
def test_a_date_that_could_be_misread_is_refused(example, date):
    assert "2026-03-01" in example.fails(f"log --since {date}", 2)


def test_a_wrong_fixed_time_changes_nothing(example, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "soon")

    assert "SOURCE_DATE_EPOCH" in example.fails("d wren 1", 2)


def hp_of_wren(hp, options):
    return hp.json(f"status {options}")["party"]["characters"]["wren"]["hp"]


def test_the_party_in_a_revision_or_after_a_session(kept):
    kept("session One", "note Drak", "d wren 1", "d wren 1 --commit")
    kept("session Two", "d wren 3 --commit", "d wren 1")
    edit(next(FOLDER.glob("*-one-*")), b"Drak", b"Dark")
    git("commit", "-qam", "Mend a note")

    assert hp_of_wren(kept, "--session 1") == 6
    assert hp_of_wren(kept, "--session last") == 2
    assert hp_of_wren(kept, "--at HEAD~3") == 8


def test_the_past_keeps_its_secrets(kept):
    kept("foe add Lurker --hp 5 --hidden --commit", "rm lurker")

    assert "Lurker" in kept("status --at HEAD")
    assert "Lurker" not in kept("status --at HEAD --players")


def test_a_session_with_no_commit_of_its_own_says_so(kept):
    kept("session One", "session Two --commit", "session Three")

    shared = kept.attempt("status --session 1")

    assert "holds a later session too" in shared.err
    assert "not been committed yet" in kept.fails("status --session 3", 1)


def test_twenty_commands_at_once(kept):
    kept("set wren max_hp=99 hp=99")
    commands = ["d wren 1", "note Go", "d wren 1", "session"] * 5

    processes = [kept.spawn(f"{command} -q") for command in commands]
    errors = [process.communicate()[1] for process in processes]

    log = kept.attempt("log")
    assert errors == [b""] * 20
    assert log.err == ""
    assert kept.sheet("wren", "hp") == 89
    assert log.out.count("Wren takes 1") == 10
    assert re.findall(r"Session (\d)", log.out) == list("12345")
    assert log.out.count("Go\n") == 5


# Runs hp, and dies just before the Nth thing that it does to a file in the party's folder.
DYING_HP = """
import os, sys
from hpcli.main import run
steps_left = int(sys.argv[1])
def count(event, arguments):
    global steps_left
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (is_write or event in ("os.rename", "os.remove")) and "__pycache__" not in str(arguments[0]):
        steps_left -= 1
        if not steps_left:
            os._exit(99)
sys.addaudithook(count)
sys.exit(run(sys.argv[2:]))
"""


@pytest.mark.parametrize("command", ["d wren 1", "undo", "run script"])
def test_a_command_that_is_killed_at_any_step_invents_nothing(kept, command):
    Path("script").write_text("d wren 1\nsession\nd wren 1")
    kept("set wren max_hp=99 hp=99")
    for step in range(1, 40):
        kept("d wren 1")
        arguments = [sys.executable, "-c", DYING_HP, str(step), "-q", *command.split()]
        hp_before = kept.sheet("wren", "hp")
        told_before = kept("log").count("Wren takes 1")

        exit_code = subprocess.run(arguments).returncode

        log = kept.attempt("log")
        lost = hp_before - kept.sheet("wren", "hp")
        told = log.out.count("Wren takes 1") - told_before
        assert log.err == ""
        assert told <= lost
        if exit_code != 99:
            break
    assert step > 5
    assert told == lost


@pytest.mark.parametrize(
    "command", ["session Two", "d wren 1", "recap", "git setup --chronicle", "git commit"]
)
def test_a_renamed_party_is_told_which_folder_to_rename(kept, command):
    kept("session One --commit")
    git("mv", "party.toml", "heroes.toml")

    refusal = kept.fails(f"{command} -f heroes.toml", 1)

    assert "party.chronicle/ is the chronicle of a party file that is gone" in refusal
    assert "rename it to heroes.chronicle/" in refusal
    assert not Path("heroes.chronicle").exists()


def test_with_the_folder_renamed_too_the_story_goes_on(kept, monkeypatch):
    kept("session One", "d wren 1 --commit", "session Two", "d wren 2 --commit")
    git("mv", "party.toml", "heroes.toml")
    git("mv", "party.chronicle", "heroes.chronicle")
    monkeypatch.setenv("HP_FILE", "heroes.toml")

    kept("session Three", "git commit")

    assert notes(kept) == ["Session 1: One", "Session 2: Two", "Session 3: Three"]
    assert hp_of_wren(kept, "--session 1") == 7
    assert git("status", "--short") == ""


def test_so_is_one_that_moved_into_a_folder(kept):
    kept("session One --commit")
    Path("camp").mkdir()
    git("mv", "party.toml", "camp")

    refusal = kept.fails("session Two -f camp/party.toml", 1)

    assert f"rename it to {Path('camp/party.chronicle')}/" in refusal


def test_one_that_moved_anywhere_else_starts_no_second_chronicle(kept):
    Path("camp").mkdir()
    kept("init -f camp/us.toml", "git setup --chronicle --commit -f camp/us.toml")
    git("mv", "camp/us.toml", ".")

    refusal = kept.fails("git setup --chronicle -f us.toml", 1)

    assert "rename it to us.chronicle/" in refusal


def test_a_second_party_leaves_the_chronicle_of_the_first_alone(kept):
    kept("session One --commit", "init -f other.toml")

    kept("session Elsewhere -f other.toml")
    kept.file.unlink()

    assert notes(kept, "-f other.toml") == ["Session 1: Elsewhere"]
