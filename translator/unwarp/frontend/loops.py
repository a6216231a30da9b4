"""Lowers the four kinds of loop to one."""

from functools import partial

from clang.cindex import Cursor, CursorKind, SourceLocation

from unwarp.frontend import calls, expressions, libclang, objects, statements
from unwarp.frontend.context import Context, Exit
from unwarp.frontend.errors import InexpressibleError
from unwarp.ir import aggregates, build
from unwarp.ir.nodes import Assign, Body, Const, Expr, If, Jump, Label, Loop
from unwarp.ir.types import INT, Array, Pointer, Record


def lower(context: Context, cursor: Cursor) -> None:
    parts = libclang.children(cursor)
    label, span = Label("loop"), context.span
    if cursor.kind == CursorKind.DO_STMT:
        body = _body(context, label, parts[0], cursor.extent.start)
        with context.at(parts[1]):
            step = _leave_unless(
                context, label, *context.collect(partial(_test, context, parts[1:]))
            )
        context.emit(Loop(label, build.TRUE, body, step, span))
        return

    *header, body_cursor = parts
    header_end = header[-1].extent.end if header else cursor.extent.start
    is_for = cursor.kind == CursorKind.FOR_STMT
    start, tests, steps = _slots(context, cursor, header) if is_for else ([], header, [])
    for part in start:
        statements.lower(context, part)
    effects, holds = context.collect(partial(_test, context, tests))
    body = _body(context, label, body_cursor, header_end)
    step = context.collect(partial(statements.lower, context, steps[0]))[0] if steps else ()
    if effects:
        holds, body = build.TRUE, (*_leave_unless(context, label, effects, holds), *body)
    context.emit(Loop(label, holds, body, step, span))


def lower_range(context: Context, cursor: Cursor) -> None:
    parts = libclang.children(cursor)
    if len(parts) != 3:
        raise InexpressibleError("a range-based 'for' with an initializer")
    variable, sequence, body = parts
    if expressions.unwrapped(sequence).kind == CursorKind.INIT_LIST_EXPR:
        sequence = expressions.unwrapped(sequence)  # The array behind the std::initializer_list.
    whole = context.freeze_address(expressions.place(context, sequence))
    iterator = _hidden_variable(variable, "__begin")
    label, span = Label("loop"), context.span

    def lower_iteration(position: Expr) -> None:
        context.variables[iterator] = position
        depth = len(context.lifetimes)
        with objects.lifetime(context):
            statements.lower(context, variable)
            context.emit(*_body(context, label, body, sequence.extent.end, depth))

    def iteration(position: Expr) -> Body:
        return context.collect(partial(lower_iteration, position))[0]

    if isinstance(whole.type, Array):

        def at_index(index: Expr) -> Body:
            return iteration(build.address_of(build.index(whole, index)))

        context.emit(*aggregates.counted_loop(0, whole.type.count or 0, label, at_index, span))
        return
    position, end = _bounds(context, whole, iterator)
    step = Assign(position, build.address_of(build.index(position, Const(1, INT))), span)
    context.emit(Loop(label, build.binary("!=", position, end), iteration(position), (step,), span))


def _hidden_variable(cursor: Cursor, prefix: str) -> Cursor:
    """One that Clang makes for a range-based `for`, and shows only where it is used."""
    for part in libclang.descendants(libclang.initializer(cursor) or cursor):
        if part.kind == CursorKind.DECL_REF_EXPR and part.spelling.startswith(prefix):
            return part.referenced
    raise InexpressibleError("an unusual range-based 'for'")


def _bounds(context: Context, sequence: Expr, iterator: Cursor) -> tuple[Expr, Expr]:
    """For a class whose `begin` and `end` give pointers: the moving one, and the end."""
    start = libclang.initializer(iterator)
    assert start is not None and isinstance(sequence.type, Record)
    begin = expressions.unwrapped(start).referenced
    ends = [
        method
        for method in context.types.facts(sequence.type).methods
        if begin.kind == CursorKind.CXX_METHOD and method.spelling == "end"
        if method.type == begin.type
    ]
    type_ = context.type_of(iterator)
    if not isinstance(type_, Pointer) or not ends:
        raise InexpressibleError("a range-based 'for' whose iterators are not pointers")
    context.variables[_hidden_variable(iterator, "__range")] = sequence
    position = context.declare("position", type_, expressions.value(context, start))
    return position, context.freeze(calls.call(context, ends[0], [], this=lambda: sequence), "end")


def _slots(
    context: Context, loop: Cursor, header: list[Cursor]
) -> tuple[list[Cursor], list[Cursor], list[Cursor]]:
    """Sorts a `for` header's parts. Empty ones leave no trace in the tree, only in the text."""
    if any(part.kind == CursorKind.VAR_DECL for part in header):
        raise InexpressibleError("a declaration as the condition of a 'for'")
    filled = [True] * 3 if len(header) == 3 else context.texts.header_slots(loop)
    if filled is None or len(filled) != 3 or sum(filled) != len(header):
        raise InexpressibleError("a 'for' header that macros put together")
    parts = iter(header)
    start, test, step = ([next(parts)] if is_filled else [] for is_filled in filled)
    return start, test, step


def _test(context: Context, parts: list[Cursor]) -> Expr:
    """`parts` is the condition, if any, after the variable that it declares, if any."""
    if not parts:
        return build.TRUE
    alive = len(context.lifetimes[-1])
    for declaration in parts[:-1]:
        statements.lower(context, declaration)
    if len(context.lifetimes[-1]) != alive:
        raise InexpressibleError("an object with a destructor as the condition of a loop")
    return statements.controlling_value(context, parts[-1])


def _leave_unless(context: Context, label: Label, effects: Body, holds: Expr) -> Body:
    return (*effects, If(build.negate(holds), (Jump(label, context.span),), (), context.span))


def _body(
    context: Context, label: Label, cursor: Cursor, after: SourceLocation, depth: int | None = None
) -> Body:
    depth = len(context.lifetimes) if depth is None else depth
    context.breaks.append(Exit(label, False, depth))
    context.continues.append(Exit(label, True, depth))
    body = statements.nested(context, cursor, after)
    context.breaks.pop()
    context.continues.pop()
    return body
