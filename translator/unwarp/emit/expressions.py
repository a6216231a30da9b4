"""Prints expressions, with the parentheses that a careful programmer would write."""

from unwarp.emit.literals import number_literal, string_literal
from unwarp.emit.names import Names
from unwarp.emit.types import as_spelled, type_name
from unwarp.ir.build import COMPARISONS, is_zero
from unwarp.ir.nodes import (
    AddressOf,
    Binary,
    Call,
    Cast,
    Const,
    Expr,
    Function,
    Index,
    Member,
    Name,
    Role,
    Select,
    String,
    Unary,
    Var,
)
from unwarp.ir.types import Array, Number, Pointer

_PRODUCTS, _SUMS = frozenset("*/%"), frozenset("+-")
_ARITHMETIC = _PRODUCTS | _SUMS
_CHAINING = frozenset({"&", "|", "^", "&&", "||"})


class ExpressionPrinter:
    def __init__(self, names: Names, library_namespace: str) -> None:
        self._names = names
        self._library_namespace = library_namespace

    def print(self, expr: Expr) -> str:
        names = self._names
        match expr:
            case Const():
                return names[expr] if expr.name else self.literal(expr)
            case String(data):
                return string_literal(data)
            case Name(text):
                return text
            case Var(symbol):
                return names[symbol]
            case Index(base, position, type_):
                if _is_pointee(expr) and isinstance(type_, Array):
                    return f"(*{self._operand(base)})"
                return f"{self._postfixed(base)}[{self.print(position)}]"
            case Member(base, member):
                name = names.get(member, member.name)
                if isinstance(base, Index) and _is_pointee(base):
                    return f"{self._postfixed(base.base)}->{name}"
                return f"{self._postfixed(base)}.{name}"
            case AddressOf(place):
                if isinstance(place, Index) and is_zero(place.index):
                    return self._postfixed(place.base)
                return f"&{self.print(place)}"
            case Unary(operator, operand):
                return operator + self._postfixed(operand)
            case Binary():
                return self._binary(expr)
            case Select(condition, if_true, if_false):
                parts = (
                    self._grouped(e, isinstance(e, Select)) for e in (condition, if_true, if_false)
                )
                return "{} ? {} : {}".format(*parts)
            case Cast(operand, type_) if names.dialect.is_plain:
                return f"({type_name(type_, names)}){self._operand(operand)}"
            case Cast(operand, type_):
                kind = "reinterpret_cast" if isinstance(type_, Pointer) else "static_cast"
                return f"{kind}<{type_name(type_, names)}>({self.print(operand)})"
        assert isinstance(expr, Call), expr
        return self._call(expr)

    def literal(self, constant: Const) -> str:
        if not isinstance(constant.type, Number):
            name = type_name(constant.type, self._names)
            return f"({name})0" if self._names.dialect.is_plain else f"static_cast<{name}>(nullptr)"
        number = as_spelled(constant.type, self._names)
        return number_literal(constant.value, number, is_hexadecimal=constant.is_hexadecimal)

    def _grouped(self, expr: Expr, needs_parentheses: bool) -> str:
        return f"({self.print(expr)})" if needs_parentheses else self.print(expr)

    def _operand(self, expr: Expr) -> str:
        return self._grouped(expr, isinstance(expr, Binary | Select))

    def _postfixed(self, expr: Expr) -> str:
        text = self._operand(expr)
        is_cast = text[0] == "(" and isinstance(expr, Cast | Const)
        return f"({text})" if text[0] in "-~!&" or is_cast else text

    def _binary(self, expr: Binary) -> str:
        def side(operand: Expr, is_left: bool) -> str:
            if isinstance(operand, Binary) and _reads_plainly(
                operand.operator, expr.operator, is_left
            ):
                return self.print(operand)
            is_negated = isinstance(operand, Unary) and operand.operator == "!"
            return (
                self._grouped(operand, True)
                if is_negated and expr.operator in COMPARISONS
                else self._operand(operand)
            )

        return f"{side(expr.left, True)} {expr.operator} {side(expr.right, False)}"

    def _call(self, call: Call) -> str:
        arguments = [self.print(argument) for argument in call.arguments]
        callee = call.callee
        if isinstance(callee, Function):
            name = self._names[callee]
        elif callee.role is Role.METHOD:
            name = f"{arguments.pop(0)}.{callee.name}"
        elif callee.role is Role.LIBRARY:
            name = self._library_name(callee.name)
        else:
            name = "::" * self._names.hides(callee.name) + callee.name
        if call.template_arguments:
            spelled = (
                str(argument) if isinstance(argument, int) else type_name(argument, self._names)
                for argument in call.template_arguments
            )
            name += f"<{', '.join(spelled)}>"
        return f"{name}({', '.join(arguments)})"

    def _library_name(self, name: str) -> str:
        return f"{self._library_namespace}::{name}" if self._names.hides(name) else name


def _is_pointee(place: Index) -> bool:
    return isinstance(place.base.type, Pointer) and is_zero(place.index)


def _reads_plainly(inner: str, outer: str, is_left: bool) -> bool:
    """Whether everyone knows that the inner operator binds first."""
    if outer in _PRODUCTS:
        return is_left and inner in _PRODUCTS
    if outer in _SUMS:
        return inner in _PRODUCTS or (is_left and inner in _SUMS)
    if outer in COMPARISONS:
        return inner in _ARITHMETIC
    if outer in ("&&", "||") and inner in COMPARISONS:
        return True
    return is_left and inner == outer and outer in _CHAINING
