"""Calls a maths function once for the block, if only the kernel's parameters go into it.

phase { a[i] *= powf(beta, step); }   ->   power = powf(beta, step); phase { a[i] *= power; }
"""

from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    ONE_INSTRUCTION,
    Binary,
    Body,
    Call,
    Cast,
    Const,
    Declare,
    Expr,
    Phase,
    Role,
    Stmt,
    Storage,
    Unary,
    Var,
)
from unwarp.ir.types import is_float


def hoist_calls(body: Body) -> Body:
    hoisted: dict[Expr, Declare] = {}

    def in_phase(stmt: Stmt) -> list[Stmt]:
        def change(expr: Expr) -> Expr:
            if not (isinstance(expr, Call) and _is_worth_hoisting(expr)):
                return walk.map_operands(expr, change)
            if expr not in hoisted:
                result = build.temporary(f"{expr.callee.name}_result", expr.type)
                hoisted[expr] = Declare(result, expr, stmt.span)
            return Var(hoisted[expr].symbol)

        has_calls = any(isinstance(expr, Call) for expr in walk.parts(stmt))
        return [walk.map_expressions(stmt, change) if has_calls else stmt]

    def in_block(stmt: Stmt) -> list[Stmt]:
        return list(walk.rewrite((stmt,), in_phase)) if isinstance(stmt, Phase) else [stmt]

    body = walk.rewrite(body, in_block)
    return (*hoisted.values(), *body)


def _is_worth_hoisting(call: Call) -> bool:
    if not is_float(call.type) or call.callee.name in ONE_INSTRUCTION:
        return False
    parts = list(walk.subexpressions([call]))
    return any(isinstance(e, Var) for e in parts) and all(map(_is_fixed, parts))


def _is_fixed(expr: Expr) -> bool:
    if isinstance(expr, Var):
        return expr.symbol.storage is Storage.ARGUMENT
    if isinstance(expr, Call):
        return expr.role is Role.PURE
    return isinstance(expr, Const | Unary | Binary | Cast)
