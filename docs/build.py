"""Bring the manual up to date with the program: `make docs`.

The `console` blocks of a page are played in order on a fresh example party, and their output is
replaced with the real one. A part between `<!-- name -->` and `<!-- /name -->` is generated whole.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from rich.console import Console
from rich.segment import SegmentLines
from typer.core import TyperArgument

from hpcli.cli import tree
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import GROUPS
from hpcli.cli.shell.session import Session
from hpcli.display.sheet import settings
from hpcli.rules.model.settings import SYSTEMS, Rules
from hpcli.rules.schema.records import plain
from hpcli.storage.toml.syntax import write_value

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
SEED = "manual"
PICTURE = [
    "bestiary import monsters.csv",
    "supply whiskey=3 torches=5",
    "timer torch 1h",
    "foe add goblin --hp 2d6+2 --count 3",
    "foe add troll",
    "fight start avery=17 goblins=12 troll=11 marcus=9 wren=4",
    "d g1,2 20",
    "c g3 prone",
    "n",
    "d marcus 5",
    "d troll 12 sharp",
    "n",
]


def rebuilt(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    for name, generate in (("commands", command_reference), ("settings", settings_table)):
        start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        if start in text:
            text = (
                text.partition(start)[0]
                + start
                + "\n".join(generate())
                + "\n"
                + end
                + text.partition(end)[2]
            )
    with tempfile.TemporaryDirectory() as folder:
        set_the_table(Path(folder))
        return re.sub(
            r"(?ms)(?<=^```console\n).*?(?=^```)",
            lambda block: replay(block[0], Path(folder)),
            text,
        )


def set_the_table(folder: Path) -> None:
    shutil.copytree(DOCS / "examples", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "party.example.toml", folder / "party.toml")


def replay(block: str, folder: Path) -> str:
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("HP_", "GIT_"))
    }
    environment |= {
        "HP_SEED": SEED,
        "COLUMNS": "80",
        "PYTHONIOENCODING": "utf-8",
        "TTY_COMPATIBLE": "0",
    }
    environment |= {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_AUTHOR_NAME": "GM",
        "GIT_COMMITTER_NAME": "GM",
    }
    environment["EMAIL"] = "gm@example.com"
    shown = ""
    for line in re.findall(r"(?m)^\$ (.*)", block):
        program, *words = shlex.split(line, comments=True)
        command = [sys.executable, "-m", "hpcli", *words] if program == "hp" else [program, *words]
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
        output = done.stdout + done.stderr
        shown += f"$ {line}\n{output}" + "\n" * bool(output)
    return shown.rstrip("\n") + "\n"


def command_reference() -> Iterator[str]:
    for group, names in GROUPS.items():
        yield from ("", f"## {group.capitalize()}")
        for path in map(str.split, names):
            command = tree.command(*path, scripted=True)
            yield from (
                "",
                f"### `{' '.join(['hp', *path, *tree.arguments(command)])}`",
                "",
                str(command.help),
                "",
            )
            for param in command.params:
                if param.name == "but":
                    continue  # it is told once, with the names
                flag = (
                    []
                    if isinstance(param, TyperArgument)
                    else [", ".join(param.opts + param.secondary_opts)]
                )
                usage = " ".join([*flag, param.metavar or ""]).strip()
                default = f" Default: {param.default}." if param.default else ""
                required = " Required." if flag and param.required else ""
                yield f"- `{usage}`: {getattr(param, 'help', '')}{default}{required}"
            example = (line.strip() for line in str(command.epilog).splitlines())
            yield from (*[""] * bool(command.params), "```sh", *example, "```")
    yield ""


def settings_table() -> Iterator[str]:
    yield f"| Setting | {' | '.join(SYSTEMS)} | Meaning |"
    yield "|---|---|---|---|---|"
    systems = [{name: value for name, value, _ in settings(rules)} for rules in SYSTEMS.values()]
    for name, _, meaning in list(settings(Rules()))[1:]:
        cells = (
            "built in" if system[name] == () else f"`{write_value(plain(system[name]))}`"
            for system in systems
        )
        yield f"| `{name}` | {' | '.join(cells)} | {meaning} |"


def picture() -> str:
    """The shell in the middle of a fight, as the terminal draws it."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        set_the_table(Path(folder))
        options = Options()
        options.file, options.seed, options.commit = Path("party.toml"), SEED, False
        session = Session(options, "utf-8")
        session.panes.resize(88, 22)
        for line in PICTURE:
            session.play(line)
    console = Console(record=True, width=88, file=io.StringIO())
    console.print(SegmentLines(session.panes.lines(), new_lines=True), end="")
    console.print("> d troll 7 fire", highlight=False)
    svg = console.export_svg(title="hp shell", unique_id="hp")
    # The picture fetches no font.
    return re.sub(r"(?s)@font-face \{.*?\}\s*", "", svg).replace(
        "Fira Code, monospace", "DejaVu Sans Mono, Menlo, monospace"
    )


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(rebuilt(path), encoding="utf-8")
    (DOCS / "shell.svg").write_text(picture(), encoding="utf-8")
