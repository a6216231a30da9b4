"""Lowers closures to records. Clang does not say what a closure's fields capture, so they are
matched by name to the outside variables that the lambda mentions."""

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import expressions, libclang, objects
from unwarp.frontend.context import Context
from unwarp.frontend.errors import InexpressibleError
from unwarp.frontend.program import Program
from unwarp.frontend.type_table import is_reference
from unwarp.ir import build
from unwarp.ir.nodes import Const, Expr, Member
from unwarp.ir.types import Field, Pointer, Record, is_scalar

THIS = "this"


def captured_names(program: Program, closure: Record) -> dict[Field, str]:
    """The variable that each field captures, or THIS."""
    program.types.require_layout(closure)
    members = program.types.facts(closure).members
    names = {
        member: THIS if _captures_this(program, member, cursor) else member.name
        for member, cursor in members.items()
    }
    if len(set(names.values())) != len(names):
        raise InexpressibleError("a lambda that captures a parameter pack")
    return names


def _captures_this(program: Program, member: Field, declaration: Cursor) -> bool:
    """An implicit capture of `this` is located at the first member that the lambda uses."""
    if member.name == THIS:
        return True
    owner = next(
        (
            parent
            for parent in libclang.enclosing(declaration)
            if parent.kind in libclang.CLASS_KINDS and not libclang.is_closure(parent)
        ),
        None,
    )
    if owner is None or is_reference(declaration.type):
        return False
    if member.type != Pointer(program.types.convert(owner.type)):
        return False
    function = next(p for p in libclang.enclosing(declaration) if p.kind in libclang.FUNCTION_KINDS)
    return not any(
        cursor.kind in (CursorKind.DECL_REF_EXPR, CursorKind.VARIABLE_REF)
        and cursor.spelling == member.name
        and cursor.referenced.kind in (CursorKind.VAR_DECL, CursorKind.PARM_DECL)
        for cursor in libclang.descendants(function)
    )


def enter(context: Context, closure: Expr) -> None:
    """Makes a closure's captures visible to its body."""
    assert isinstance(closure.type, Record)
    declarations = context.types.facts(closure.type).members
    context.this = None
    for member, name in captured_names(context.program, closure.type).items():
        place = Member(closure, member)
        if name == THIS:
            context.this = build.dereference(place) if is_scalar(place.type) else place
        elif is_reference(declarations[member].type):
            context.captures[name] = build.dereference(place)
        else:
            context.captures[name] = place


def own_captures(expression: Cursor) -> dict[str, Cursor]:
    """The variables that the capture list itself declares, as in [n = m + 1]."""
    return {
        child.spelling: child.referenced
        for child in expression.get_children()
        if child.kind == CursorKind.VARIABLE_REF and child.referenced.location == child.location
    }


def capture(context: Context, closure: Expr, expression: Cursor) -> None:
    """Fills in a new closure."""
    assert isinstance(closure.type, Record)
    declarations = context.types.facts(closure.type).members
    declared = own_captures(expression)
    for member, name in captured_names(context.program, closure.type).items():
        place = Member(closure, member)
        is_bound = is_reference(declarations[member].type)
        if name in declared and (source := libclang.initializer(declared[name])) is not None:
            objects.initialize_member(context, place, source, is_bound)
            continue
        original = (
            expressions.this(context) if name == THIS else _outside(context, expression, name)
        )
        if original is None:
            continue
        if isinstance(original, Const) and is_bound:
            original = context.declare(name, original.type, original)
        if is_bound or (name == THIS and is_scalar(place.type)):
            context.assign(place, build.address_of(original))
        else:
            objects.copy_construct(context, place, original)


def _outside(context: Context, expression: Cursor, name: str) -> Expr | None:
    """None for a __shared__ variable, which Clang captures although it need not."""
    mentions = [
        cursor
        for cursor in libclang.descendants(expression)
        if cursor.kind in (CursorKind.DECL_REF_EXPR, CursorKind.VARIABLE_REF)
        and cursor.spelling == name
    ]
    for mention in mentions:
        if mention.referenced in context.variables:
            return context.variables[mention.referenced]
        if "shared" in libclang.annotations(mention.referenced):
            return None
    if mentions and name in context.captures:
        return context.captures[name]
    raise InexpressibleError("a lambda whose captures come from a macro")
