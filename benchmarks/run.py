"""Time whole `hp` processes, each in turn with its yardstick, and print the median ratios.

Usage: python benchmarks/run.py [PAIRS]
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from comparisons import HIT, Comparison, all_comparisons, new_party, party_with_long_journal
from jobs import HP, Job, ShellLine

import hpcli

USUAL_PAIRS = 21
IDLE_SECONDS = 20


def median_ratio(comparison: Comparison, pairs: int) -> float:
    """Time a job and its yardstick in turn, and return the median ratio after a warm-up."""
    comparison.job.seconds()
    comparison.yardstick.seconds()
    ratios = []
    for _ in range(pairs):
        job_time = comparison.job.seconds()
        yardstick_time = comparison.yardstick.seconds()
        ratios.append(job_time / yardstick_time)
    return median(ratios)


def print_ratios(scratch: Path, pairs: int) -> None:
    """Print a Markdown table, with each comparison's row as soon as it is timed."""
    print("| Work | Against | Median ratio | At most |")
    print("|---|---|--:|--:|")
    for comparison in all_comparisons(scratch):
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


def print_idle_cpu(scratch: Path) -> None:
    """Print the share of one core that the shell uses while nothing is typed."""
    folder = new_party(scratch, 6)
    starting = ShellLine(folder, HIT).cpu_seconds_after(1)
    with_idling = ShellLine(folder, HIT).cpu_seconds_after(1 + IDLE_SECONDS)
    share = max(with_idling - starting, 0) / IDLE_SECONDS
    print(f"An idle shell uses {share:.1%} of one core.")


def main() -> None:
    """Run the whole benchmark, in a temporary folder."""
    pairs = USUAL_PAIRS
    if len(sys.argv) > 1:
        pairs = int(sys.argv[1])
    compileall.compile_dir(Path(hpcli.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as scratch:
        print_ratios(Path(scratch), pairs)
        if hasattr(os, "wait4"):  # Windows has none
            print_peak_memory(Path(scratch))
            print_idle_cpu(Path(scratch))


if __name__ == "__main__":
    main()
