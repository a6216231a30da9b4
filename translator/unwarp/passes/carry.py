"""Finds the variables that threads must keep from one phase to another.

phase { int v = a; }  phase { b = v; }   ->   phase(v) { v = a; }  phase(v) { b = v; }

A variable that every phase sets before reading is declared afresh in each.
"""

from dataclasses import replace

from unwarp.analysis.liveness import find_liveness
from unwarp.analysis.uniformity import Uniformity
from unwarp.ir import walk
from unwarp.ir.nodes import Body, Call, Declare, Evaluate, Phase, Stmt, Symbol
from unwarp.passes.declarations import join_declarations


def carry_across_phases(body: Body, facts: Uniformity) -> Body:
    phases = [stmt for stmt in walk.statements(body) if isinstance(stmt, Phase)]
    if phases == list(body) and len(phases) == 1:
        return body
    declared = {s.symbol for phase in phases for s in phase.body if isinstance(s, Declare)}
    needed = set(facts.in_memory)  # A pointer to one of these may be used in any phase.
    for phase in phases:
        needed |= find_liveness((phase,)).at_entry
    carried = declared & needed

    def place_variables(stmt: Stmt) -> list[Stmt]:
        return [_with_variables(stmt, declared, carried) if isinstance(stmt, Phase) else stmt]

    return walk.rewrite(body, place_variables)


def _with_variables(phase: Phase, declared: set[Symbol], carried: set[Symbol]) -> Phase:
    mentioned = set(walk.mentioned_symbols(phase.body))
    body: list[Stmt] = []
    for stmt in phase.body:
        if not isinstance(stmt, Declare) or (
            stmt.symbol in mentioned and stmt.symbol not in carried
        ):
            body.append(stmt)
        elif stmt.symbol in carried:
            body += walk.as_assignment(stmt)
        elif isinstance(stmt.value, Call) and stmt.value.has_effects:
            body.append(Evaluate(stmt.value, stmt.span))
    own = {walk.declared_symbol(stmt) for stmt in body}
    used = [
        s for s in dict.fromkeys(walk.mentioned_symbols(body)) if s in declared and s not in own
    ]
    fresh = [Declare(symbol, None, phase.span) for symbol in used if symbol not in carried]
    return replace(
        phase,
        body=join_declarations((*fresh, *body)),
        carried=tuple(symbol for symbol in used if symbol in carried),
    )
