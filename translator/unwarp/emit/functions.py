"""Prints functions and their statements."""

from dataclasses import dataclass, replace

from unwarp.emit.expressions import ExpressionPrinter
from unwarp.emit.names import Names
from unwarp.emit.types import declaration
from unwarp.emit.writer import Writer
from unwarp.ir import walk
from unwarp.ir.nodes import (
    Assign,
    Binary,
    Body,
    Call,
    Comment,
    Const,
    Declare,
    Evaluate,
    Expr,
    ForEach,
    Function,
    If,
    Jump,
    Loop,
    Return,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Target,
)
from unwarp.ir.types import (
    BOOL,
    Array,
    Library,
    Number,
    Pointer,
    Record,
    Reference,
    Space,
    Type,
    is_integer,
    is_scalar,
    promoted,
)
from unwarp.source.files import plain_text

_COMPOUND = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"})


@dataclass(frozen=True, slots=True)
class _Keywords:
    """Where `break` and `continue` lead in the innermost loop."""

    breaks: Target | None = None
    continues: Target | None = None


class FunctionPrinter:
    def __init__(self, writer: Writer, names: Names, library_namespace: str) -> None:
        self._out = writer
        self._names = names
        self._expressions = ExpressionPrinter(names, library_namespace)
        self._print = self._expressions.print
        self._keywords = _Keywords()
        self._labels = Names()
        self._mentioned: set[Symbol] = set()

    def prototype(self, function: Function) -> None:
        self._mentioned = set()
        with self._names.scope():
            self._out.code(f"{self._signature(function)};")

    def headed_definition(self, function: Function, name: str) -> None:
        """`name` is as the user knows it."""
        self._out.blank()
        if not function.is_library:
            self._out.comment(f"// {name}, from {function.span.file_name}:{function.span.line}")
        self.definition(function)

    def definition(self, function: Function) -> None:
        out = self._out
        self._labels = Names()
        self._mentioned = set(walk.mentioned_symbols(function.body))
        symbols = [*function.parameters, *self._mentioned]
        constants = dict.fromkeys(
            expr
            for expr in walk.all_expressions(function.body)
            if isinstance(expr, Const) and expr.name
        )
        with self._names.scope(symbol.name for symbol in symbols if not symbol.is_temporary):
            for text in function.comments:
                out.comment(text)
            out.code(f"{self._signature(function)} {{", function.span)
            with out.indented():
                for constant in constants:
                    name = self._names.declare(constant, constant.name or "", gives_way=True)
                    head = declaration(constant.type, name, self._names)
                    keyword = "const" if self._names.dialect.is_c else "constexpr"
                    value = self._expressions.literal(constant)
                    out.code(f"{keyword} {head} = {value};", function.span)
                self._statements(function.body)
            out.code("}", function.span)

    def _signature(self, function: Function) -> str:
        parameters, dialect = [], self._names.dialect
        for symbol in function.parameters:
            is_large = isinstance(symbol.type, Record) or symbol.storage is Storage.GLOBAL
            name = self._declare(symbol) if symbol in self._mentioned or dialect.is_c else ""
            type_ = Reference(symbol.type) if is_large and not dialect.is_plain else symbol.type
            if isinstance(type_, Pointer) and function.qualifiers == "__global__":
                type_ = replace(type_, space=Space.LOCAL)  # There, a plain pointer is a global one.
            parameters.append(declaration(type_, name, self._names))
        head = f"{self._names[function]}({', '.join(parameters)})"
        return f"{function.qualifiers} {declaration(function.result, head, self._names)}".lstrip()

    def table(self, symbol: Symbol) -> None:
        """Defines it outside any function."""
        head = declaration(symbol.type, self._declare(symbol), self._names)
        self._out.code(f"static const {head} = {self._table(symbol.type, symbol.contents)};")

    def _declare(self, symbol: Symbol) -> str:
        return self._names.declare(symbol, symbol.name, gives_way=symbol.is_temporary)

    def _statements(self, body: Body) -> None:
        for index, stmt in enumerate(body):
            if index and not isinstance(body[index - 1], Comment) and _starts_paragraph(stmt):
                self._out.blank()
            self._statement(stmt)

    def _block(self, body: Body) -> None:
        with self._out.indented(), self._names.scope():
            self._statements(body)

    def _statement(self, stmt: Stmt) -> None:
        out = self._out
        match stmt:
            case Comment():
                out.comment(stmt.text, is_trailing=stmt.is_trailing)
            case If():
                self._if(stmt, "")
            case Loop():
                self._loop(stmt, None)
            case Scope(_, (Declare() as counter, Loop() as loop)) if not walk.jumps_to(
                [loop], (stmt.label, False)
            ):
                with self._names.scope():
                    self._loop(loop, counter)
            case Scope():
                out.code("{")
                self._block(stmt.body)
                out.code("}")
                self._label((stmt.label, False))
            case ForEach():
                self._for_each(stmt)
            case _:
                out.code(f"{self._simple(stmt)};", stmt.span)

    def _simple(self, stmt: Stmt) -> str:
        match stmt:
            case Declare():
                return self._declaration(stmt)
            case Assign():
                return self._assignment(stmt)
            case Evaluate(call):
                return self._print(call)
            case Return(value):
                return "return" if value is None else f"return {self._print(value)}"
        assert isinstance(stmt, Jump), stmt
        if stmt.target == self._keywords.breaks:
            return "break"
        if stmt.target == self._keywords.continues:
            return "continue"
        if stmt.target not in self._labels:
            self._labels.declare(
                stmt.target, f"{'next' if stmt.continues else 'end'}_{stmt.label.name}"
            )
        return f"goto {self._labels[stmt.target]}"

    def _declaration(self, stmt: Declare) -> str:
        symbol, value = stmt.symbol, stmt.value
        name = self._declare(symbol)
        head = declaration(symbol.type, name, self._names)
        if symbol.storage is Storage.TABLE:
            return f"static {head} = {self._table(symbol.type, symbol.contents)}"
        if symbol.storage is Storage.SHARED:
            return f"alignas({symbol.alignment}) {head}"
        if value is None and self._names.dialect.is_plain:
            if symbol.alignment:
                return f"{self._names.dialect.aligned} {head}"
            return head + (" = 0" if is_scalar(symbol.type) else "")
        if value is None:
            is_small = is_scalar(symbol.type) or (
                isinstance(symbol.type, Library) and symbol.type.name != "Private"
            )
            return head + "{}" * is_small
        if symbol.storage is Storage.DYNAMIC_SHARED or isinstance(value.type, Reference):
            return f"auto& {name} = {self._print(value)}"
        if isinstance(value, Call) and not value.callee.name:  # A constructor's arguments.
            return head + self._print(value)
        return f"{'const ' * (symbol.type == Library('auto'))}{head} = {self._print(value)}"

    def _table(self, type_: Type, contents: tuple[Expr, ...]) -> str:
        if not isinstance(type_, Array):
            element = contents[0]
            assert isinstance(element, Const) and isinstance(element.type, Number)
            return self._expressions.literal(replace(element, type=promoted(element.type)))
        step = len(contents) // (type_.count or 1)
        rows = (contents[start : start + step] for start in range(0, len(contents), step))
        return f"{{{', '.join(self._table(type_.element, row) for row in rows)}}}"

    def _assignment(self, stmt: Assign) -> str:
        place, value = self._print(stmt.place), stmt.value
        if isinstance(value, Binary) and value.operator in _COMPOUND and value.left == stmt.place:
            is_step = value.operator in "+-" and value.right == Const(1, value.type)
            if is_step and is_integer(value.type):
                return value.operator * 2 + place
            return f"{place} {value.operator}= {self._print(value.right)}"
        return f"{place} = {self._print(value)}"

    def _if(self, branch: If, before: str) -> None:
        out = self._out
        head = f"{before}if ({self._print(branch.condition)})"
        match branch.then:
            case (Jump() | Return() as leave,) if not before and not branch.otherwise:
                out.code(f"{head} {self._simple(leave)};", branch.span)
                return
        out.code(f"{head} {{", branch.span)
        self._block(branch.then)
        if len(branch.otherwise) == 1 and isinstance(branch.otherwise[0], If):
            self._if(branch.otherwise[0], "} else ")
            return
        if branch.otherwise:
            out.code("} else {")
            self._block(branch.otherwise)
        out.code("}")

    def _loop(self, loop: Loop, counter: Declare | None) -> None:
        out = self._out
        leaves, again = (loop.label, False), (loop.label, True)
        step_fits = all(isinstance(stmt, Assign | Evaluate) for stmt in loop.step)
        start = self._simple(counter) if counter else ""
        step = ", ".join(map(self._simple, loop.step)) if step_fits else ""
        condition = self._print(loop.condition)
        if loop.is_unrolled:
            out.code("UNWARP_UNROLL")
        if start or step:
            test = "" if loop.condition == Const(1, BOOL) else f" {condition}"
            out.code(f"for ({start};{test};{step and ' ' + step}) {{", loop.span)
        else:
            out.code(f"while ({condition}) {{", loop.span)
        outer, self._keywords = self._keywords, _Keywords(leaves, again if step_fits else None)
        if step_fits or not walk.jumps_to(loop.body, again):
            self._block(loop.body if step_fits else (*loop.body, *loop.step))
        else:
            with out.indented(), self._names.scope():
                out.code("{")
                self._block(loop.body)
                out.code("}")
                self._label(again)
                self._statements(loop.step)
        self._keywords = outer
        out.code("}")
        self._label(leaves)

    def _for_each(self, loop: ForEach) -> None:
        out = self._out
        done = loop.label, False
        outer, self._keywords = self._keywords, _Keywords(continues=done)
        with self._names.scope():
            unused = "" if loop.item in walk.mentioned_symbols(loop.body) else "[[maybe_unused]] "
            item = f"{unused}const auto {self._declare(loop.item)}"
            out.code(f"for ({item} : {self._print(loop.items)}) {{", loop.span)
            if _jumps_from_inner_loop(loop.body, done):
                with out.indented():
                    self._statement(Scope(loop.label, loop.body, loop.span))
            else:
                self._block(loop.body)
        self._keywords = outer
        out.code("}")

    def _label(self, target: Target) -> None:
        if target in self._labels:
            self._out.code(f"{self._labels[target]}:;")


def print_helpers(
    helpers: list[Function], printer: FunctionPrinter, out: Writer, names: Names, prefix: str = ""
) -> None:
    for helper in helpers:
        names.declare(helper, prefix + helper.name)
    declared: set[Function] = set()
    for helper in helpers:
        declared.add(helper)
        for call in walk.calls(helper.body):
            if isinstance(call.callee, Function) and call.callee not in declared:
                declared.add(call.callee)
                out.blank()
                printer.prototype(call.callee)
        printer.headed_definition(helper, plain_text(helper.name))


def _starts_paragraph(stmt: Stmt) -> bool:
    return isinstance(stmt, ForEach) or (isinstance(stmt, Comment) and not stmt.is_trailing)


def _jumps_from_inner_loop(body: Body, target: Target) -> bool:
    loops = (stmt for stmt in walk.statements(body) if isinstance(stmt, Loop))
    return any(walk.jumps_to([loop], target) for loop in loops)
