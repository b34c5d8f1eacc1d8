"""The yardstick: Typer parses, tomlkit changes one number, rich prints a table, and nothing else happens."""

from pathlib import Path

import tomlkit
import typer
from rich.console import Console
from rich.table import Table

app = typer.Typer()
app.callback()(lambda: None)  # keeps `damage` a subcommand, as it is in hp


@app.command()
def damage(name: str, points: int) -> None:
    path = Path("party.toml")
    party = tomlkit.loads(path.read_text(encoding="utf-8"))
    sheets = party["characters"]
    sheets[name]["hp"] = sheets[name]["hp"].unwrap() - points
    path.write_text(party.as_string(), encoding="utf-8")
    pools = ["hp", "lp", "sp", "death_points"]
    table = Table("Name", *pools, "State")
    for key in sheets:
        table.add_row(key, *[str(sheets[key].get(pool, "")) for pool in pools], "well")
    Console().print(table)


if __name__ == "__main__":
    app()
