"""Puts a ported tree's sources together: the user's files, edited, and the device files."""

from collections import defaultdict
from dataclasses import replace

from unwarp.host.device_functions import remove_ported_functions
from unwarp.host.registration import Binding, DeviceFile, VariableName, lambdas_of, registration
from unwarp.host.stubs import wrap_lambda, write_hand_over, write_stub
from unwarp.ir.unit import FIBER_ARCHITECTURE, Extent
from unwarp.pipeline.catalog import Catalog
from unwarp.pipeline.host_tree import HostTree
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.outcomes import DeviceCode, PortedUnit
from unwarp.port import HostUnit, Options
from unwarp.source.files import plain_text
from unwarp.targets.interface import TunedKernel

_PRELUDE = b"#include <unwarp/cuda.hpp>  // What nvcc would have included.\n"
_XPU_PRELUDE = b"#include <unwarp/xpu_dialect.hpp>  // What the XPU's compiler has built in.\n"


class Assembly:
    def __init__(
        self, inputs: Inputs, units: list[PortedUnit], catalog: Catalog, options: Options
    ) -> None:
        self._inputs = inputs
        self._units = units
        self._options = options
        self._catalog = catalog
        self._tree = HostTree(inputs, line_directives=options.host_line_directives)
        self._editor = self._tree.editor
        self._numbers: dict[Extent, int] = {}
        self._device_paths = {
            unit: self._tree.layout.claim(unit.unit.path, unit.device_code.suffix)
            for unit in units
            if unit.device_code
        }
        self._imported = {
            variable
            for unit in units
            for variable in (unit.device_code.variables.values() if unit.device_code else ())
            if variable.namespace != unit.namespace
        }

        self._edit_kernels()
        self.files = self._tree.files
        self._launchers: list[HostUnit] = []
        written = tuple(map(self._write_unit, units))
        self.host_units = (*written, *self._launchers)
        self.device_units = tuple(self._device_paths.values())
        self._tree.add_headers()

    def _edit_kernels(self) -> None:
        device_files: dict[Extent, set[str | None]] = defaultdict(set)  # None stands for fibers.
        for unit in self._units:
            for instance, outcome in unit.outcomes.items():
                is_tuned = isinstance(outcome, TunedKernel)
                name = plain_text(self._device_paths[unit].name) if is_tuned else None
                device_files[instance.definition.body].add(name)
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
                if unit.is_native:
                    write_hand_over(self._editor, definition)
                else:
                    write_stub(self._editor, definition, self._numbers.get(body), removed.get(body))
        needs_fibers = len(removed) < len(device_files)  # They may call any of the functions.
        if not needs_fibers and not self._options.is_relocatable:
            functions = [f for unit in self._units for f in unit.unit.device_functions]
            files = [*self._inputs.files.values()]
            remove_ported_functions(self._editor, functions, files, removed)
        # The linker may give another object's fibers this one's copy of an inline function.
        if needs_fibers or any(unit.source.tag for unit in self._units):
            for unit in self._units:
                for test in unit.unit.find_architecture_tests():
                    self._editor.replace(test, FIBER_ARCHITECTURE)

    def _number(self, extent: Extent) -> int:
        return self._numbers.setdefault(extent, len(self._numbers) + 1)

    def _write_unit(self, unit: PortedUnit) -> HostUnit:
        device_file = self._write_device_file(unit, unit.device_code) if unit.device_code else None
        variables = (VariableName(unit.namespace, v.host_name) for v in unit.unit.variables)
        exported = [v for v in variables if self._options.is_relocatable or v in self._imported]
        appendix = registration(
            self._catalog.entries(unit),
            self._numbers,
            device_file,
            exported=exported,
            is_native=unit.is_native,
        )
        prelude = _XPU_PRELUDE if self._inputs.is_xpu(unit.source) else _PRELUDE * unit.is_cuda
        written = self._tree.add_unit(unit.source, prelude, appendix)
        has_device_code = bool(unit.unit.definitions or unit.unit.device_functions)
        return replace(written, is_emulated=unit.is_native and has_device_code)

    def _write_device_file(self, unit: PortedUnit, code: DeviceCode) -> DeviceFile:
        module, path = code.module, self._device_paths[unit]
        self.files[path] = module.text.encode()
        if module.launchers is not None:
            launchers = self._tree.layout.claim(unit.unit.path, ".launch.cpp")
            self.files[launchers] = module.launchers.encode()
            self._launchers.append(HostUnit(launchers, (), ()))
        bindings = [
            Binding(instance, export, tuple(code.variables[s] for s in kernel.variables))
            for (instance, kernel), export in zip(unit.tuned.items(), module.exports, strict=True)
        ]
        return DeviceFile(plain_text(path.name), unit.namespace, bindings)
