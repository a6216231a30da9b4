"""Checks that a tree is well formed for its stage. A failure is a bug of ours."""

from enum import Enum

from unwarp.ir import walk
from unwarp.ir.build import COMPARISONS, SHIFTS
from unwarp.ir.nodes import (
    Assign,
    Barrier,
    Binary,
    Body,
    Builtin,
    Call,
    Declare,
    Evaluate,
    Expr,
    ForEach,
    If,
    Jump,
    Label,
    Loop,
    Name,
    Phase,
    Scope,
    Select,
    Stmt,
    Storage,
    Symbol,
    Tally,
    Var,
)
from unwarp.ir.types import BOOL, is_scalar


class Stage(Enum):
    """The value is the nodes that the stage forbids."""

    KERNEL = (Phase, Tally, ForEach, Name)  # One thread's view.
    BLOCK = (Barrier, ForEach, Name)  # One block's view: barriers have become phases.
    DEVICE = (Barrier, Phase, Tally, Builtin)  # Lanes, masks and the target's library.


class MalformedError(AssertionError):
    pass


def verify(body: Body, stage: Stage, parameters: tuple[Symbol, ...] = ()) -> None:
    _Verifier(stage, set(parameters)).check_body(body)


class _Verifier:
    def __init__(self, stage: Stage, visible: set[Symbol | Label]) -> None:
        self._stage = stage
        self._forbidden = frozenset(stage.value)
        self._visible = visible

    def check_body(self, body: Body, *introduced: Symbol | Label) -> None:
        added = set(introduced)
        self._visible |= added
        for stmt in body:
            if problem := next(filter(None, self._problems(stmt)), None):
                raise MalformedError(f"{self._stage.name} stage, {stmt.span}: {problem}")
            for inner in walk.bodies(stmt):
                self.check_body(inner, *_introduced_by(stmt))
            if symbol := walk.declared_symbol(stmt):
                added.add(symbol)
                self._visible.add(symbol)
        self._visible -= added

    def _problems(self, stmt: Stmt) -> list[str | None]:
        roots = walk.expressions(stmt)
        parts = walk.parts(stmt)
        problems: list[str | None] = [
            f"{type(node).__name__} is not allowed"
            for node in (stmt, *parts)
            if type(node) in self._forbidden
        ]
        problems += [
            f"'{expr.symbol.name}' is not in scope"
            for expr in parts
            if isinstance(expr, Var)
            and expr.symbol.storage is Storage.LOCAL
            and expr.symbol not in self._visible
        ]
        if isinstance(stmt, Jump) and stmt.label not in self._visible:
            problems.append(f"no enclosing construct is labelled '{stmt.label.name}'")
        if self._stage is not Stage.DEVICE:  # There, the C++ compiler checks the types.
            whole = roots[-1] if roots and isinstance(stmt, Declare | Assign | Evaluate) else None
            problems += [_statement_problem(stmt), *map(_expression_problem, parts)]
            problems += [
                "a call with effects is part of an expression"
                for expr in parts
                if isinstance(expr, Call) and expr.has_effects and expr is not whole
            ]
        return problems


def _introduced_by(stmt: Stmt) -> tuple[Symbol | Label, ...]:
    match stmt:
        case Phase():
            return stmt.label, *stmt.carried
        case ForEach():
            return stmt.label, stmt.item
        case Loop() | Scope():
            return (stmt.label,)
    return ()


def _statement_problem(stmt: Stmt) -> str | None:
    match stmt:
        case Assign(target, value) | Declare(target, value) if value is not None:
            if target.type != value.type or not is_scalar(value.type):
                return f"{value.type} is stored in {target.type}"
        case If(condition) | Loop(condition=condition) if condition.type != BOOL:
            return f"a condition is {condition.type}"
    return None


def _expression_problem(expr: Expr) -> str | None:
    match expr:
        case Binary(operator, left, right) if operator not in SHIFTS:
            result = BOOL if operator in COMPARISONS else left.type
            if left.type != right.type or expr.type != result:
                return f"'{operator}' joins {left.type} and {right.type}"
        case Select(condition, if_true, if_false):
            if condition.type != BOOL or if_true.type != if_false.type:
                return f"a choice is between {if_true.type} and {if_false.type}"
    return None
