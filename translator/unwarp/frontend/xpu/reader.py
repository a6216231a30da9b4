"""Reads one source file as the device's compiler would."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from clang import cindex

from unwarp.frontend.parse import Request, parse
from unwarp.frontend.parse_errors import diagnose, port_error, users_location
from unwarp.frontend.text import Texts
from unwarp.frontend.xpu import buffers, intrinsics, separation, spaces, widths
from unwarp.frontend.xpu.assembly import assembly_at, unknown_assembly
from unwarp.frontend.xpu.capacity import exceeded_memories
from unwarp.frontend.xpu.code import DeviceCode
from unwarp.frontend.xpu.overloads import rename_overloads
from unwarp.frontend.xpu.shadows import shadow_parameters, span_without_shadows
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, PortError, UnsupportedError

Edits = Iterator[tuple[Extent, bytes]]


class XpuReader:
    """Read a file once for its `shadows`, and for the rest again, with those in it."""

    def __init__(self, request: Request, generation: int, *, is_for_device: bool) -> None:
        """Unless it `is_for_device`, the kernels will run on the CPU, and need not fit."""
        self._request, self._generation, self._is_for_device = request, generation, is_for_device
        self._texts = Texts(request.files)
        self._code = DeviceCode(parse(request, every_error=True), self._texts)

    def shadows(self) -> Edits:
        return shadow_parameters(self._code)

    def find_error(self) -> PortError | None:
        try:
            self._check()
        except PortError as error:
            return type(error)(*dict.fromkeys(map(self._as_user_sees, error.diagnostics)))
        return None

    def warnings(self) -> list[Diagnostic]:
        found = [*spaces.space_casts(self._code)]
        if self._is_for_device and self._generation == 2:
            found += widths.double_warning(self._code)
        return list(dict.fromkeys(map(self._as_user_sees, found)))

    def device_names(self) -> set[str]:
        return separation.defined_names(self._code)

    def edits(self, repeated_names: Collection[str]) -> Edits:
        """What a host compiler needs in order to see what the device's would. May raise.

        `repeated_names` are the `device_names` of more than one file.
        """
        yield from separation.keep_to_file(self._code, repeated_names)
        yield from rename_overloads(self._code)
        yield from buffers.give_each_group_its_own(self._code)
        if self._generation == 2:
            yield from widths.narrow_longs(self._code, self._request.files)
        if self._is_for_device:
            yield from buffers.watch_buffers(self._code)

    def _check(self) -> None:
        found = [d for error in self._errors() for d in self._diagnose(error)]
        found += intrinsics.half_lane_operations(self._code)
        found += unknown_assembly(self._code)
        if self._is_for_device and self._generation == 2:
            found += spaces.direct_global_accesses(self._code)
        if error := port_error(found):
            raise error
        if self._is_for_device and (exceeded := list(exceeded_memories(self._code))):
            by_place = {diagnostic.span: diagnostic for diagnostic in reversed(exceeded)}
            raise UnsupportedError(*reversed(by_place.values()))

    def _errors(self) -> list[cindex.Diagnostic]:
        """The host has one address space. An error about those brings others in its wake, so
        host code that has one is left to the next parse, which sees no address spaces."""
        errors = [d for d in self._code.unit.diagnostics if d.severity >= cindex.Diagnostic.Error]
        on_host, others = list[cindex.Diagnostic](), list[cindex.Diagnostic]()
        for error in errors:
            is_on_host = self._code.is_in_host_function(users_location(error, self._texts))
            (on_host if is_on_host else others).append(error)
        return others if any(map(spaces.is_about_spaces, on_host)) else errors

    def _diagnose(self, error: cindex.Diagnostic) -> Iterator[Diagnostic]:
        location = users_location(error, self._texts)
        if not spaces.is_about_spaces(error):
            found = diagnose(error, self._texts)
            if found.code == "unsupported-assembly" or "for constraint '" in found.message:
                yield assembly_at(location, self._texts)
            else:
                yield intrinsics.as_lacking(found)
        else:
            is_out_of_reach = self._is_for_device and self._generation == 2
            yield from spaces.space_errors(error, self._texts.span(location), is_out_of_reach)

    def _as_user_sees(self, diagnostic: Diagnostic) -> Diagnostic:
        if (span := diagnostic.span) is None:
            return diagnostic
        file = self._texts.file(str(span.path))
        return replace(diagnostic, span=span_without_shadows(span, file))
