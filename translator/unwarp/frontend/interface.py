"""Describes kernels' parameters and device variables, for callers outside the program."""

from clang.cindex import Cursor, CursorKind, LinkageKind, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.errors import InexpressibleError
from unwarp.frontend.program import Program
from unwarp.frontend.variables import is_device_variable
from unwarp.ir.interface import KernelParameter
from unwarp.ir.types import BYTE, VOID, Array, Pointer, Type
from unwarp.ir.unit import GlobalVariable


def kernel_parameters(program: Program, kernel: Cursor) -> tuple[KernelParameter, ...]:
    declarations = libclang.arguments(kernel)
    names = [declaration.spelling for declaration in declarations]
    found = []
    for position, type_ in enumerate(kernel.type.get_canonical().argument_types()):
        name = names[position] or "argument"
        if names.count(name) != 1:  # It has none, or shares that of its pack.
            name = f"{name}_{position}"
        pointee = type_.get_pointee()
        while pointee.kind == TypeKind.CONSTANTARRAY and not pointee.is_const_qualified():
            pointee = pointee.get_array_element_type()
        is_const = type_.kind == TypeKind.POINTER and pointee.is_const_qualified()
        spelling = libclang.type_spelling(type_, kernel)
        layout = _layout(program, declarations[position])
        found.append(KernelParameter(name, layout, spelling, is_const))
    return tuple(found)


def global_variables(program: Program, declarations: list[Cursor]) -> tuple[GlobalVariable, ...]:
    """Comes after the kernels are lowered, which is what finds the instances of templates."""
    found = {}
    for declaration in declarations:
        if is_device_variable(declaration) and declaration.is_definition():
            name = libclang.qualified_name(declaration)
            is_external = declaration.linkage == LinkageKind.EXTERNAL
            is_const = declaration.type.get_canonical().is_const_qualified()
            found[name] = GlobalVariable(name, _layout(program, declaration), is_external, is_const)
    for symbol, name in program.host_names.items():
        if name.endswith(">"):
            found[name] = GlobalVariable(name, symbol.type, is_external=False)
    return tuple(found.values())


def _layout(program: Program, declaration: Cursor) -> Type:
    """A type that the IR lacks is only bytes."""
    try:
        if declaration.kind == CursorKind.PARM_DECL:
            return program.types.parameter(declaration)
        return program.types.convert(declaration.type)
    except InexpressibleError:
        type_ = declaration.type.get_canonical()
        return Pointer(VOID) if type_.kind == TypeKind.POINTER else Array(BYTE, type_.get_size())
