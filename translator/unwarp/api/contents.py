"""What one call of `load` gave: a library, and those that its template instances added."""

import re
from dataclasses import replace
from typing import Any

from unwarp.api.deduction import InstanceRequest
from unwarp.api.errors import as_build_errors, build_error, warn_of
from unwarp.api.launcher import Launcher
from unwarp.api.library import DEVICE_LOCK, Image, Library, build_image, load_image
from unwarp.build.fingerprints import file_digest
from unwarp.build.flags import BuildSettings
from unwarp.ir.interface import Signature
from unwarp.port import Options
from unwarp.source.diagnostics import Diagnostic, PortError
from unwarp.source.reading import read_source

_INTEGER_SUFFIX = re.compile(r"\b(\d+)[UL]+\b")


class Contents:
    def __init__(self, options: Options, settings: BuildSettings) -> None:
        self.options, self.settings = options, settings
        with as_build_errors():
            image = build_image(options, settings)
        warn_of(image.program.warnings)
        self._program = image.program
        self.interface = image.program.interface()
        self._library = load_image(image, options.target)
        self.ffi = self._library.runtime.ffi
        self.variables: dict[str, Any] = dict(self._library.variables)  # The catalog's records.
        self._launchers: dict[str, Launcher] = {}  # By their kernels' keys.
        self._requested: dict[InstanceRequest, Launcher] = {}

    def launcher(self, signature: Signature) -> Launcher:
        """Of one of the interface's kernels."""
        if signature.key not in self._launchers:
            self._launchers[signature.key] = Launcher(signature, self._library, self.options)
        return self._launchers[signature.key]

    def instance(self, request: InstanceRequest) -> Launcher:
        if request not in self._requested:
            present = self._present(request)
            launcher = self.launcher(present) if present else self._instantiate(request)
            self._requested[request] = launcher
        return self._requested[request]

    def require_unchanged(self, purpose: str) -> None:
        """Another translation has to be of the text that was loaded."""
        for path, digest in self._program.record["inputs"].items():
            if file_digest(path) != digest:
                message = f"{purpose} needs a translation, but '{path}' changed after the load"
                raise build_error(Diagnostic("source-changed", message, "load the module again"))

    def _present(self, request: InstanceRequest) -> Signature | None:
        """Saves a translation where the name alone shows that the sources have the instance."""
        if sum(t.name == request.template.name for t in self.interface.templates) > 1:
            return None
        # A 64-bit dtype is as much `long`, for which the sources may have a specialization.
        as_long = tuple(
            argument.replace("long long", "long") if position in request.deduced else argument
            for position, argument in enumerate(request.arguments)
        )
        for name in (request.name, replace(request, arguments=as_long).name):
            for signature in self.interface.kernels:
                if signature.is_published and _plain(signature.name) == _plain(name):
                    return signature
        return None

    def _instantiate(self, request: InstanceRequest) -> Launcher:
        sources = (
            replace(source, appendix=request.source_text())
            if source.path.resolve() == request.template.source.resolve()
            else source
            for source in self.options.sources
        )
        options = replace(self.options, sources=tuple(sources))
        image = self._build(request, options)
        interface = image.program.interface()
        signature = next((k for k in interface.kernels if k.key == interface.requested), None)
        if signature is None:
            message = f"'{request.name}' is declared here, but defined in another source"
            raise _unavailable(request, message, f'launch it as module["{request.name}"]')
        for own in self.interface.kernels:
            if _identity(own) == _identity(signature):  # As when defaults were left out.
                return self.launcher(own)
        library = load_image(image, options.target)
        self._share_variables(request, signature, library)
        warn_of(w for w in image.program.warnings if w not in self._program.warnings)
        return Launcher(signature, library, options)

    def _build(self, request: InstanceRequest, options: Options) -> Image:
        self.require_unchanged(f"'{request.name}'")
        try:
            image = build_image(options, self.settings)
        except PortError as error:
            raise build_error(*(_located(request, found) for found in error.diagnostics)) from None
        self.require_unchanged(f"'{request.name}'")
        return image

    def _share_variables(
        self, request: InstanceRequest, signature: Signature, library: Library
    ) -> None:
        """The new library has its own copies of the variables, which must stay unused."""
        if signature.on_fibers and not all(v.is_const for v in library.variables.values()):
            message = (
                f"'{request.name}' runs on fibers, so it cannot be added to a loaded module "
                "that has device variables"
            )
            remedy = f"instantiate it in the source: auto* instance = {request.name};"
            raise _unavailable(request, message, remedy)
        with DEVICE_LOCK:
            for key, copy in library.variables.items():
                shared = self.variables.setdefault(key, copy)
                library.runtime.api.unwarp_redirect_variable(copy.address, shared.address)


def _plain(name: str) -> str:
    return _INTEGER_SUFFIX.sub(r"\1", name).replace(" ", "")


def _identity(signature: Signature) -> object:
    """Unlike a key, it does not depend on which other instances there are."""
    return signature.name, signature.span, [p.spelling for p in signature.parameters]


def _unavailable(request: InstanceRequest, message: str, remedy: str) -> Exception:
    return build_error(Diagnostic("instance-unavailable", message, remedy, request.template.span))


def _located(request: InstanceRequest, diagnostic: Diagnostic) -> Diagnostic:
    """Names the instance, and points at the template in place of the text that was appended."""
    span, source = diagnostic.span, request.template.source
    if span and span.path == source and span.line > read_source(source).data.count(b"\n") + 1:
        remedy = "check the template arguments"
        diagnostic = replace(diagnostic, span=request.template.span, remedy=remedy)
    return replace(diagnostic, message=f"{diagnostic.message}\nin the instance '{request.name}'")
