"""Gives each thread its own copy of the kernel parameters that it may change."""

from dataclasses import replace

from unwarp.analysis.usage import find_usage
from unwarp.ir import aggregates, walk
from unwarp.ir.nodes import Declare, Expr, Kernel, Stmt, Storage, Symbol, Var


def copy_changed_arguments(kernel: Kernel) -> Kernel:
    usage = find_usage(kernel.body)
    parameters: list[Symbol] = []
    copies: dict[Symbol, Expr] = {}
    prologue: list[Stmt] = []
    for parameter in kernel.parameters:
        if usage.is_fixed(parameter):
            parameters.append(parameter)
            continue
        parameters.append(replace(parameter, name=f"{parameter.name}_argument"))
        copy = copies[parameter] = Var(replace(parameter, storage=Storage.LOCAL))
        prologue.append(Declare(copy.symbol, None, kernel.span))
        prologue += aggregates.copy(copy, Var(parameters[-1]), kernel.span)
    if not copies:
        return kernel

    def use_copies(stmt: Stmt) -> list[Stmt]:
        return [walk.substitute_in(stmt, copies)]

    body = (*prologue, *walk.rewrite(kernel.body, use_copies))
    return replace(kernel, parameters=tuple(parameters), body=body)
