"""What the tests of the importer share. Every stat block in them is our own."""

import csv
import io
from pathlib import Path

import tomli


def entry(key):
    return tomli.loads(Path(f"bestiary/{key}.toml").read_text(encoding="utf-8"))["foes"][key]


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def imported(hp, name, content, options=""):
    write(name, content)
    return hp.json(f"bestiary import {name} {options}")


def warnings_of(shown):
    return [event["text"] for event in shown["events"] if event["kind"] == "warning"]


def note(fields, name="Thing"):
    return f"---\ntags: [monster]\n---\n\n```statblock\nname: {name}\n{fields}\n```\n"


def sheet_with(**cells):
    """A spreadsheet of one monster, called Thing."""
    text = io.StringIO()
    csv.writer(text).writerows([["Name", *cells], ["Thing", *cells.values()]])
    return text.getvalue()


def numbers(key):
    """The HP, armour and initiative of an entry."""
    sheet = entry(key)
    return {field: sheet[field] for field in ("max_hp", "armor", "awr") if field in sheet}
