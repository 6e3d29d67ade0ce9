"""A formula's tree to closures, with its types checked."""

import operator
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import Any, Protocol

from lark import Token, Tree
from msgspec import structs

from rules.engine.naming.measures import UNITS, span, words
from rules.engine.naming.names import loose, nearest
from rules.formulas import dice_formulas
from rules.formulas.dice_formulas import as_dice
from rules.formulas.drift import Drifting
from rules.formulas.formula import Formula, Mistyped, Number, Run, Type, constant, figure, made
from rules.formulas.parser import Node, spelling

NUMBERS = (Type.NUMBER, Type.STACKS)

# Each comparison, and its words when it holds and when it does not.
_COMPARISONS = {
    "<": (operator.lt, "under", "at least"),
    "<=": (operator.le, "no more than", "over"),
    ">": (operator.gt, "over", "no more than"),
    ">=": (operator.ge, "at least", "under"),
    **dict.fromkeys(("==", "="), (operator.eq, "the same as", "not")),
    **dict.fromkeys(("!=", "<>"), (operator.ne, "not", "the same as")),
}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}
_SHARES = {"2": "half", "3": "a third", "4": "a quarter", "5": "a fifth", "10": "a tenth"}
_FUNCTIONS: dict[str, tuple[tuple[Type, ...], Type, Callable[..., Any]]] = {
    **{one.__name__: ((Type.NUMBER,), Type.NUMBER, one) for one in (floor, ceil, abs, min, max)},
    "round": ((Type.NUMBER,), Type.NUMBER, lambda number: floor(number + Fraction(1, 2))),
    "mod": ((Type.NUMBER, Type.NUMBER), Type.NUMBER, operator.mod),
    **dice_formulas.FUNCTIONS,
}
_TAKE_MORE = ("min", "max", "best", "worst")
_HINTS = {
    (Type.NUMBER, Type.TEST): "Compare it with something, as in “hp > 0”.",
    (Type.TEST, Type.NUMBER): "To make a number of a test, write “if critical then 2 else 1”.",
    (Type.NUMBER, Type.TIME): "Give it a unit, as in “8 hours”.",
    (Type.TIME, Type.NUMBER): "To make a number of a time, divide it, as in “rest / 1 day”.",
    (Type.DICE, Type.NUMBER): "Dice are thrown by a roll, or by a step such as “let extra be 1d6”. "
    "A later step can then read “max(extra, 1)”.",
}


class Names(Protocol):
    """What the names in a formula stand for."""

    def name(self, name: str) -> Formula:
        """What a name reads, or `Mistyped` with the nearest one."""

    def hyphenated(self, name: str) -> bool:
        """Whether this, which has hyphens in it, is the name of something."""

    def holder(self, name: str) -> Formula | None:
        """What a name reads, if that is a word."""

    def call(self, name: str, arguments: list[Node], compiler: "Compiler", others: Iterable[str]) -> Formula:
        """A call of a function that is none of `others`, the compiler's own."""


def expect(part: Formula, type: Type) -> Formula:
    """The formula as one of this type, or `Mistyped`."""
    if part.type is Type.STACKS and type in (Type.NUMBER, Type.TEST):
        return structs.replace(part, type=type)
    if type is Type.DICE and part.type in NUMBERS:
        return as_dice(part)
    if part.unit:
        raise Mistyped(
            "a time with dice in it can only follow “for”. Give the unit there, as in “for mending days”, "
            "or throw the dice into a counter first."
        )
    if part.type is not type:
        hint = _HINTS.get((part.type, type), "")
        raise Mistyped(f"it has {part.type.value} where {type.value} belongs. {hint}".strip())
    return part


def _divide(top: Any, bottom: Number) -> Any:
    if type(top) is Drifting:
        return top / bottom
    return top // bottom if top % bottom == 0 else Fraction(top, bottom)


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide}


class Compiler:
    """Compiles the formulas in one piece of text. Each method is named for a rule of the grammar."""

    def __init__(self, names: Names, source: str) -> None:
        self.names, self.source = names, source

    def __call__(self, tree: Any, type: Type | None = None) -> Formula:
        """Compile a tree, which must come to `type` if that is given."""
        part: Formula = getattr(self, f"_{tree.data}")(*tree.children)
        return expect(part, type) if type else part

    def word(self, tree: Node | Token, subject: Formula) -> frozenset[str]:
        """The values that a bare or quoted word stands for, among those that `subject` can have."""
        typed = spelling(tree)
        if subject.words is None:
            return frozenset([typed])
        if loose(typed) not in subject.words:
            known = {value for values in subject.words.values() for value in values if value}
            raise Mistyped(
                f"“{typed[:60]}” is not one of the words that it can be. {nearest(typed, sorted(known))}"
            )
        return subject.words[loose(typed)]

    def holder(self, tree: Node | Token, subject: Formula) -> Formula | None:
        """What a bare word reads, if it is none of the subject's own words, but names a choice."""
        typed = spelling(tree)
        is_own = subject.words is not None and loose(typed) in subject.words
        return None if is_own or self._is_quoted(tree) else self.names.holder(typed)

    @staticmethod
    def _is_quoted(tree: Node | Token) -> bool:
        return tree.type == "TEXT" if isinstance(tree, Token) else tree.data == "text"

    def _number(self, token: Token) -> Formula:
        value = Fraction(token.removesuffix("%")) / (100 if token.endswith("%") else 1)
        return constant(Type.NUMBER, int(value) if value.denominator == 1 else value, str(token))

    def _text(self, token: Token) -> Formula:
        return constant(Type.WORD, token[1:-1], token[1:-1])

    def _name(self, token: Token) -> Formula:
        joined = re.match(r"\w+(-\w+)+", self.source[token.start_pos :])
        if joined and self.names.hyphenated(joined[0]):
            plain = joined[0].replace("-", "_")
            raise Mistyped(f"in a formula a hyphen subtracts, so write “{joined[0]}” as “{plain}”.")
        return self.names.name(str(token))

    def _dice(self, token: Token) -> Formula:
        return dice_formulas.checked(constant(Type.DICE, dice_formulas.written(token), str(token)))

    def _counted_dice(self, tree: Node, token: Token) -> Formula:
        if not token.startswith("d"):
            raise Mistyped(f"“{token}” already has a count. Put + or * before it.")
        count, text = self(tree, Type.NUMBER), str(token)
        run = count.run
        return made(Type.DICE, lambda s: dice_formulas.written(text, floor(run(s))), lambda _: text, count)

    def _one_unit(self, _: Token, unit: Token) -> Formula:
        return self.in_units(constant(Type.NUMBER, 1, "1"), unit)

    def _span(self, tree: Node, unit: Token) -> Formula:
        return self.in_units(self(tree), unit)

    def in_units(self, count: Formula, typed: str) -> Formula:
        """So many hours, say, or turns."""
        unit = typed.removesuffix("s").replace("round", "turn")
        if count.type is Type.DICE:
            return structs.replace(expect(count, Type.DICE), unit=unit)
        run = expect(count, Type.NUMBER).run
        if unit == "turn":
            return made(Type.TURNS, run, lambda s: f"{figure(run(s))} turns", count)
        seconds = UNITS[unit]
        return made(Type.TIME, lambda s: run(s) * seconds, lambda s: span(floor(run(s) * seconds)), count)

    def _plus(self, _: Token, tree: Node) -> Formula:
        return self(tree)

    def _negate(self, _: Token, tree: Node) -> Formula:
        part = self(tree)
        part = expect(part, Type.DICE if part.type is Type.DICE else Type.NUMBER)
        run = _joined_by(operator.mul, part, constant(Type.NUMBER, -1, ""))
        return made(part.type, run, _value_in_words(part.type, run), part)

    def _arithmetic(self, first: Node, sign: Token, second: Any) -> Formula:
        left = self(first)
        # A unit at the end is for all that goes before it: 1d4 + 2 weeks.
        if second.data == "span" and sign != "/" and left.type in (*NUMBERS, Type.DICE) and not left.unit:
            count, unit = second.children
            return self.in_units(_combined(left, sign, self(count)), unit)
        return _combined(left, sign, self(second))

    def _compare(self, first: Node, sign: Token, second: Node) -> Formula:
        left, (compare, holds, fails) = self(first), _COMPARISONS[sign]
        if left.type is Type.WORD and compare in (operator.eq, operator.ne):
            return self._one_of(left, [second], compare is operator.eq)
        type = left.type if left.type in (Type.TIME, Type.TURNS) else Type.NUMBER
        left, right = expect(left, type), self(second, type)
        if left.whole and second.data == "number" and (share := spelling(second)).endswith("%"):
            raise Mistyped(f"say what it is {share} of, as in “{share} * max_hp”.")
        a, b, fixed = left.run, right.run, not right.reads

        def tell(s: Any) -> str:
            value, bound = a(s), b(s)
            relation = holds if compare(value, bound) else fails
            if not left.says:
                return f"{left.tell(s)} is {relation} {right.tell(s)}"
            if fixed and bound in (0, value):
                return left.says(s, value)
            return f"{left.says(s, value)}, {relation} {right.tell(s)}"

        aside = left.aside or (left.usually_over and sign == ">" and fixed)
        return made(Type.TEST, _compared(compare, left, right), tell, left, right, aside=aside)

    def _among(self, first: Node, second: Any, wanted: bool = True) -> Formula:
        subject = self(first)
        if subject.type is not Type.WORD:
            raise Mistyped(
                f"“is” and “in” are for words, and this is {subject.type.value}. Compare it with ==."
            )
        return self._one_of(subject, second.children if isinstance(second, Tree) else [second], wanted)

    def _not_among(self, first: Node, second: Any) -> Formula:
        return self._among(first, second, False)

    def _one_of(self, subject: Formula, typed: list[Any], wanted: bool) -> Formula:
        run = subject.run

        def tell(s: Any) -> str:
            return f"{subject.tell(s)} is {words(run(s) or 'none').lower()}"

        if len(typed) == 1 and (other := self.holder(typed[0], subject)):
            held = other.run
            return made(Type.TEST, lambda s: (run(s) == held(s)) is wanted, tell, subject, other)
        values = frozenset().union(*(self.word(one, subject) for one in typed))
        return made(Type.TEST, lambda s: (run(s) in values) is wanted, tell, subject, aside=not wanted)

    def _deny(self, tree: Node) -> Formula:
        part = self(tree, Type.TEST)
        run = part.run
        return made(Type.TEST, lambda s: not run(s), part.tell, part, aside=True)

    def _both(self, *trees: Node) -> Formula:
        return self._joined(trees, lambda a, b: lambda s: a(s) and b(s), deciding=False)

    def _either(self, *trees: Node) -> Formula:
        return self._joined(trees, lambda a, b: lambda s: a(s) or b(s), deciding=True)

    def _joined(self, trees: Iterable[Node], join: Callable[[Any, Any], Any], deciding: bool) -> Formula:
        parts = [self(tree, Type.TEST) for tree in trees]
        telling = parts if deciding else [part for part in parts if not part.aside] or parts

        def tell(s: Any) -> str:
            decided = next((part for part in parts if bool(part.run(s)) is deciding), None)
            return decided.tell(s) if decided else _all_of([one.tell(s) for one in telling])

        joined = made(Type.TEST, reduce(join, (part.run for part in parts)), tell, *parts)
        return structs.replace(joined, depth=joined.depth + len(parts), aside=all(one.aside for one in parts))

    def _choose(self, first: Node, second: Node, third: Node) -> Formula:
        test, yes, no = self(first, Type.TEST), self(second), self(third)
        type = (
            Type.DICE
            if Type.DICE in (yes.type, no.type)
            else Type.NUMBER
            if yes.type in NUMBERS
            else yes.type
        )
        yes, no = expect(yes, type), expect(no, type)
        holds, a, b = test.run, yes.run, no.run
        return made(
            type,
            lambda s: a(s) if holds(s) else b(s),
            lambda s: (yes if holds(s) else no).tell(s),
            test,
            yes,
            no,
        )

    def _call(self, token: Token, *trees: Node) -> Formula:
        name = str(token)
        if name not in _FUNCTIONS:
            return self.names.call(name, list(trees), self, _FUNCTIONS)
        (takes, gives, function), parts = _FUNCTIONS[name], list(map(self, trees))
        if name in _TAKE_MORE:
            gives = Type.TIME if parts[0].type is Type.TIME and gives is Type.NUMBER else gives
            takes = (gives,) * max(len(parts), 2)
        if len(parts) != len(takes):
            raise Mistyped(
                f"{name}() takes {' and '.join(type.value for type in takes)}, with commas between."
            )
        parts = list(map(expect, parts, takes))
        run = _called(function, parts)
        call = made(gives, run, _value_in_words(gives, run), *parts)
        return dice_formulas.checked(call) if gives is Type.DICE else call


def _all_of(reasons: list[str]) -> str:
    """Without any that another begins with."""
    kept = [one for one in reasons if one and not any(other.startswith(f"{one}, ") for other in reasons)]
    return (", and " if any("," in one for one in kept) else " and ").join(dict.fromkeys(kept))


def _value_in_words(type: Type, run: Callable[[Any], Any]) -> Callable[[Any], str]:
    write: Callable[[Any], str] = str if type is Type.DICE else _time if type is Type.TIME else figure
    return lambda s: write(run(s))


def _time(seconds: Number) -> str:
    return span(floor(seconds))


def _fixed(part: Formula) -> Number | None:
    """Its value, if it is a short number that is the same for every creature."""
    if part.reads or part.depth > 2 or part.type is not Type.NUMBER:
        return None
    with suppress(ArithmeticError):  # It is left to fail in play, where the GM is told.
        value: Number = part.run(None)
        return value
    return None


def _joined_by(operate: Callable[[Any, Any], Any], left: Formula, right: Formula) -> Run:
    """Fixed numbers are worked out here, once, and not on every hit."""
    a, b, first, second = left.run, right.run, _fixed(left), _fixed(right)
    if first is not None and second is not None:
        with suppress(ArithmeticError):
            value = operate(first, second)
            return lambda _: value
    if second is not None:
        return lambda s: operate(a(s), second)
    if first is not None:
        return lambda s: operate(first, b(s))
    return lambda s: operate(a(s), b(s))


def _called(function: Callable[..., Any], parts: list[Formula]) -> Run:
    first, *others = runs = [part.run for part in parts]
    if function is floor and (share := parts[0].share):
        top, by = share
        return lambda s: top(s) // by
    if len(others) == 1:
        return _joined_by(function, *parts)
    return (lambda s: function(*[one(s) for one in runs])) if others else (lambda s: function(first(s)))


def _compared(compare: Callable[[Any, Any], bool], left: Formula, right: Formula) -> Run:
    if not right.share:
        return _joined_by(compare, left, right)
    a, (b, by) = left.run, right.share
    return lambda s: compare(a(s) * by, b(s))


def _combined(left: Formula, sign: str, right: Formula) -> Formula:
    if Type.DICE in (left.type, right.type):
        return _combined_dice(left, sign, right)
    if sign in "+-":
        type = left.type if left.type in (Type.TIME, Type.TURNS) else Type.NUMBER
        left, right = expect(left, type), expect(right, type)
    elif right.type is Type.TIME:
        type = Type.NUMBER if sign == "/" else Type.TIME
        left = expect(left, Type.TIME if sign == "/" else Type.NUMBER)
    else:
        type = Type.TIME if left.type is Type.TIME else Type.NUMBER
        left, right = expect(left, type), expect(right, Type.NUMBER)
    if sign == "/" and not right.reads and not right.run(None):
        raise Mistyped("it divides by zero.")
    a, b, run = left.run, right.run, _joined_by(_ARITHMETIC[sign], left, right)
    by = _fixed(right) if sign == "/" else None

    def tell(s: Any) -> str:
        if max(left.depth, right.depth) > 1:
            return _value_in_words(type, run)(s)
        first, second = _value_in_words(left.type, a)(s), _value_in_words(right.type, b)(s)
        if sign == "/" and (share := _SHARES.get(second)):
            return f"{share} of {first}"
        return f"{first} {_SIGNS[sign]} {second}"

    return made(type, run, tell, left, right, share=(a, by) if isinstance(by, int) and by > 0 else None)


def _combined_dice(left: Formula, sign: str, right: Formula) -> Formula:
    if sign == "/" or (sign == "*" and left.type is right.type):
        raise Mistyped(
            "dice can be added, subtracted, or multiplied by a number. Divide the roll's total instead."
        )
    if sign == "*":
        left, right = (left, right) if left.type is Type.DICE else (right, left)
        left, right = expect(left, Type.DICE), expect(right, Type.NUMBER)
    else:
        left, right = expect(left, Type.DICE), expect(right, Type.DICE)
    a, b, factor = left.run, right.run, -1 if sign == "-" else 1
    run = (lambda s: a(s) * floor(b(s))) if sign == "*" else (lambda s: a(s) + b(s) * factor)
    return dice_formulas.checked(made(Type.DICE, run, _value_in_words(Type.DICE, run), left, right))
