"""Joins a declaration to the assignment that first gives the variable a value.

int i; ...; i = 0;   ->   ...; int i = 0;
"""

from unwarp.ir import walk
from unwarp.ir.nodes import Assign, Body, Declare, Stmt, Symbol, Var


def join_declarations(body: Body) -> Body:
    result: list[Stmt | None] = []
    unused: dict[Symbol, int] = {}  # Where each one is declared.
    for stmt in body:
        stmt = walk.map_bodies(stmt, join_declarations)
        if unused:
            match stmt:
                case Assign(Var(symbol), value) if symbol in unused:
                    if symbol not in walk.symbols_in([value]):
                        result[unused.pop(symbol)] = None
                        stmt = Declare(symbol, value, stmt.span)
            for symbol in walk.mentioned_symbols([stmt]):
                unused.pop(symbol, None)
        if isinstance(stmt, Declare) and stmt.value is None:
            unused[stmt.symbol] = len(result)
        result.append(stmt)
    return tuple(stmt for stmt in result if stmt is not None)
