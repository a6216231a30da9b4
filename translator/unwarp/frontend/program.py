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
        def name_capture(member: Cursor) -> str:
            """A closure's field has no name, but it is located at what it captures."""
            word = texts.word_at(member.location)
            return "this" if word == "*" else word

        return Program(texts, TypeTable(name_capture))
