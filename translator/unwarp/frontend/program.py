"""What is shared while one source file's kernels are lowered."""

from dataclasses import dataclass, field

from clang.cindex import Cursor

from unwarp.frontend.text import Texts
from unwarp.frontend.type_table import TypeTable
from unwarp.ir.nodes import Function, Symbol


@dataclass
class Program:
    texts: Texts
    types: TypeTable
    functions: dict[Cursor, Function] = field(default_factory=dict)
    unfinished: list[Function] = field(default_factory=list)  # The call stack being lowered.
    recursive: set[Function] = field(default_factory=set)
    statics: dict[Cursor, Symbol] = field(default_factory=dict)  # Shared, global and tables.
    host_names: dict[Symbol, str] = field(default_factory=dict)

    @staticmethod
    def of(texts: Texts) -> "Program":
        # A closure's field has no name, but it is located at the variable that it captures.
        return Program(texts, TypeTable(lambda capture: texts.word_at(capture.location)))
