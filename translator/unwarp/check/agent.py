"""What can be asked of the agent in a stopped program. See runtime/tools/agent/agent.cpp."""

import os
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from unwarp.check.channel import Message
from unwarp.check.launches import Launch, Memory, Region, Regions
from unwarp.check.process import Process
from unwarp.ir.interface import Interface, Signature

CHUNK_BYTES = 1 << 20  # The most that is read or written at once.


class Side(IntEnum):
    PORT = 0
    UNFUSED = 1  # The port, built without fused multiply-add and with the C library's maths.
    REFERENCE = 2


class Version(IntEnum):
    """Of the watched memory."""

    LIVE = 0
    BEFORE = 1
    EXPECTED = 2


class Agent:
    def __init__(self, process: Process, interface: Interface) -> None:
        self.process = process
        self.device = "fibers"  # What runs the original kernels.
        self._declared = {variable.key: variable for variable in interface.variables}
        self.variables = self._variables_in(process.start)
        self.regions = Regions(self.variables.values())
        self._watched: list[Region] = []
        self._launches: Counter[str] = Counter()
        self.running: Side | None = None  # Stays set if the program ends during a run.

    def load(self, side: Side, library: Path) -> list[str]:
        """Gives the variables that the library initializes otherwise than the program."""
        reply = self.process.ask("load", side, payload=os.fsencode(library))
        if "error" in reply:
            raise RuntimeError(f"the program cannot load '{library}': {reply['error']}")
        self.process.add_module(str(library), reply["base"])
        return list(reply.get("changed", ()))

    def note_allocations(self, event: Message) -> None:
        if "device" in event:  # A GPU's variables have no lasting addresses.
            self.device, self.variables = event["device"], self._variables_in(event)
        if "allocations" in event:
            allocated = [
                Region(start, size, Memory(kind), margin)
                for start, size, kind, margin in event["allocations"]
            ]
            self.regions = Regions([*self.variables.values(), *allocated])

    def launch_in(self, event: Message, kernel: Signature) -> Launch:
        self._launches[kernel.key] += 1
        grid, block = tuple(event["grid"]), tuple(event["block"])
        arguments = tuple(map(bytes.fromhex, event["arguments"]))
        number = self._launches[kernel.key]
        shape = (grid, block, event["shared"])
        on_fibers, has_company = bool(event["on_fibers"]), bool(event.get("other_threads"))
        return Launch(kernel, number, *shape, arguments, self.regions, on_fibers, has_company)

    def read(self, address: int, size: int, version: Version = Version.LIVE) -> bytearray:
        payload: bytearray = self.process.ask("read", address, size, version)["payload"]
        return payload

    def chunks(self, region: Region, size: int) -> Iterator[bytearray]:
        for start in range(region.start, region.end, size):
            yield self.read(start, min(size, region.end - start))

    def write(self, address: int, data: bytes | bytearray) -> None:
        self.process.ask("write", address, payload=memoryview(data))

    def mark_all_written(self) -> None:
        """For the sanitizer, after a launch that it has not seen."""
        for region in self.regions:
            self.process.ask("mark_written", region.start, region.size)

    def is_mapped(self, address: int) -> bool:
        return bool(self.process.ask("is_mapped", address)["mapped"])

    def watch(self, regions: Sequence[Region]) -> None:
        """Saves the regions and their margins. Each run starts from that."""
        self._watched = list(regions)
        ranges = (struct.pack("QQ", r.start - r.margin, r.size + 2 * r.margin) for r in regions)
        self.process.ask("watch", payload=b"".join(ranges))

    def run(self, side: Side, *, order: int = 0, muted: bool = False) -> int:
        """Gives CUDA's error for a fault, or 0. Negative if the launch cannot end in that order."""
        return int(self._ask_to_run("run", side, order, muted)["fault"])

    def stray_writes(self, side: Side) -> dict[tuple[Region, bool], int]:
        """Runs the launch, and gives the first address that it writes in each watched margin.

        A margin is told by its region, and by whether it comes after that."""
        margins = [(r, is_after) for r in self._watched if r.margin for is_after in (True, False)]
        if not margins:
            return {}
        payload = b"".join(
            struct.pack(
                "QQ", region.end if is_after else region.start - region.margin, region.margin
            )
            for region, is_after in margins
        )
        scratches = self._ask_to_run("probe", side, payload=payload)["scratches"]
        return {margins[position]: address for position, address in scratches}

    def _ask_to_run(self, verb: str, side: Side, *numbers: int, payload: bytes = b"") -> Message:
        self.running, self.process.muted_text = side, ""
        reply = self.process.ask(verb, side, *numbers, payload=payload)
        self.running = None
        return reply

    def keep(self) -> list[Region]:
        """Makes the live memory the expected. Gives the regions that are not as before."""
        return [self._watched[position] for position in self.process.ask("keep")["changed"]]

    def differences(self) -> list[tuple[Region, range]]:
        """The addresses at which the live memory may not be as expected."""
        found = []
        for position, first, end in self.process.ask("differences")["differences"]:
            region = self._watched[position]
            lowest = region.start - region.margin
            found.append((region, range(lowest + first, lowest + end)))
        return found

    def restore(self, version: Version) -> None:
        self.process.ask("restore", version)

    def stop_asking(self) -> None:
        """From now on, the port runs this kernel without stopping."""
        self.process.ask("stop_asking")

    def profile(self) -> None:
        """From now on, the port runs every kernel without stopping, and sends "timings" events."""
        self.process.ask("profile")

    def resume(self, fault: int = 0) -> None:
        self.process.tell("resume", fault)

    def _variables_in(self, event: Message) -> dict[str, Region]:
        declared = self._declared
        return {
            v["name"]: Region(
                v["address"], v["bytes"], Memory.VARIABLE, 0, declared.get(v["name"]), v["const"]
            )
            for v in event["variables"]
        }
