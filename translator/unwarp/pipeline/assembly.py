"""Puts a ported tree's sources together: the user's files, edited, and the device files."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from unwarp.emit.literals import string_literal
from unwarp.host.device_functions import remove_ported_functions
from unwarp.host.editing import Editor
from unwarp.host.registration import Binding, lambdas_of, registration
from unwarp.host.stubs import wrap_lambda, write_stub
from unwarp.ir.unit import FIBER_ARCHITECTURE, Extent, Fallback, KernelInstance, Unit
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.layout import Layout
from unwarp.port import HostUnit, Options, Source
from unwarp.source.files import SourceFile, plain_text
from unwarp.targets.cpu.lowering import CpuKernel, Lowering
from unwarp.targets.cpu.module import write_module

_PRELUDE = b"#include <unwarp/cuda.hpp>  // What nvcc would have included.\n"


@dataclass(frozen=True, slots=True, eq=False)
class PortedUnit:
    source: Source
    is_cuda: bool
    unit: Unit
    lowering: Lowering
    outcomes: dict[KernelInstance, CpuKernel | Fallback]

    @property
    def tuned(self) -> dict[KernelInstance, CpuKernel]:
        return {i: o for i, o in self.outcomes.items() if isinstance(o, CpuKernel)}


class Assembly:
    def __init__(self, inputs: Inputs, units: list[PortedUnit], options: Options) -> None:
        self._inputs = inputs
        self._units = units
        self._options = options
        self._layout = Layout(inputs.files)
        self._editor = Editor(keeps_line_numbers=options.host_line_directives)
        self._numbers: dict[Extent, int] = {}
        self._namespaces: set[str] = set()
        self._device_paths = {
            unit: self._layout.claim(unit.unit.path, ".device.cpp") for unit in units if unit.tuned
        }

        self._edit_kernels()
        for file in inputs.files.values():
            self._redirect_includes(file)
        self.files: dict[PurePosixPath, bytes] = {}
        self.host_units = tuple(map(self._write_unit, units))
        self.device_units = tuple(self._device_paths.values())
        sources = {unit.unit.path for unit in units}
        for path, file in inputs.files.items():
            if path not in sources or path in inputs.headers:
                self.files.setdefault(self._layout.of(path), self._host_text(file))

    def _edit_kernels(self) -> None:
        device_files: dict[Extent, set[str | None]] = defaultdict(set)  # None stands for fibers.
        for unit in self._units:
            for instance, outcome in unit.outcomes.items():
                is_tuned = isinstance(outcome, CpuKernel)
                name = plain_text(self._device_paths[unit].name) if is_tuned else None
                device_files[instance.definition.body].add(name)
            for instance in unit.tuned:
                if instance.lambda_key is not None:
                    self._number(instance.definition.body)
                for source in lambdas_of(instance):
                    wrap_lambda(self._editor, source, self._number(source.extent))

        # A template that nothing instantiates has no device file, so it keeps its body too.
        removed = {
            body: min(filter(None, names))
            for body, names in device_files.items()
            if None not in names
        }
        for unit in self._units:
            for definition in unit.unit.definitions:
                body = definition.body
                write_stub(self._editor, definition, self._numbers.get(body), removed.get(body))
        if len(removed) == len(device_files):
            functions = [f for unit in self._units for f in unit.unit.device_functions]
            files = [*self._inputs.files.values()]
            remove_ported_functions(self._editor, functions, files, removed)
        else:  # Fibers may need any of the functions.
            for unit in self._units:
                for test in unit.unit.find_architecture_tests():
                    self._editor.replace(test, FIBER_ARCHITECTURE)

    def _number(self, extent: Extent) -> int:
        return self._numbers.setdefault(extent, len(self._numbers) + 1)

    def _redirect_includes(self, file: SourceFile) -> None:
        """Respells the includes that lead out of the tree, such as absolute ones."""
        for include_dirs in self._inputs.include_dirs_of(file.path):
            for directive, header in self._inputs.resolve(file, include_dirs).items():
                folders = [file.path.parent] * directive.is_quoted + [*include_dirs]
                if header in self._inputs.files and not self._layout.finds(
                    directive.name, folders, header
                ):
                    name = os.fsencode(self._layout.path_between(file.path, header))
                    whole = Extent(file, directive.start - 1, directive.end + 1)
                    self._editor.replace(whole, b'"' + name + b'"')

    def _host_text(self, file: SourceFile) -> bytes:
        return self._line_directive(file.path) + self._editor.result(file)

    def _line_directive(self, path: Path) -> bytes:
        if not self._options.host_line_directives:
            return b""
        return f"#line 1 {string_literal(os.fsencode(path))}\n".encode()

    def _write_unit(self, unit: PortedUnit) -> HostUnit:
        source = unit.unit.path
        text, path = self._host_text(self._inputs.files[source]), self._layout.of(source)
        if unit.is_cuda:
            text = _PRELUDE + text
            if path.suffix != ".cpp":
                path = self._layout.claim(source, ".cpp")
        if unit.tuned:
            text = text.removesuffix(b"\n") + b"\n" + self._write_device_file(unit).encode()
        self.files[path] = text
        include_dirs = self._layout.include_dirs(unit.source.include_dirs)
        return HostUnit(path, include_dirs, unit.source.macro_flags)

    def _write_device_file(self, unit: PortedUnit) -> str:
        """Gives the code that binds the host file to it."""
        namespace = "ported_" + re.sub(r"[^A-Za-z0-9]+", "_", unit.unit.path.stem).strip("_")
        while namespace in self._namespaces:
            namespace += "_2"
        self._namespaces.add(namespace)
        tuned, path = unit.tuned, self._device_paths[unit]
        module = write_module(
            [(instance.name, kernel) for instance, kernel in tuned.items()],
            unit.lowering,
            source_name=unit.unit.path.name,
            namespace=namespace,
            line_directives=self._options.line_directives,
        )
        self.files[path] = module.text.encode()
        bindings = [
            Binding(instance, export, tuple(unit.unit.host_names[s] for s in kernel.variables))
            for (instance, kernel), export in zip(tuned.items(), module.exports, strict=True)
        ]
        return registration(bindings, self._numbers, namespace, plain_text(path.name))
