"""The command line, and the order in which things are measured."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from . import __doc__ as description
from .chart import draw_chart
from .contest import FailureError, Result, Rules, hold_contest, mean_ratio
from .machine import measure_limits, measure_overheads, processor_name, usable_cpus
from .opencl import PLATFORMS, open_peers
from .problems import NAMES
from .table import Table, machine_table

_FULL_ROUNDS, _QUICK_ROUNDS = 21, 5
_LEGEND = """
Times are medians. Ratio is unwarp's time over the best peer's: the median of the rounds' ratios.
GB/s and GFLOP/s are unwarp's, with any percentage a share of the machine's limit. They count each
byte once and a maths function as one operation. Speed-up is unwarp's over one thread."""


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.peers", description=description)
    add = parser.add_argument
    add("kernels", nargs="*", metavar="KERNEL", help=f"parts of the names {', '.join(NAMES)}")
    add(
        "--quick",
        action="store_true",
        help="for tuning: few rounds, the peers' last best spellings, and only the kernels",
    )
    threads = parser.add_mutually_exclusive_group().add_argument
    threads("--threads", type=_positive, metavar="N", help="for all contestants (default: all)")
    threads("--cpu-time", action="store_true", help="one thread's CPU time, for a busy machine")
    add("--rounds", type=_positive, metavar="N", help=f"default: {_FULL_ROUNDS} or {_QUICK_ROUNDS}")
    add("--peers", nargs="*", choices=PLATFORMS, default=[*PLATFORMS], help="default: both")
    add("--json", type=Path, metavar="FILE", help="write every figure and sample")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios as SVG")
    options = parser.parse_args()

    for word in options.kernels:
        if not any(word in name for name in NAMES):
            parser.error(f"no kernel's name has '{word}' in it; they are {', '.join(NAMES)}")
    words = options.kernels or NAMES
    options.kernels = [name for name in NAMES if any(word in name for word in words)]
    options.threads = 1 if options.cpu_time else options.threads or usable_cpus()
    if options.threads > usable_cpus():  # Intel's runtime would use fewer than unwarp.
        parser.error(f"there are only {usable_cpus()} CPUs for --threads")
    options.rounds = options.rounds or (_QUICK_ROUNDS if options.quick else _FULL_ROUNDS)
    if options.chart and not options.peers:
        parser.error("--chart needs a peer")
    for path in filter(None, (options.json, options.chart)):
        if not path.parent.is_dir():
            parser.error(f"there is no folder '{path.parent}'")
    return options


def main() -> int:
    options = _read_options()
    os.environ["UNWARP_THREADS"] = str(options.threads)
    peers = open_peers(options.peers, options.threads)
    rules = Rules(
        options.rounds,
        uses_cpu_time=options.cpu_time,
        is_quick=options.quick,
        measures_speed_up=options.threads > 1 and not options.quick,
    )
    setting = f"{processor_name()}, {options.threads} thread{'s' * (options.threads > 1)}"
    method = f"{'CPU' if options.cpu_time else 'wall'} time over {options.rounds} rounds"
    versions = [f"{peer.name} {peer.version}" for peer in peers]
    print("; ".join([setting, method, *versions]), end="\n\n", flush=True)

    limits = None if options.quick else measure_limits(options.threads)
    table = Table(options.peers, limits, has_speed_up=rules.measures_speed_up)
    print(table.heading(), flush=True)
    results: list[Result] = []
    failures: dict[str, str] = {}
    for name in options.kernels:
        try:
            results.append(hold_contest(name, peers, rules))
            print(table.row(results[-1]), flush=True)
        except FailureError as failure:
            failures[name] = str(failure)
            print(table.failed_row(name), flush=True)
    if peers and results:
        print(table.mean_row(results))

    figures = {"setting": setting, "method": method, "peers": versions, "failures": failures}
    figures |= {"mean_ratio": mean_ratio(results), "kernels": [asdict(r) for r in results]}
    if limits:
        overheads = measure_overheads()
        print(_LEGEND, machine_table(limits, overheads), sep="\n\n")
        figures |= {"limits": asdict(limits), "overheads": asdict(overheads)}
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1))
    if options.chart and not failures:  # A chart without them would flatter.
        caption = f"The best of {' and '.join(options.peers)} for each kernel. {setting}."
        chart = draw_chart({result.name: result.ratio for result in results}, caption)
        options.chart.write_text(chart, "utf-8")
    for name, cause in failures.items():
        print(f"{name}: {cause}", file=sys.stderr)
    return 1 if failures else 0
