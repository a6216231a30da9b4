"""Removes the jumps, scopes and branches that make no difference, and those that `else` replaces.

{ if (c) { a; leave; } b; }   ->   if (c) a; else b;
"""

from dataclasses import replace

from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    THREAD_EXIT,
    Body,
    Comment,
    Declare,
    ForEach,
    If,
    Jump,
    Loop,
    Phase,
    Scope,
    Stmt,
    Target,
)

_MOST_NESTED = 12


def tidy_control(body: Body) -> Body:
    result: list[Stmt] = []
    is_alone = len(walk.without_comments(body)) == 1
    for stmt in body:
        tidied = _tidy(walk.map_bodies(stmt, tidy_control), is_alone)
        result += tidied
        if not walk.falls_through(tidied):
            break
    return tuple(result)


def _tidy(stmt: Stmt, is_alone: bool) -> Body:
    match stmt:
        case If():
            return _tidy_if(stmt)
        case Loop():
            return _tidy_loop(stmt)
        case Scope():
            return _tidy_scope(stmt, is_alone)
        case Phase() | ForEach():
            body = _without_last_jumps(stmt.body, (stmt.label, False), 0)
            return (replace(stmt, body=body),) if walk.without_comments(body) else body
    return (stmt,)


def _tidy_if(branch: If) -> Body:
    if (holds := constant_value(branch.condition)) is not None:
        return branch.then if holds else branch.otherwise
    if walk.without_comments(branch.then):
        return (
            branch if walk.without_comments(branch.otherwise) else replace(branch, otherwise=()),
        )
    if walk.without_comments(branch.otherwise):
        return (
            If(build.negate(branch.condition), branch.then + branch.otherwise, (), branch.span),
        )
    return ()


def _tidy_loop(loop: Loop) -> Body:
    body, step = _without_last_jumps(loop.body, (loop.label, True), 0), loop.step
    leaves = loop.label, False
    if constant_value(loop.condition) == 0:
        return ()
    if loop.condition == build.TRUE and _is_jump(step, leaves):  # do { ... } while (0)
        once = walk.rewrite(body, lambda stmt: [_without_continuing(stmt, loop)])
        return _tidy_scope(Scope(loop.label, once, loop.span), is_alone=False)
    match body:
        case (If(condition, then, ()), *rest) if loop.condition == build.TRUE:
            if _is_jump(then, leaves):
                return (replace(loop, condition=build.negate(condition), body=tuple(rest)),)
    return (replace(loop, body=body),)


def _without_continuing(stmt: Stmt, loop: Loop) -> Stmt:
    return (
        Jump(loop.label, stmt.span) if isinstance(stmt, Jump) and stmt.label is loop.label else stmt
    )


def _is_jump(body: Body, target: Target) -> bool:
    return len(body) == 1 and isinstance(body[0], Jump) and body[0].target == target


def _tidy_scope(scope: Scope, is_alone: bool) -> Body:
    target = scope.label, False
    # `if (i >= n) return;` reads better as it is than wrapped around the whole kernel.
    body = _without_last_jumps(
        scope.body, target, 0 if scope.label is THREAD_EXIT else _MOST_NESTED
    )
    declared = [stmt.symbol for stmt in body if isinstance(stmt, Declare)]
    has_names = not is_alone and any(not symbol.is_temporary for symbol in declared)
    if (
        (has_names and not walk.has_barrier(body))
        or is_counted_loop(body)
        or walk.jumps_to(body, target)
    ):
        return (replace(scope, body=body),)
    return body


def is_counted_loop(body: Body) -> bool:
    return len(body) == 2 and isinstance(body[0], Declare) and isinstance(body[1], Loop)


def _without_last_jumps(body: Body, target: Target, nesting: int) -> Body:
    """`target` is where the body's end leads. Up to `nesting` early jumps there become `else`."""
    for index, stmt in enumerate(body if nesting else ()):
        if isinstance(stmt, If) and not stmt.otherwise and _ends_in(stmt.then, target):
            joined = replace(stmt, otherwise=body[index + 1 :])
            body, nesting = (*body[:index], joined), nesting - 1
            break
    index = max((i for i, stmt in enumerate(body) if not isinstance(stmt, Comment)), default=-1)
    last: Body = ()
    match body[index] if index >= 0 else None:
        case Jump() as jump if jump.target == target:
            return _without_last_jumps(body[:index], target, nesting) + body[index + 1 :]
        case If() | Scope() as compound:
            inner = walk.map_bodies(compound, lambda b: _without_last_jumps(b, target, nesting))
            last = _tidy_if(inner) if isinstance(inner, If) else (inner,)
        case _:
            return body
    return body[:index] + last + body[index + 1 :]


def _ends_in(body: Body, target: Target) -> bool:
    return _is_jump(tuple(walk.without_comments(body)[-1:]), target)
