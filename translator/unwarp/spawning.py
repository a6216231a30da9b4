"""Translates in a new interpreter, for processes that are not ours to fork.

A forked child inherits the locks of other threads, but not the threads that would release them.
"""

import pickle
import subprocess
import sys

from unwarp.port import Options, Port
from unwarp.source.diagnostics import PortError

_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_START = b"\0unwarp\0"  # Start-up scripts may have printed something first.


def translate_in_new_process(options: Options) -> Port:
    command = [sys.executable, "-c", _SERVE, *map(str, sys.path)]
    result = subprocess.run(command, input=pickle.dumps(options), capture_output=True)
    answer = result.stdout.partition(_START)[2]
    if result.returncode != 0 or not answer:
        output = result.stderr.decode(errors="replace")
        raise RuntimeError(f"the translator ended with status {result.returncode}:\n{output}")
    outcome = pickle.loads(answer)
    if isinstance(outcome, Port):
        return outcome
    kind, diagnostics = outcome
    raise kind(*diagnostics)


def serve() -> None:
    from unwarp.pipeline import translate

    outcome: object
    try:
        outcome = translate(pickle.load(sys.stdin.buffer), lambda _step: None)
    except PortError as error:
        outcome = type(error), error.diagnostics
    sys.stdout.buffer.write(_START + pickle.dumps(outcome))
