"""Replaces references, and pointers that always point to one variable, with what they name.

int* p = &a[i]; *p += 1;   ->   int p_at = i; a[p_at] += 1;

A local that is reached only by name can live in vector registers.
"""

from collections.abc import Iterator

from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.nodes import AddressOf, Body, Const, Declare, Expr, Stmt, Symbol, Var
from unwarp.ir.types import Pointer


def forward_addresses(body: Body) -> Body:
    usage = find_usage(body)
    addresses: dict[Symbol, Expr] = {}

    def forward(stmt: Stmt) -> Iterator[Stmt]:
        stmt = walk.substitute_in(stmt, addresses)
        match stmt:
            case Declare(symbol, AddressOf(place)) if usage.is_fixed(symbol) and (
                symbol.is_temporary or walk.root_symbol(place) is not None
            ):
                frozen: list[Stmt] = []

                def freeze(operand: Expr) -> Expr:
                    if isinstance(operand, Const):
                        return operand
                    role = "base" if isinstance(operand.type, Pointer) else "at"
                    copy = build.temporary(f"{symbol.name}_{role}", operand.type)
                    frozen.append(Declare(copy, operand, stmt.span))
                    return Var(copy)

                addresses[symbol] = build.address_of(walk.map_address(place, freeze))
                yield from (new for declaration in frozen for new in forward(declaration))
                addresses[symbol] = walk.substitute(addresses[symbol], addresses)
            case _:
                yield stmt

    return walk.rewrite(body, forward)
