"""Lowers `switch` to a run of `if`s, inside a scope that `break` leaves."""

from dataclasses import dataclass, field
from functools import partial

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import expressions, libclang, statements
from unwarp.frontend.context import Context, Exit
from unwarp.frontend.errors import InexpressibleError
from unwarp.ir import build, walk
from unwarp.ir.nodes import Body, Const, Expr, If, Jump, Label, Scope, Stmt
from unwarp.ir.types import Number, promoted


@dataclass(slots=True)
class _Section:
    """The statements after one group of labels. A `default` is None among the values."""

    values: list[Expr | None] = field(default_factory=list)
    body: Body = ()


def lower(context: Context, cursor: Cursor) -> None:
    selector, compound = statements.lower_header(context, cursor)
    value = statements.controlling_value(context, selector, None)
    assert isinstance(value.type, Number)
    value = context.freeze(build.cast(value, promoted(value.type)), "selector")
    label = Label("switch")
    alive = len(context.lifetimes[-1])
    context.breaks.append(Exit(label, False, len(context.lifetimes)))
    sections = _read_sections(context, compound, value)
    context.breaks.pop()
    if len(context.lifetimes[-1]) != alive:
        raise InexpressibleError("an object with a destructor declared directly in a 'switch'")

    later: set[object] = set()
    for section in reversed(sections):  # A later section may use what an earlier one declares.
        if any(walk.declared_symbol(stmt) in later for stmt in section.body):
            declarations, section.body = walk.hoist_declarations(section.body)
            context.emit(*declarations)
        later.update(walk.mentioned_symbols(section.body))
    context.emit(Scope(label, _as_conditions(context, sections[1:], value, label), context.span))


def _read_sections(context: Context, compound: Cursor, value: Expr) -> list[_Section]:
    """The first section is what precedes all labels."""
    is_braced = compound.kind == CursorKind.COMPOUND_STMT
    sections = [_Section()]
    position = compound.extent.start
    for part in libclang.children(compound) if is_braced else [compound]:
        if part.kind in (CursorKind.CASE_STMT, CursorKind.DEFAULT_STMT):
            sections.append(_Section())
        while part.kind in (CursorKind.CASE_STMT, CursorKind.DEFAULT_STMT):
            *labels, part = libclang.children(part)
            if len(labels) > 1:
                raise InexpressibleError("a range of cases")
            sections[-1].values.append(_case(context, labels[0], value) if labels else None)
        body, position = context.collect(partial(statements.lower_after, context, position, part))
        sections[-1].body += body
    return sections


def _case(context: Context, label: Cursor, value: Expr) -> Expr:
    written = expressions.value(context, label, value.type)
    folded = written if isinstance(written, Const) else expressions.constant(context, label)
    return build.cast(folded or written, value.type)


def _as_conditions(context: Context, sections: list[_Section], value: Expr, label: Label) -> Body:
    cases = [case for section in sections for case in section.values if case is not None]

    def enters(values: list[Expr | None]) -> Expr:
        if None in values:
            others = [build.binary("!=", value, case) for case in cases if case not in values]
            return build.join("&&", others, build.TRUE)
        tests = [build.binary("==", value, case) for case in values if case is not None]
        return build.join("||", tests, build.FALSE)

    result: list[Stmt] = []
    reaching: list[Expr | None] = []
    for section in sections:
        reaching += section.values
        condition = enters(reaching)
        if not walk.falls_through(section.body):
            reaching = []  # No later condition holds for these values, so `break` can go.
            section.body = _without_last_break(section.body, label)
        result.append(If(condition, section.body, (), context.span))
    return tuple(result)


def _without_last_break(body: Body, label: Label) -> Body:
    last = walk.without_comments(body)[-1]
    if isinstance(last, Jump) and last.label is label:
        return tuple(stmt for stmt in body if stmt is not last)
    if isinstance(last, Scope):
        inner = Scope(last.label, _without_last_break(last.body, label), last.span)
        return tuple(inner if stmt is last else stmt for stmt in body)
    return body
