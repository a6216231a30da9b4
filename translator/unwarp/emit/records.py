"""Prints mirror structs: the host's records, with their layout spelled out and asserted."""

from collections.abc import Iterable, Sequence

from unwarp.emit.names import Names
from unwarp.emit.types import declaration
from unwarp.emit.writer import Writer
from unwarp.ir import walk
from unwarp.ir.nodes import Call, Function
from unwarp.ir.types import (
    Array,
    Library,
    Pointer,
    Record,
    Reference,
    Type,
    alignment_of,
    innermost,
    size_of,
)


def print_records(
    functions: Sequence[Function], out: Writer, names: Names, prefix: str = ""
) -> None:
    """Defines and names every record that the functions need."""
    records = [r for r in _records_in(functions) if names.dialect.is_plain or not r.is_builtin]
    for record in records:
        names.declare(record, prefix + record.name)
    declared = {record for record in _records_in(functions) if record not in records}
    for record in records if names.dialect.is_c else ():
        declared.add(record)
        out.code(f"typedef {_keyword(record)} {names[record]} {names[record]};")

    def define(record: Record) -> None:
        for member in record.fields:
            inner = innermost(member.type)
            if isinstance(inner, Record) and inner in waiting:
                waiting.remove(inner)
                define(inner)
        out.blank()
        declared.add(record)
        for member in record.fields:
            if (pointed := _record_behind(member.type)) and pointed not in declared:
                declared.add(pointed)
                out.code(f"{_keyword(pointed)} {names[pointed]};")
        _print_record(record, out, names)

    waiting = set(records)
    for record in records:
        if record in waiting:
            waiting.remove(record)
            define(record)


def _records_in(functions: Iterable[Function]) -> list[Record]:
    pending: list[Type] = []
    for function in functions:
        pending += [symbol.type for symbol in function.parameters]
        pending += [s.type for s in map(walk.declared_symbol, walk.statements(function.body)) if s]
        for expr in walk.all_expressions(function.body):
            pending.append(expr.type)
            if isinstance(expr, Call):
                pending += [a for a in expr.template_arguments if not isinstance(a, int)]
    found: dict[Record, None] = {}
    for type_ in pending:
        if (record := _record_behind(type_)) and record not in found:
            found[record] = None
            pending += [member.type for member in record.fields]
    return list(found)


def _record_behind(type_: Type | None) -> Record | None:
    match type_:
        case Pointer(inner) | Reference(inner) | Array(inner) | Library(_, inner):
            return _record_behind(inner)
        case Record():
            return type_
    return None


def _keyword(record: Record) -> str:
    return "union" if record.is_union else "struct"


def _print_record(record: Record, out: Writer, names: Names) -> None:
    name = names[record]
    members = record.stored_fields
    natural = max((alignment_of(member.type) for member in members), default=1)
    aligned = f" alignas({record.alignment})" if record.alignment != natural else ""
    if aligned and names.dialect.is_c:
        aligned = f" __attribute__((aligned({record.alignment})))"
    out.code(f"{_keyword(record)}{aligned} {name} {{")
    with out.indented(), names.scope(member.name for member in members):
        end = 0

        def pad(until: int, alignment: int) -> None:
            least = until == record.size and not names.dialect.is_c  # C++ has no empty struct.
            if max(-(-end // alignment) * alignment, least) < until:
                count = until if record.is_union else until - end
                out.code(f"char {names.declare(object(), 'padding', gives_way=True)}[{count}];")

        for member in members:
            pad(member.offset, alignment_of(member.type))
            field_type = member.type
            if isinstance(field_type, Array) and field_type.count is None:
                field_type = Array(field_type.element, 0)
            out.code(f"{declaration(field_type, names.declare(member, member.name), names)};")
            end = max(end, member.offset + size_of(member.type))
        pad(record.size, record.alignment)
    out.code("};")
    checks = [f"sizeof({name}) == {record.size}"]
    checks += [f"offsetof({name}, {names[m]}) == {m.offset}" for m in members if m.offset]
    form = '_Static_assert({}, "as on the host");' if names.dialect.is_c else "static_assert({});"
    out.code(form.format(" && ".join(checks)))
