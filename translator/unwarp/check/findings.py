"""Turns what a reference library reports into diagnostics."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from unwarp.check.launches import Launch
from unwarp.check.places import Place, place_of
from unwarp.check.symbols import Symbols
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span
from unwarp.source.rendering import display_path

Report = dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Wording:
    """In these, `does` is an access with its place, and `other` is the second party."""

    message: str
    remedy: str
    severity: Severity = Severity.ERROR


_ORDER = "order the two with __syncthreads(), __syncwarp(), or a fence and a flag, or use atomics"
_COPY = "pass memory from cudaMalloc, cudaMallocManaged or cudaMallocHost"
_WORDINGS = {
    ("out-of-bounds", "outside"): _Wording(
        "{thread} {does}, which is outside {buffer}",
        "check the index against the size, or make the buffer larger",
    ),
    ("invalid-pointer", "freed"): _Wording(
        "{thread} {does}, but {buffer} has been freed",
        "free it only after the last kernel that uses it",
    ),
    ("invalid-pointer", "null"): _Wording(
        "{thread} {does}, through a null pointer", "allocate the memory before the launch"
    ),
    ("invalid-pointer", "host"): _Wording(
        "{thread} {does}, which is the host's memory, or another thread's local", _COPY
    ),
    ("invalid-pointer", "wild"): _Wording(
        "{thread} {does}, where there is no memory", "check how the pointer and the index are set"
    ),
    ("invalid-pointer", "expired"): _Wording(
        "{thread} {does}, a local that has gone out of scope or is another thread's",
        "keep the data in the caller, or in shared memory",
    ),
    ("invalid-pointer", "free"): _Wording(
        "{thread} frees a pointer that is not from malloc or new in a kernel, or is freed already",
        "free each block once",
    ),
    ("uninitialized", "wholly"): _Wording(
        "{thread} {does}, which nothing has set, in {buffer}", "{how_to_set}"
    ),
    ("uninitialized", "partly"): _Wording(
        "{thread} {does}, of which only some bytes are set, in {buffer}",
        "check the size, in bytes, of the copy or fill that was meant to set it",
    ),
    ("race", "unordered"): _Wording(
        "{thread} {does}, and nothing orders that with {other}, which {other_does} it at "
        "{other_line}\nit is in {buffer}",
        _ORDER,
    ),
    ("race", "atomic"): _Wording(
        "{thread} {does}, and nothing orders that with {other}, which {other_does} it at "
        "{other_line}\nit is in {buffer}",
        "make both accesses atomic, or put a barrier between them",
    ),
    ("race", "volatile"): _Wording(
        "{thread} {does}, and nothing orders that with {other}, which {other_does} it at "
        "{other_line}\nit is in {buffer}; 'volatile' does not keep different warps in step",
        _ORDER,
    ),
    ("race", "same-value"): _Wording(
        "{thread} {does}, and {other} stores the same value there at {other_line}\n"
        "it is in {buffer}",
        "this is harmless as long as the values agree; to be sure, let one thread store it",
        Severity.WARNING,
    ),
    ("race", "lockstep"): _Wording(
        "{thread} {does}, and only lockstep orders that with {other}, which {other_does} it at "
        "{other_line}\nit is in {buffer}; since Volta, a warp's lanes need not run in lockstep",
        "put __syncwarp() between such accesses, or use shuffles",
        Severity.WARNING,
    ),
    ("race", "unchecked"): _Wording(
        "the launch has too many barriers and fences, so its last part was not checked for races",
        "make the run smaller",
        Severity.WARNING,
    ),
    ("barrier-divergence", "different"): _Wording(
        "{thread} waits at the barrier at {line}, but {other} waits at the one at {other_line}",
        "move the barrier out of the branch, so that all threads reach the same one",
    ),
    ("deadlock", "warp"): _Wording(
        "{thread} waits at a warp function whose mask names {other}, which waits at the barrier "
        "at {other_line}",
        "let all the lanes in the mask make the call, or leave the others out of the mask",
    ),
    ("deadlock", "spinning"): _Wording(
        "{thread} waits here for ever: each thread that can run only spins, and memory has "
        "stopped changing{waiting_blocks}",
        "make sure that some running thread sets the flag or frees the lock, and that no block "
        "waits for a later one",
    ),
}
_VERBS = {"read": "reads", "write": "writes", "atomic": "atomically updates"}


def diagnose(report: Report, launch: Launch, symbols: Symbols) -> Diagnostic:
    wording, other = _WORDINGS[report["code"], report["cause"]], report.get("other", {})
    span, other_span = _lines(report, symbols)
    place = place_of(report, launch) if "access" in report else Place("", "")
    words = {
        "thread": _party(report),
        "does": f"{_VERBS.get(report.get('access', ''))} {place.element}",
        "buffer": place.buffer,
        "line": _line(span),
        "other": _party(other),
        "other_does": _VERBS.get(other.get("access")),
        "other_line": _line(other_span),
        "how_to_set": _how_to_set(report.get("buffer", {}).get("space")),
        "waiting_blocks": _waiting_blocks(report, launch),
    }
    return Diagnostic(
        report["code"],
        f"in '{launch.kernel.name}', {wording.message.format_map(words)}",
        wording.remedy.format_map(words),
        span or launch.kernel.span,
        wording.severity,
    )


def identify(report: Report, symbols: Symbols) -> Hashable:
    """The same for reports that tell of one mistake: a line has many accesses."""
    severity = _WORDINGS[report["code"], report["cause"]].severity
    return report["code"], severity, frozenset(_lines(report, symbols))


def _lines(report: Report, symbols: Symbols) -> tuple[Span | None, Span | None]:
    frames, other_frames = report.get("frames", ()), report.get("other", {}).get("frames", ())
    if report["code"] == "barrier-divergence":
        # Two calls of one helper differ only further out.
        for own, other in zip(symbols.calls(frames), symbols.calls(other_frames), strict=False):
            if own != other:
                return own, other
    return symbols.locate(frames), symbols.locate(other_frames)


def _line(span: Span | None) -> str:
    return f"{display_path(span.path)}:{span.line}" if span else "a line in a library"


def _party(party: Report) -> str:
    if "thread" not in party:
        return ""
    is_known = party.get("is_block_known", True)
    block = f"block {_index(party['block'])}" if is_known else "an earlier block"
    return f"thread {_index(party['thread'])} of {block}"


def _index(index: Sequence[int]) -> str:
    return str(tuple(index))


def _how_to_set(space: str | None) -> str:
    if space == "global":
        return "cudaMalloc does not clear memory; fill it first, with cudaMemset or a copy"
    if space in ("shared", "dynamic-shared"):
        return "shared memory starts undefined in each block; set it, and then wait at a barrier"
    return "give it a value first"


def _waiting_blocks(report: Report, launch: Launch) -> str:
    blocks = launch.grid[0] * launch.grid[1] * launch.grid[2]
    running = report.get("concurrent_blocks", blocks)
    if running >= blocks:
        return ""
    return f"\nof its {blocks} blocks, {running} can run at once; UNWARP_THREADS sets how many"
