"""The yardstick: Typer parses, tomlkit changes one number, and rich prints a table."""

from pathlib import Path

import tomlkit
import typer
from rich.console import Console
from rich.table import Table

app = typer.Typer()
app.callback()(lambda: None)  # keeps `damage` a subcommand, as it is in hp


@app.command()
def damage(name: str, points: int) -> None:
    """Take HP from one character, save the file, and print the party."""
    path = Path("party.toml")
    party = tomlkit.loads(path.read_text(encoding="utf-8"))
    sheets = party["characters"]
    target = sheets[name]
    target["hp"] = target["hp"].unwrap() - points
    path.write_text(party.as_string(), encoding="utf-8")
    pools = ["hp", "lp", "sp", "death_points"]
    table = Table("Name", *pools, "State")
    for key in sheets:
        cells = [str(sheets[key].get(pool, "")) for pool in pools]
        table.add_row(key, *cells, "well")
    Console().print(table)


if __name__ == "__main__":
    app()
