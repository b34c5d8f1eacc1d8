"""Whatever goes wrong during a save, the party is the old one or the new one."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLE, posix

from hpcli.files import disk

STEPS = ["pathlib.Path.mkdir", "pathlib.Path.touch", "os.fsync", "pathlib.Path.chmod", "os.replace"]
AFTER_THE_RENAME = [
    "hpcli.files.disk._sync_folder",
    "hpcli.history.journal.Journal._append",
]


def test_forty_simultaneous_hits_all_land(hp):
    hp.party(a="max_hp = 100")
    processes = [hp.spawn("damage a 1 -q") for _ in range(40)]
    outputs = [process.communicate() for process in processes]
    assert outputs == [(b"", b"")] * 40
    assert [process.returncode for process in processes] == [0] * 40
    assert hp.sheet("a", "hp") == 60

    hp("undo 40")
    assert hp.sheet("a", "hp") == 100


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
@pytest.mark.parametrize("step", STEPS)
def test_a_failure_before_the_rename_changes_nothing(example, monkeypatch, step, code):
    def fail(*args, **options):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as broken:
        broken.setattr(step, fail)
        refusal = example.fails("damage wren 1", 3)
        assert os.strerror(code).lower() in refusal
    assert not list(example.folder.glob(".hp/*.new"))

    refusal = example.fails("undo", 1)
    assert "nothing to undo" in refusal


def test_a_journal_that_cannot_be_written_costs_only_the_undo(example):
    example.journal.mkdir(parents=True)
    result = example.attempt("damage wren 1")
    assert result.code == 0
    assert example.sheet("wren", "hp") == 7
    assert "cannot be undone" in result.err


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize("step", STEPS + AFTER_THE_RENAME)
def test_a_kill_at_each_step(example, step, stop):
    example("damage avery 1")
    program = f"""
import signal, sys, unittest.mock
from hpcli.__main__ import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.argv[1:] = ["damage", "wren", "1"]
with unittest.mock.patch("{step}", lambda *args, **options: signal.raise_signal(signal.{stop})):
    main()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert done.returncode == (130 if stop == "SIGINT" else -signal.SIGKILL)
    assert done.stderr == b""

    wren = 7 if step in AFTER_THE_RENAME else 8
    output = example("undo")
    assert "damage avery 1" in output
    assert example.sheet("avery", "hp") == 6
    assert example.sheet("wren", "hp") == wren


@posix
def test_a_disk_that_fills_half_way_through(example):
    import resource

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    for command in ("damage wren 1", "init --example -f new.toml"):
        process = example.spawn(
            command, preexec_fn=fill_up, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        )
        _, errors = process.communicate()
        assert b"cannot be saved" in errors
        assert process.returncode == 3
        assert example.text == EXAMPLE
    assert not (example.folder / "new.toml").exists()


def test_a_read_only_file_stays_as_it_is(example):
    example.file.chmod(0o444)
    refusal = example.fails("damage wren 1", 3)
    assert "read-only" in refusal


def test_an_edit_during_a_command_is_not_overwritten(example, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: example.edit("Wren", "Robin"))
    result = example.attempt("damage wren 1")
    assert result.code == 3
    assert example.text == EXAMPLE.replace("Wren", "Robin", 1)


@posix
def test_a_symlink_and_permissions_survive(example):
    example.file.chmod(0o640)
    (example.folder / "links").mkdir()
    link = example.folder / "links/here.toml"
    link.symlink_to(example.file)
    example("damage wren 1 -f links/here.toml")
    assert link.is_symlink()
    assert example.sheet("wren", "hp") == 7
    assert example.file.stat().st_mode & 0o777 == 0o640
    assert not example.journal.stat().st_mode & 0o007


@posix
@pytest.mark.parametrize("command", ["damage wren 1", "damage wren 1 --json", "-h", "log --json"])
def test_a_closed_pipe_loses_nothing(example, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = example.spawn(command, stdout=writer)
    os.close(writer)
    _, errors = process.communicate()
    assert errors == b""
    assert process.returncode == 0
    assert example.sheet("wren", "hp") == (7 if "damage" in command else 8)


@posix
def test_warnings_that_nobody_hears_stay_out_of_the_output(hp):
    hp.party(a="max_hp = 3, hpp = 1, levl = 1")
    reader, writer = os.pipe()
    os.close(reader)
    process = hp.spawn("get a hp", stderr=writer)
    os.close(writer)
    output, _ = process.communicate()
    assert output == b"3\n"
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("status -f huge", 3),
        ("run huge", 2),
        ("foe load huge", 2),
        ("damage wren 999999999d999999999", 2),
        ("foe add rat --hp 1 --count 999999999", 2),
        ("set wren max_hp=999999999", 2),
        ("roll 1000d1000kh500 --odds", 2),
        ("odds wren --hit 100d100-5000 --rounds 100", 2),
        ("odds wren --hit 1000d6kh1 --rounds 100 --chance 10.5", 2),
        ("odds wren --hit 1 --rounds 999999999", 2),
    ],
)
def test_each_limit_refuses_under_a_cap_on_memory_and_time(example, command, code):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    with open("huge", "wb") as sparse:
        sparse.truncate(1 << 30)
    process = example.spawn(command, preexec_fn=cap)
    _, errors = process.communicate()
    assert errors.startswith(b"Error: ")
    assert process.returncode == code


@posix
def test_the_merge_drivers_write_is_whole_or_not_at_all(example):
    import resource

    for name in ("base", "theirs"):
        Path(name).write_text(EXAMPLE.replace("Wren", name))
    process = example.spawn(
        "git merge base party.toml theirs",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    _, errors = process.communicate()
    assert b"cannot be saved" in errors
    assert example.text == EXAMPLE
    assert sorted(os.listdir()) == ["base", "party.toml", "theirs"]


@posix
def test_the_tools_files_are_as_open_to_a_group_as_the_folder_and_the_party(example):
    example.folder.chmod(0o2770)
    example.file.chmod(0o660)
    example.spawn("damage wren 1", umask=0o077).communicate()
    own = example.journal.parent
    assert stat.S_IMODE(own.stat().st_mode) & 0o777 == 0o770
    assert {stat.S_IMODE(path.stat().st_mode) for path in own.iterdir()} == {0o660}


def test_a_lock_that_cannot_be_made_is_named(example):
    Path(".hp").write_text("")
    refusal = example.fails("damage wren 1", 3)
    assert ".hp" in refusal


def test_a_save_waits_for_a_reader_where_the_system_makes_it(example, monkeypatch):
    refusals, rename = [PermissionError()] * 3, os.replace

    def reluctant(*paths):
        if refusals:
            raise refusals.pop()
        rename(*paths)

    monkeypatch.setattr("hpcli.files.disk._RETRIES", 5)
    monkeypatch.setattr("os.replace", reluctant)
    example("damage wren 1")
    assert example.sheet("wren", "hp") == 7


@posix
def test_what_would_hang_or_is_closed_is_refused(hp):
    hp.party(a="max_hp = 9")
    process = hp.spawn("run -", preexec_fn=lambda: os.close(0))
    _, errors = process.communicate()
    assert b"Standard input is closed" in errors
    assert process.returncode == 2

    os.mkfifo("pipe")
    hp.party("magic.mutations = 'pipe'")
    refusal = hp.fails("status", 3)
    assert "not an ordinary file" in refusal


def test_a_command_gives_up_on_a_lock_that_is_never_freed(example, monkeypatch):
    monkeypatch.setattr(disk, "LOCK_SECONDS", 0)

    with disk.locked(example.file):
        refusal = example.fails("damage wren 1", 3)

    assert "Another hp command" in refusal


@posix
def test_a_link_in_place_of_the_lock_empties_no_file(example):
    Path(".hp").mkdir()
    Path(".hp/party.toml.lock").symlink_to(example.file)

    assert "is a link" in example.fails("damage wren 1", 3)
    assert example.text == EXAMPLE


def test_fights_leave_a_file_that_ends_in_a_comment_as_it_was(example):
    example.write(example.text + "# The end\n")
    before = example.text

    example(*["foe add Rat --hp 1", "fight start", "fight end --clear"] * 2)

    assert example.text == before
