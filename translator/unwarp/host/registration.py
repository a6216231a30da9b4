"""Writes the table, at the end of a host file, that tells the runtime of its kernels."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from unwarp.host.stubs import constant_type
from unwarp.ir.types import Pointer, Record
from unwarp.ir.unit import (
    DeviceLambda,
    Extent,
    KernelInstance,
    LambdaArgument,
    TemplateArgument,
)
from unwarp.source.templating import render


@dataclass(frozen=True, slots=True)
class VariableName:
    """A device variable, as the host code of the file that defines it names it."""

    namespace: str  # That file's own, where it tells others the variable's address.
    name: str

    @property
    def address(self) -> str:
        return "address_of_" + re.sub(r"\W+", "_", self.name)


@dataclass(frozen=True, slots=True)
class Binding:
    instance: KernelInstance
    export: str  # The name of its descriptor in the device file.
    variables: tuple[VariableName, ...]


@dataclass(frozen=True, slots=True)
class DeviceFile:
    name: str
    namespace: str
    bindings: Sequence[Binding]


@dataclass(frozen=True, slots=True)
class Entries:
    """What one file puts in the runtime's catalog, by the names that it has there."""

    kernels: Mapping[str, KernelInstance]
    variables: Mapping[str, str]


def registration(
    entries: Entries,
    numbers: Mapping[Extent, int],
    device_file: DeviceFile | None = None,
    *,
    exported: Sequence[VariableName] = (),
    in_reference: bool = False,
    is_native: bool = False,
) -> str:
    """`numbers` holds those of keyed kernels, by their bodies, and of lambdas.

    Kernels in other files may use the variables that are `exported`.
    A file that `is_native` has kernels for the emulator in place of a device file.
    """
    if not entries.kernels and not entries.variables:
        return ""

    def published(instance: KernelInstance) -> str:
        identity = _identity(instance, numbers)
        is_enrolled = in_reference and instance.lambda_key is not None
        return f"::unwarp::reference::Instance<{identity}>()" if is_enrolled else identity

    bindings = device_file.bindings if device_file else ()
    namespace = device_file and device_file.namespace
    return render(
        "host/registration.cpp.j2",
        device_file=device_file,
        exported=exported,
        imported=[*{v: None for b in bindings for v in b.variables if v.namespace != namespace}],
        layouts={name: record for b in bindings for name, record in _records(b.instance)},
        bindings=[(_identity(binding.instance, numbers), binding) for binding in bindings],
        natives={_address(i): _names(i) for i in entries.kernels.values() if is_native},
        kernels={_quoted(key): published(i) for key, i in entries.kernels.items()},
        variables={_quoted(key): name for key, name in entries.variables.items()},
    )


def original_names(entries: Entries) -> tuple[dict[str, str], dict[str, str]]:
    """The kernels and the variables that unedited text can name, which leaves out lambdas."""
    kernels = {key: i for key, i in entries.kernels.items() if not i.takes_lambda}
    return (
        {_quoted(key): _address(instance) for key, instance in kernels.items()},
        {_quoted(key): name for key, name in entries.variables.items()},
    )


def _names(instance: KernelInstance) -> str:
    return ", ".join(map(_quoted, [instance.name, *(p.name for p in instance.parameters)]))


def _quoted(key: str) -> str:
    return json.dumps(key, ensure_ascii=False)  # For C++ names, the escapes are the same as C's.


def lambdas_of(instance: KernelInstance) -> list[DeviceLambda]:
    return [a.source for a in instance.lambda_key or () if isinstance(a, LambdaArgument)]


def _identity(instance: KernelInstance, numbers: Mapping[Extent, int]) -> str:
    if instance.lambda_key is not None:
        number = numbers[instance.definition.body]
        return f"::unwarp::instance<{_arguments(number, instance.lambda_key, numbers)}>"
    return _address(instance)


def _address(instance: KernelInstance) -> str:
    parameters = ", ".join(instance.host_parameter_types)
    return f"static_cast<void (*)({parameters})>(::{instance.host_name})"


def _arguments(
    number: int, arguments: Sequence[TemplateArgument], numbers: Mapping[Extent, int]
) -> str:
    def spell(argument: TemplateArgument) -> str:
        if isinstance(argument, LambdaArgument):
            site = numbers[argument.source.extent]
            return f"::unwarp::LambdaSite<{_arguments(site, argument.context, numbers)}>"
        return argument.text if argument.is_type else constant_type(argument.text)

    return ", ".join([str(number), *map(spell, arguments)])


def _records(instance: KernelInstance) -> list[tuple[str, Record]]:
    """The classes that the kernel takes or points to, with their spellings."""
    assert instance.kernel is not None
    found = []
    pairs = zip(instance.host_parameter_types, instance.kernel.parameters, strict=True)
    for spelling, parameter in pairs:
        type_ = parameter.type
        if isinstance(type_, Pointer):
            type_, spelling = type_.target, spelling.rpartition("*")[0].strip()
        if isinstance(type_, Record) and not type_.is_builtin and "(" not in spelling:
            found.append((spelling.removeprefix("const "), type_))
    return found
