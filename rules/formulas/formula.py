"""A compiled formula: its type, the closure that works it out, and the closure that puts it in words."""

from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rules.engine.rolling.dice import signed
from rules.formulas import drift

MOST_PARTS, DEEPEST = 5000, 100

Number = int | Fraction
Run = Callable[[Any], Any]
"""Given the creature in play, whatever that is to the names that the formula reads."""


class Mistyped(Exception):
    """A formula or step that cannot be used. The message says why, and how to mend it."""


class Type(Enum):
    """What a formula comes to. Each value is how a message names it."""

    NUMBER = "a number"
    TEST = "a yes-or-no test"
    STACKS = "a count of stacks"
    WORD = "a word"
    DICE = "dice"
    TIME = "a length of time"
    TURNS = "a number of turns"


class Formula(Struct, frozen=True):
    """Build one from others with `made`, which adds up what they cost and read."""

    type: Type
    run: Run
    tell: Callable[[Any], str]
    """A number with its figures, or how a test stands now, whichever way that is."""
    cost: int = 1
    depth: int = 1
    reads: frozenset[str] = frozenset()
    """Tags for all that its names read, such as the facts of an event. With none it is a constant."""
    words: Mapping[str, frozenset[str]] | None = None
    """For a word: what it can be compared with, by loose spelling, and the values that each stands for."""
    unit: str | None = None
    """For dice that give a length of time."""
    says: Callable[[Any, Any], str] | None = None
    """For a figure with a name: the clause that gives a value of it, such as “at 3 hit points”."""
    whole: bool = False
    """Whether it counts points, so that it makes no sense to compare it with a percentage."""
    aside: bool = False
    """Whether it goes without saying beside other reasons: “it is not an NPC”."""
    usually_over: bool = False
    """Whether it goes without saying that it is over a given figure, as with hit points."""
    share: tuple[Run, int] | None = None
    """For a figure divided by a fixed whole number above 0, the two. Fractions are slow to compare."""

    def stated(self, creature: Any) -> str:
        """A figure as a clause of its own."""
        return self.says(creature, self.run(creature)) if self.says else self.tell(creature)


def made(type: Type, run: Run, tell: Callable[[Any], str], *parts: Formula, **more: Any) -> Formula:
    """A formula that works out these parts."""
    cost, depth = 1 + sum(part.cost for part in parts), 1 + max((part.depth for part in parts), default=0)
    if cost > MOST_PARTS or depth > DEEPEST:
        raise Mistyped(
            f"with the formulas that it names, it is too large: the limit is {MOST_PARTS:,} parts."
        )
    return Formula(type, run, tell, cost, depth, frozenset().union(*(part.reads for part in parts)), **more)


def constant(type: Type, value: Any, text: str) -> Formula:
    """A formula that is the same for every creature."""
    return Formula(type, lambda _: value, lambda _: text)


def figure(number: Number) -> str:
    """A number as a GM reads it."""
    number, _ = drift.parts(number)
    return signed(int(number)) if number == int(number) else f"{float(number):.4g}".replace("-", "−")
