"""Compares a target's port with fibers on many random kernels, and lists the seeds that differ."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import arithmetic_generator
import generator
import indexing_generator

HANG_SECONDS = 900
GENERATORS = {
    "arithmetic": arithmetic_generator.generate_program,
    "control": generator.generate_program,
    "indexing": indexing_generator.generate_program,
}


@dataclass(frozen=True)
class Campaign:
    generate: Callable[[range], str]
    flags: tuple[str, ...]  # For the port.
    folder: Path


class RunError(Exception):
    """A program gave no line for each of its kernels."""


def run_program(source: Path, seeds: range, mode: str, *flags: str) -> list[str]:
    command = [sys.executable, "-m", "unwarp", "run", str(source), "--fmad=false", mode, *flags]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS)
    except subprocess.TimeoutExpired:
        raise RunError(f"{mode} did not finish") from None
    lines = result.stdout.splitlines()
    if result.returncode != 0 or [line.split(" ")[0] for line in lines] != list(map(str, seeds)):
        errors = result.stderr.strip().splitlines()
        cause = next((line for line in errors if "error" in line), errors[-1] if errors else "")
        raise RunError(f"{mode} exited with {result.returncode} after {len(lines)} lines: {cause}")
    return lines


def compare(seeds: range, campaign: Campaign) -> dict[int, str]:
    """What is wrong with each bad seed. Raises RunError if the batch does not run."""
    source = campaign.folder / f"seeds_{seeds[0]}_{seeds[-1]}.cu"
    source.write_text(campaign.generate(seeds))
    tuned = run_program(source, seeds, "--strict", *campaign.flags)
    fibers = run_program(source, seeds, "--fibers")
    return {
        seed: f"tuned: {got}; fibers: {want}"
        for seed, got, want in zip(seeds, tuned, fibers, strict=True)
        if got != want or "failed" in want
    }


def find_problems(seeds: range, campaign: Campaign) -> dict[int, str]:
    """Like compare, but halves a batch that does not run until it finds the seeds to blame."""
    try:
        return compare(seeds, campaign)
    except RunError as error:
        if len(seeds) == 1:
            return {seeds[0]: str(error)}
        half = len(seeds) // 2
        problems = find_problems(seeds[:half], campaign) | find_problems(seeds[half:], campaign)
        return problems or dict.fromkeys(seeds, f"only in this batch: {error}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=GENERATORS, default="control", help="of kernel")
    parser.add_argument("--target", default="cpu")
    parser.add_argument("--lanes", choices=("native", "plain"), default="native")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=positive, default=2000, help="how many kernels")
    parser.add_argument("--batch", type=positive, default=20, help="kernels in one program")
    parser.add_argument("--jobs", type=positive, default=1, help="programs to run at once")
    parser.add_argument("--print", action="store_true", help="print the program and run nothing")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(GENERATORS[options.kind](seeds), end="")
        return 0

    batches = [
        seeds[start : start + options.batch] for start in range(0, len(seeds), options.batch)
    ]
    bad_count = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        flags = f"--target={options.target}", f"--lanes={options.lanes}"
        campaign = Campaign(GENERATORS[options.kind], flags, Path(folder))
        for problems in pool.map(lambda batch: find_problems(batch, campaign), batches):
            for seed, problem in problems.items():
                print(f"seed {seed}: {problem}", flush=True)
            bad_count += len(problems)
    print(f"{bad_count} of {len(seeds)} kernels differ or fail")
    return 1 if bad_count else 0


if __name__ == "__main__":
    sys.exit(main())
