"""The manual and the help agree with the program. After a change, `make docs` mends what it can."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import EXAMPLE, ROOT, needs_git

from hpcli.cli.catalogue import COMMANDS
from hpcli.rules.queries import FIELDS

build = runpy.run_path(str(ROOT / "docs/build.py"))
pages = pytest.mark.parametrize(
    "page", build["PAGES"], ids=lambda page: page.relative_to(ROOT).as_posix()
)


@needs_git
@pages
def test_a_page_shows_what_the_program_prints(page):
    rebuilt = build["rebuilt"](page)
    assert page.read_text(encoding="utf-8") == rebuilt


def anchors(page):
    """Return the anchors that GitHub makes from a page's headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
    found = []
    for heading in re.findall(r"(?m)^#+ (.*)", prose):
        words = re.sub(r"[^\w -]", "", heading.lower())
        found.append(words.replace(" ", "-"))
    return found


@pages
def test_a_pages_links_lead_to_files_and_headings(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in anchors(target), path


@pages
def test_a_pages_toml_is_valid(hp, page):
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"(?s)```toml\n(.*?)```", text):
        hp.write(block)
        result = hp.attempt("check")
        assert result.err == ""


@pytest.mark.parametrize("path", [tuple(name.split()) for name in COMMANDS], ids=" ".join)
def test_each_commands_example_works(repo, path, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    runs_until_ctrl_c = path in (("watch",), ("serve",))
    monkeypatch.setattr("time.sleep", interrupt if runs_until_ctrl_c else lambda _: None)
    monkeypatch.setattr("hpcli.cli.serving.USUAL_PORT", 0)  # a real page may have that port
    shutil.copytree(ROOT / "docs/examples", repo.folder, dirs_exist_ok=True)
    repo("bestiary import monsters.csv")
    if path == ("foe", "save"):
        repo("foe add troll")
    for side in ("base", "ours", "theirs"):
        Path(f"{side}.toml").write_text(EXAMPLE, encoding="utf-8")
    if path == ("shell",):
        return  # it needs a terminal, which its own tests give it
    lines = repo(" ".join([*path, "-h"])).partition("Example:\n")[2].splitlines()
    assert any(line.split()[1 : len(path) + 1] == list(path) for line in lines)

    for line in lines:
        if path == ("init",):
            repo.file.unlink()
        repo(line.strip().removeprefix("hp "))


def test_the_tutorials_party_of_your_own(hp):
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    commands = re.search(r"(?s)## [^\n]*Make your own party.*?```sh\n(.*?)```", tutorial)[1]
    for line in commands.splitlines():
        hp(shlex.split(line, comments=True)[1:])
    assert hp.sheet("marcus", "level state") == (2, "well")


def test_every_field_is_in_the_manual():
    page = (ROOT / "docs/reference/party-file.md").read_text(encoding="utf-8")
    assert [field for field in FIELDS if f"`{field}`" not in page] == []


def test_the_manual_shows_the_makefile_that_is_tested():
    example = (ROOT / "docs/examples/campaign.mk").read_text(encoding="utf-8")
    assert example in (ROOT / "docs/reference/scripts.md").read_text(encoding="utf-8")


def test_the_library_example():
    results = doctest.testfile(
        str(ROOT / "docs/architecture.md"), module_relative=False, encoding="utf-8"
    )
    assert results.failed == 0
    assert results.attempted > 0


@pytest.mark.parametrize(
    ("page", "setup"),
    [
        ("crib.md", "bestiary import monsters.csv"),
        ("reference/typing.md", "foe add Goblin --hp 9 --count 4"),
    ],
)
def test_each_spoken_line_does_what_the_spelled_out_one_beside_it_does(example, page, setup):
    shutil.copytree(ROOT / "docs/examples", example.folder, dirs_exist_ok=True)
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    pairs = re.findall(r"(?m)\| `([^`]*)` \| `([^`]*)` \|$", text.partition("## Short forms")[0])
    assert len(pairs) > 10

    example(setup)
    for spoken, spelled_out in pairs:
        expected = example.json(f"-n {spelled_out}")["party"]
        answer = example.json(spoken)
        assert answer["party"] == expected, spoken
