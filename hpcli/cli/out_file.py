"""Writing a report to the file that `--out` names, in place of printing it."""

import io
import os
from contextlib import redirect_stdout
from pathlib import Path

from hpcli.display.layout import escape_controls_by_line
from hpcli.display.report import Report, draw
from hpcli.files import disk
from hpcli.model.errors import Refused
from hpcli.model.words import count

from .actions import Options, remark

_NAME_ANOTHER = "Name another file, such as recap.md."


def write_report(report: Report, file_name: str, options: Options, *, title: str) -> Report:
    """Write all that a report would print to a file, or nothing. Return a report that says so.

    `title` names what was written, as in "Wrote the recap to ...". A dry run only checks the name.
    """
    target = _find_target(file_name)
    _refuse_files_of_hp(target, file_name, options.party_file)
    text = _as_printed(report, options)
    if not options.dry_run:
        if os.path.exists(target):
            disk.overwrite(target, text.encode())  # it keeps its permissions
        else:
            disk.write_replacing(target, text)
    length = count(text.count("\n"), "line")
    written = remark(f"Wrote {title} to {file_name}: {length}.")
    return Report(party=report.party, events=[written], table=False)


def _find_target(file_name: str) -> Path:
    """Return the file that a name or a link leads to, or refuse if it cannot be written."""
    # A name such as `--players` is an option that was taken for the missing name.
    if not os.path.basename(file_name) or file_name.startswith("-") or "\0" in file_name:
        raise Refused(f"{file_name!r} is not the name of a file.", _NAME_ANOTHER)

    path = os.path.expanduser(file_name)  # `hp shell` leaves a ~ as it is
    folder = os.path.dirname(path) or "."
    if not os.path.isdir(folder):
        raise Refused(f"There is no folder {folder}.", "Make it first, or name another file.")
    if os.path.lexists(path):
        if not os.path.isfile(path):
            raise Refused(f"{file_name} is not an ordinary file.", _NAME_ANOTHER)
        if not os.access(path, os.W_OK):
            raise Refused(f"{file_name} is read-only.", _NAME_ANOTHER)
    return Path(path).resolve()


def _refuse_files_of_hp(target: Path, file_name: str, party_file: Path) -> None:
    """Refuse the party file, its journal, and whatever could be those of another party.

    `target` is the file to be written, and `file_name` is how the user spelled it.
    """
    journal = disk.sidecar_path(party_file, "journal")
    folder = target.parent
    if _is_same(target, party_file):
        problem = "is the party file, which hp will not overwrite"
    elif _is_same(target, journal):
        problem = "is the undo journal, which hp will not overwrite"
    elif folder.name.lower() == journal.parent.name or _is_same(folder, journal.parent):
        problem = "is in hp's own folder"
    elif _is_same(folder, disk.chronicle_folder(party_file)):
        problem = "is in the chronicle's folder"
    elif target.suffix.lower() == ".toml":
        problem = "ends in .toml, which hp keeps for parties, encounters and monsters"
    else:
        return
    raise Refused(f"{file_name} {problem}.", _NAME_ANOTHER)


def _is_same(path: Path, other: Path) -> bool:
    """Return whether two paths lead to one file or folder that exists."""
    try:
        return path.samefile(other)
    except OSError:
        return False


def _as_printed(report: Report, options: Options) -> str:
    """Return what the report would print to a pipe, without colour whatever the environment."""
    output = io.StringIO()
    if options.json:
        from hpcli.display.json_output import print_json, report_json

        with redirect_stdout(output):
            print_json(report_json(report))
    elif report.text is not None:
        print(escape_controls_by_line(report.text), file=output)
    else:
        from hpcli.display.terminal import plain_screen

        screen = plain_screen(output)
        draw(screen, report)
        screen.flush()
    return output.getvalue()
