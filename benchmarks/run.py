"""Time whole `hp` processes, each in turn with its yardstick, and print the median ratios.

Usage: python benchmarks/run.py [PAIRS] [PART...]
"""

import compileall
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import median

import comparisons
from campaigns import campaign, long_campaign
from comparisons import HIT, Comparison, new_party, party_with_long_journal
from fights import default_answer, print_fights_a_second
from jobs import HP, Job, ShellLine
from serving import print_serving

import hpcli

USUAL_PAIRS = 41
USUAL_PARTS = ("headline", "odds", "fights")
IDLE_SECONDS = 20

# Each yields comparisons, of which one has to be timed before the next is asked for.
RATIOS = {
    "headline": comparisons.headline,
    "odds": default_answer,
    "spoken": comparisons.spoken_lines,
    "shell": comparisons.in_the_shell,
    "journal": comparisons.after_long_journal,
    "large": comparisons.larger_work,
    "bestiary": comparisons.bestiaries,
    "growth": comparisons.growth,
    "inputs": comparisons.long_inputs,
    "campaign": long_campaign,
}
NEEDS_POSIX = ("shell", "inputs", "fights", "memory", "idle", "page")


def median_ratio(comparison: Comparison, pairs: int) -> float:
    """Time a job and its yardstick in turn, and return the median ratio after a warm-up."""
    comparison.job.seconds()
    comparison.yardstick.seconds()
    ratios = []
    for _ in range(min(pairs, comparison.most_pairs or pairs)):
        job_time = comparison.job.seconds()
        yardstick_time = comparison.yardstick.seconds()
        ratios.append(job_time / yardstick_time)
    return median(ratios)


def print_ratios(rows: Iterable[Comparison], pairs: int) -> None:
    """Print a Markdown table, with each comparison's row as soon as it is timed."""
    print("| Work | Against | Median ratio | At most |")
    print("|---|---|--:|--:|")
    for comparison in rows:
        ratio = median_ratio(comparison, pairs)
        result = f"{ratio:.2f}"
        if ratio > comparison.limit:
            result += " (missed)"
        row = f"| {comparison.work} | {comparison.against} | {result} | {comparison.limit:g} |"
        print(row, flush=True)


def print_peak_memory(scratch: Path) -> None:
    """Print the most memory that is used with a very large party, and with a very long log."""
    hit = Job(new_party(scratch, 600), HP + HIT)
    peak = hit.peak_mebibytes()
    print(f"\nPeak memory with 600 characters: {peak:.0f} MiB (at most 100).")
    log = Job(party_with_long_journal(scratch), [*HP, "log"])
    peak = log.peak_mebibytes()
    print(f"Peak memory of `hp log` with 100,000 entries: {peak:.0f} MiB (at most 100).")

    folder = campaign(scratch, 200)
    for command in ("log", "log --markdown"):
        peak = Job(folder, HP + command.split()).peak_mebibytes()
        print(f"Peak memory of `hp {command}` with 200 sessions: {peak:.0f} MiB (at most 100).")


def print_idle_cpu(scratch: Path) -> None:
    """Print the share of one core that the shell uses while nothing is typed."""
    folder = new_party(scratch, 6)
    starting = ShellLine(folder, HIT).cpu_seconds_after(1)
    with_idling = ShellLine(folder, HIT).cpu_seconds_after(1 + IDLE_SECONDS)
    share = max(with_idling - starting, 0) / IDLE_SECONDS
    print(f"An idle shell uses {share:.1%} of one core.")


OTHER_FIGURES = {
    "memory": print_peak_memory,
    "idle": print_idle_cpu,
    "fights": print_fights_a_second,
    "page": print_serving,
}


def main() -> None:
    """Run the parts that are named, or else the usual ones, in a temporary folder."""
    arguments = sys.argv[1:]
    pairs = USUAL_PAIRS
    if arguments and arguments[0].isdigit():
        pairs = int(arguments.pop(0))
    known = [*RATIOS, *OTHER_FIGURES]
    if not set(arguments).issubset(known):
        sys.exit(f"The parts are: {', '.join(known)}.")

    compileall.compile_dir(Path(hpcli.__file__).parent, quiet=1)  # as an installer does
    for part in arguments or USUAL_PARTS:
        if part in NEEDS_POSIX and os.name != "posix":
            continue
        with tempfile.TemporaryDirectory() as scratch:
            if part in RATIOS:
                print_ratios(RATIOS[part](Path(scratch)), pairs)
            else:
                OTHER_FIGURES[part](Path(scratch))


if __name__ == "__main__":
    main()
