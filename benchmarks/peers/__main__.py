"""Times ordinary CUDA kernels, ported by unwarp, beside their twins on OpenCL CPU runtimes."""

import argparse
import json
import os
import sys
import time
from dataclasses import asdict
from pathlib import Path

# NumPy's BLAS workers spin long after a product. This must come before NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from .contest import OURS, FailureError, hold_contest, mean_ratio
from .opencl import open_peers
from .problems import NAMES

parser = argparse.ArgumentParser()
parser.add_argument("kernels", nargs="*")
parser.add_argument("--threads", type=int, default=2)
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--cpu-time", action="store_true")
parser.add_argument("--quick", action="store_true")
parser.add_argument("--json", type=Path)
options = parser.parse_args()
threads = 1 if options.cpu_time else options.threads
os.environ["UNWARP_THREADS"] = str(threads)
peers = open_peers(["Intel"], threads)
clock = time.process_time if options.cpu_time else time.perf_counter
results = []
for name in options.kernels or NAMES:
    try:
        result = hold_contest(name, peers, options.rounds, clock, may_recall=True)
    except FailureError as failure:
        print(f"{name}: {failure}", file=sys.stderr)
        continue
    results.append(result)
    times = f"{1e3 * result.median(OURS):8.2f} {1e3 * result.median('Intel'):8.2f}"
    print(f"{name:16}{times} {result.ratio:6.2f}  {result.spellings['Intel']}", flush=True)
print("geometric mean", mean_ratio(results))
if options.json:
    options.json.write_text(json.dumps([asdict(result) for result in results]))
