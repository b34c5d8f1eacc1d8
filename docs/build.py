"""Bring the manual up to date with the program: `make docs`.

The `console` blocks of a page are run in order on a fresh example party, and their output is
replaced with the real one. A `$` line is a command line. A `>` line is typed into `hp shell`, and
gets the answer that the shell shows under its table. A page that runs `hp init` starts with no
party. A part between `<!-- name -->` and `<!-- /name -->` is generated whole.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from rich.console import Console
from rich.segment import SegmentLines
from typer.core import TyperArgument, TyperOption

from hpcli.cli import typer_adapter
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import COMMANDS, GROUPS
from hpcli.display.house_rules import settings
from hpcli.files.toml_syntax import write_value
from hpcli.model.records import to_plain_data
from hpcli.model.settings import SYSTEMS, Rules
from hpcli.model.validation import SHORT_NAMES
from hpcli.reader import vocabulary
from hpcli.shell.session import Session

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
SEED = "manual"
CONSOLE_BLOCK = r"(?ms)(?<=^```console\n).*?(?=^```)"
PICTURE_WIDTH = 88
PICTURE_HEIGHT = 21
# What is typed into the shell before its picture is taken.
PICTURE_COMMANDS = [
    "bestiary import monsters.csv",
    "supply whiskey=3 torches=5",
    "timer torch 1h",
    "foe 3 goblins hp 2d6+2",
    "foe add troll",
    "fight start avery=17 goblins=12 troll=11 marcus=9 wren=4",
    "d g1,2 20",
    "g3 prone",
    "n",
    "d marcus 5",
    "troll takes 12 sharp",
    "n",
]
PREVIEWED_LINES = ["g3 -7 fire", "d avery 2d6"]
PICTURE_TYPING = "troll hits avery for 2d6"  # still at the prompt, with its preview below


def rebuilt(page: Path) -> str:
    """Return a page's text with its generated parts and its examples' output up to date."""
    text = page.read_text(encoding="utf-8")
    text = fill_part(text, "commands", command_reference())
    text = fill_part(text, "settings", settings_table())
    text = fill_part(text, "words", word_table())
    text = fill_part(text, "previews", preview_examples())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_examples(folder)
        if "\n$ hp init" in text:
            (folder / "party.toml").unlink()
        return re.sub(CONSOLE_BLOCK, lambda block: replay(block[0], folder), text)


def fill_part(text: str, name: str, lines: Iterable[str]) -> str:
    """Return a page with these lines between the comments of that name, if it has them."""
    start = f"<!-- {name} -->\n"
    end = f"<!-- /{name} -->"
    if start not in text:
        return text
    before, _, _ = text.partition(start)
    _, _, after = text.partition(end)
    content = "\n".join(lines)
    return f"{before}{start}{content}\n{end}{after}"


def copy_examples(folder: Path) -> None:
    """Put the example party and the other example files in a folder."""
    shutil.copytree(DOCS / "examples", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "party.example.toml", folder / "party.toml")


def replay(block: str, folder: Path) -> str:
    """Run each `$` and `>` line of a console block, and return the block with the real output."""
    transcript = ""
    for prompt, line in re.findall(r"(?m)^([$>]) (.*)", block):
        transcript += f"{prompt} {line}\n"
        if prompt == ">":
            transcript += type_in_shell(line, folder)
        elif output := run_line(line, folder):
            transcript += f"{output}\n"
    return transcript.rstrip("\n") + "\n"


def run_line(line: str, folder: Path) -> str:
    """Run a command line in a folder, and return its output followed by its errors."""
    command = shlex.split(line, comments=True)
    if command[0] == "hp":
        command = [sys.executable, "-m", "hpcli", *command[1:]]
    result = subprocess.run(
        command, cwd=folder, env=example_environment(), capture_output=True, encoding="utf-8"
    )
    return result.stdout + result.stderr


def type_in_shell(line: str, folder: Path) -> str:
    """Play a line in a shell on a folder's party, and return the answer that the shell shows."""
    with chdir(folder):
        session = open_shell()
        session.panes.resize(80, 100)
        session.play(line)
    answer = ""
    for segments in session.panes.latest_lines()[1:]:  # the first repeats what was typed
        text = "".join(segment.text for segment in segments)
        answer += f"{text.rstrip()}\n"
    return answer


def example_environment() -> dict[str, str]:
    """Return an environment in which the examples print the same on every machine."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("HP_", "GIT_"))
    }
    return inherited | {
        "HP_SEED": SEED,
        "SOURCE_DATE_EPOCH": "1772391600",  # the evening of 1 March 2026
        "COLUMNS": "80",
        "PYTHONIOENCODING": "utf-8",
        "TTY_COMPATIBLE": "0",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_AUTHOR_NAME": "GM",
        "GIT_COMMITTER_NAME": "GM",
        "EMAIL": "gm@example.com",
    }


def command_reference() -> Iterator[str]:
    """Yield the lines of the reference, which groups the commands as the help screen does."""
    shared = shared_arguments()
    yield ""
    yield "## Arguments of many commands"
    yield ""
    yield from shared
    for group, names in GROUPS.items():
        yield ""
        yield f"## {group.capitalize()}"
        for name in names:
            yield from command_section(name, shared)
    yield ""


def shared_arguments() -> list[str]:
    """Return the list items of the arguments that three or more commands explain alike."""
    uses = Counter(
        parameter_line(parameter)
        for name in COMMANDS
        for parameter in typer_adapter.own_params(typer_adapter.command(name))
        if isinstance(parameter, TyperArgument)
    )
    return sorted(line for line, count in uses.items() if count >= 3)


def command_section(name: str, shared: list[str]) -> Iterator[str]:
    """Yield a command's usage, help, example, and the parameters that are not among `shared`."""
    command = typer_adapter.command(name)
    usage = " ".join(["hp", name, *typer_adapter.arguments(command)])
    yield ""
    yield f"### `{usage}`"
    yield ""
    yield str(command.help)
    yield ""
    # `--except` is explained once, with the names.
    lines = [
        parameter_line(param) for param in typer_adapter.own_params(command) if param.name != "but"
    ]
    items = [line for line in lines if line not in shared]
    if items:
        yield from items
        yield ""
    yield "```sh"
    for line in str(command.epilog).splitlines():
        yield line.strip()
    yield "```"


def parameter_line(parameter: TyperArgument | TyperOption) -> str:
    """Return the list item that explains an argument or an option."""
    is_option = isinstance(parameter, TyperOption)
    usage = parameter.metavar or ""
    if is_option:
        flags = ", ".join(parameter.opts + parameter.secondary_opts)
        usage = f"{flags} {usage}"
    line = f"- `{usage.strip()}`: {parameter.help}"
    if parameter.default:
        line += f" Default: {parameter.default}."
    if is_option and parameter.required:
        line += " Required."
    return line


def settings_table() -> Iterator[str]:
    """Yield a table of each setting's default, the systems that differ from it, and its meaning."""
    yield table_row(["Setting", "Default", "Meaning"])
    yield "|---|---|---|"
    systems = {
        system: {name: value for name, value, _ in settings(rules)}
        for system, rules in SYSTEMS.items()
    }
    for name, default, meaning in settings(Rules()):
        if name == "system":
            continue
        exceptions = [
            f"{system} {setting_cell(values[name])}"
            for system, values in systems.items()
            if values[name] != default
        ]
        yield table_row([f"`{name}`", ", ".join([setting_cell(default), *exceptions]), meaning])


def word_table() -> Iterator[str]:
    """Yield the lines of a table with every fixed word of a spoken line."""
    rows: dict[str, Iterable[str]] = {
        "Verbs and small words": sorted(", ".join(vocabulary.WORDS.values()).split(", ")),
        "Fillers": [vocabulary.FILLERS],
        "Between names or commands": vocabulary.JOINTS,
        "Names": [*vocabulary.GROUPS.values(), *vocabulary.EVERYBODY],
        "Options": vocabulary.OPTIONS.values(),
        "Units": vocabulary.UNITS.values(),
        "Fields": [vocabulary.FIELDS, *SHORT_NAMES, *vocabulary.DEFENCES.values()],
        "Further types, and weapons": [*vocabulary.DAMAGE_TYPES, *vocabulary.WEAPONS.values()],
        "Supplies and lights": [vocabulary.SUPPLIES, *vocabulary.MONEY, *vocabulary.LIGHTS],
        "Further conditions": [vocabulary.CONDITIONS, *vocabulary.OTHER_ADJECTIVES.values()],
        "Verbs that give a condition": vocabulary.CONDITION_VERBS.values(),
        "Verbs that end one": vocabulary.ENDING_VERBS.values(),
    }
    yield "| Kind | Words |"
    yield "|---|---|"
    for kind, lists in rows.items():
        words = dict.fromkeys(word for listed in lists for word in listed.split(", "))
        yield table_row([kind, " ".join(f"`{word}`" for word in words)])


def table_row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def setting_cell(value: object) -> str:
    """Return a setting's value as TOML. An empty list stands for the built-in one."""
    if value == ():
        return "built in"
    return f"`{write_value(to_plain_data(value))}`"


@contextmanager
def example_shell() -> Iterator[Session]:
    """Open a shell on a scratch copy of the example party, for the length of a `with` block."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        copy_examples(Path(folder))
        yield open_shell()


def open_shell() -> Session:
    """Return a shell with repeatable dice, on the party in the current folder."""
    options = Options()
    options.file = Path("party.toml")
    options.seed = SEED
    options.commit = False
    return Session(options, "utf-8")


def preview_examples() -> Iterator[str]:
    """Yield a block of some typed lines, each with its real preview."""
    yield "```text"
    with example_shell() as session:
        session.play("foe add Goblin --hp 9 --count 3")
        for line in PREVIEWED_LINES:
            yield f"> {line}"
            yield f"  {session.preview(line).text}"
    yield "```"


def picture() -> str:
    """Return an SVG of the shell in the middle of a fight, as the terminal draws it."""
    with example_shell() as session:
        session.panes.resize(PICTURE_WIDTH, PICTURE_HEIGHT)
        for line in PICTURE_COMMANDS:
            session.play(line)
        preview = session.preview(PICTURE_TYPING)
    console = Console(record=True, width=PICTURE_WIDTH, file=io.StringIO())
    console.print(SegmentLines(session.panes.lines(), new_lines=True), end="")
    console.print(f"> {PICTURE_TYPING}", highlight=False)
    console.print(SegmentLines([preview.row(session.panes.screen())], new_lines=True), end="")
    svg = console.export_svg(title="hp shell", unique_id="hp")
    # Use fonts that the reader has, so that the picture fetches none.
    svg = re.sub(r"(?s)@font-face \{.*?\}\s*", "", svg)
    return svg.replace("Fira Code, monospace", "DejaVu Sans Mono, Menlo, monospace")


def main() -> None:
    """Rewrite every page, and the picture of the shell."""
    for page in PAGES:
        page.write_text(rebuilt(page), encoding="utf-8")
    (DOCS / "shell.svg").write_text(picture(), encoding="utf-8")


if __name__ == "__main__":
    main()
