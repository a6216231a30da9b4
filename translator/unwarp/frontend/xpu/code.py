"""The device code of a file in the XPU dialect."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

from clang.cindex import Cursor, CursorKind, SourceLocation, TranslationUnit, Type, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.declarations import is_kernel, user_declarations
from unwarp.frontend.text import Texts
from unwarp.ir.unit import Extent
from unwarp.source.files import Span

ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.DEPENDENTSIZEDARRAY, TypeKind.INCOMPLETEARRAY)
_FUNCTIONS = libclang.FUNCTION_KINDS | {CursorKind.FUNCTION_TEMPLATE}
_CLASSES = libclang.CLASS_KINDS | {
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}


class Space(IntEnum):
    """By the numbers of Clang's address spaces."""

    LOCAL = 0
    GLOBAL = 1
    SHARED = 2
    GROUP_SHARED = 3

    @property
    def qualifier(self) -> str:
        return "" if self is Space.LOCAL else f"_{self.name.lower()}_ptr_"


def space_of(type_: Type) -> Space:
    """Where an object of this type lies."""
    canonical = type_.get_canonical()
    while not (number := canonical.get_address_space()) and canonical.kind in ARRAYS:
        canonical = canonical.get_array_element_type().get_canonical()
    return Space(number) if number < len(Space) else Space.LOCAL


class DeviceCode:
    def __init__(self, unit: TranslationUnit, texts: Texts) -> None:
        self.unit, self.texts = unit, texts
        self.declarations = list(dict.fromkeys(_with_members(user_declarations(unit))))
        every = [cursor for cursor in self.declarations if cursor.kind in _FUNCTIONS]
        # Templates are here as they are written, and once more for each instance.
        self.functions = [f for f in every if _is_for_device(f)]
        self.host_functions = [f for f in every if not _is_for_device(f)]
        self.kernels = list(filter(is_kernel, self.functions))

    @cached_property
    def contents(self) -> dict[Cursor, list[Cursor]]:
        """Each function, with all that it holds."""
        return {function: list(libclang.descendants(function)) for function in self.functions}

    def cursors(self, *kinds: CursorKind) -> Iterator[Cursor]:
        return (c for inside in self.contents.values() for c in inside if c.kind in kinds)

    def is_in_host_function(self, location: SourceLocation) -> bool:
        return any(_holds(function, location) for function in self.host_functions)

    def unused_name(self, name: str) -> str:
        while self.texts.mentions(name.encode()):
            name += "_"
        return name

    def span(self, cursor: Cursor) -> Span | None:
        return self.texts.span(cursor.location)

    def text_of(self, cursor: Cursor) -> Extent | None:
        """Where the user sees it: for a macro, the whole of its use."""
        start, end = cursor.extent.start, cursor.extent.end
        if start.file is None or end.file is None or start.file.name != end.file.name:
            return None
        is_users = self.texts.is_users(start.file.name)
        return (
            Extent(self.texts.file(start.file.name), start.offset, end.offset) if is_users else None
        )


def _with_members(declarations: list[Cursor]) -> Iterator[Cursor]:
    for declaration in declarations:
        yield declaration
        if declaration.kind in _CLASSES or declaration.kind == CursorKind.FRIEND_DECL:
            yield from _with_members(libclang.children(declaration))


def _is_for_device(function: Cursor) -> bool:
    return not libclang.annotations(function).keys().isdisjoint(("device", "global"))


def _holds(function: Cursor, location: SourceLocation) -> bool:
    start, end = function.extent.start, function.extent.end
    return bool(
        start.file is not None
        and start.file.name == location.file.name
        and start.offset <= location.offset < end.offset
    )
