"""The kernels and device variables of loaded sources, by name."""

import re
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unwarp.api.contents import Contents
from unwarp.api.dtypes import dtype_of
from unwarp.api.kernel import Kernel
from unwarp.api.overloads import Overloads
from unwarp.ir.interface import DeviceVariable
from unwarp.ir.types import Array

_INSTANCE = re.compile(r"([^<(]+)<(.*)>")
_MOST_LISTED = 20


class Module:
    """What `load` returns. Its attributes are the kernels, device variables and namespaces.

    It has no public attributes of its own, so that none can hide a kernel."""

    __module__ = "unwarp"
    __iter__ = None  # Python would otherwise take the subscript for an index.
    __contents: Contents
    __scope: str
    __found: dict[str, "Kernel | Module"]

    def __init__(self, contents: Contents, scope: str = "") -> None:
        vars(self).update(_Module__contents=contents, _Module__scope=scope, _Module__found={})

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if name.startswith("_Module__"):  # A copy has none of these at first.
            raise AttributeError(name)
        try:
            found = self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None
        if not isinstance(found, np.ndarray):
            vars(self)[name] = found  # The next launch skips this method.
        return found

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        """Takes a C++ name, such as "ns::fill", "reduce<float, 256>" or "fill(int*, int)"."""
        if not isinstance(name, str):
            raise TypeError(f"a module's subscript is a name in a str, not {name!r}")
        contents, qualified = self.__contents, self.__scope + name
        if name not in self.__found:
            if variable := _find_variable(contents, qualified):
                return _view(contents, variable)
            self.__found[name] = _find(contents, qualified)
        return self.__found[name]

    def __setattr__(self, name: str, value: object) -> None:
        current = getattr(self, name)
        if not isinstance(current, np.ndarray):
            raise AttributeError(f"'{name}' cannot be replaced")
        # `module.count += 1` ends by assigning the array that it has changed.
        if getattr(value, "__array_interface__", None) != current.__array_interface__:
            raise AttributeError(f"write to the variable's array: module.{name}[...] = value")

    def __dir__(self) -> list[str]:
        return sorted({name.partition("::")[0] for name in _names(self.__contents, self.__scope)})

    def __repr__(self) -> str:
        sources = ", ".join(source.path.name for source in self.__contents.options.sources)
        return f"<unwarp.Module {self.__scope and self.__scope + ' in '}{sources}>"


def _names(contents: Contents, scope: str) -> list[str]:
    interface = contents.interface
    names = [
        *(kernel.name for kernel in interface.kernels),
        *(template.name for template in interface.templates),
        *(variable.name for variable in interface.variables),
    ]
    return sorted({n.removeprefix(scope) for n in names if n.startswith(scope) and "<" not in n})


def _find(contents: Contents, name: str) -> Kernel | Module:
    kernels = [kernel for kernel in contents.interface.kernels if kernel.is_published]
    signatures = [kernel for kernel in kernels if name in (kernel.name, kernel.key)]
    templates = [template for template in contents.interface.templates if template.name == name]
    if signatures or templates:
        return Kernel(Overloads(contents, name, signatures, templates))
    if _names(contents, name + "::"):
        return Module(contents, name + "::")
    if instance := _INSTANCE.fullmatch(name):
        template = _find(contents, instance[1].strip())
        if isinstance(template, Kernel):
            return template.instance(*_split(instance[2]))
    known = _names(contents, "")
    near = [n for n in known if n.endswith(f"::{name}")] or get_close_matches(name, known)
    listed = ", ".join(near or known[:_MOST_LISTED]) or "none"
    hint = f"did you mean {listed}?" if near else f"it has {listed}"
    raise KeyError(f"the module has no kernel or device variable '{name}'; {hint}")


def _split(arguments: str) -> list[str]:
    pieces, depth = [""], 0
    for char in arguments:
        depth += (char in "<([{") - (char in ">)]}")
        if char == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += char
    return pieces if arguments.strip() else []


def _find_variable(contents: Contents, name: str) -> DeviceVariable | None:
    variables = contents.interface.variables
    if len(namesakes := [v for v in variables if v.name == name]) > 1:
        raise KeyError(f"{len(namesakes)} sources each have their own variable '{name}'")
    return namesakes[0] if namesakes else None


def _view(contents: Contents, variable: DeviceVariable) -> NDArray[Any]:
    record = contents.variables[variable.key]
    memory = memoryview(contents.ffi.buffer(record.address, record.bytes))
    if record.is_const:
        memory = memory.toreadonly()
    if isinstance(variable.type, Array):
        return np.frombuffer(memory, dtype_of(variable.type.element))
    return np.frombuffer(memory, dtype_of(variable.type)).reshape(())
