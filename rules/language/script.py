"""A rule file once it is compiled: closures, arranged by when they run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rules.engine.record import Scar
from rules.engine.view import Effect
from rules.files.lines import Source
from rules.formulas.formula import Formula, Run
from rules.formulas.ranges import Ranges

if TYPE_CHECKING:
    from rules.language.playing.play import Play

BEFORE_HIT, HIT, HEALING, REST, FIGHT = "before a hit", "hit", "healing", "rest", "end of fight"
BEFORE_HEALING, ANY_EVENT, CHANGING_RULES = "before healing", "any event", "changing rules"
TURN = {"start": "start of turn", "end": "end of turn"}
INJURY = "injury"
INJURY_ACTIONS = ADD_INJURY, TREAT_INJURY, REMOVE_INJURY = "add-injury", "treat-injury", "remove-injury"
END_CONDITION, CONDITION, AMOUNT = "end-condition", "condition", "amount"

# Facts that no formula reads.
RESUME = "after rule"
"""For a hit that has not landed: the last of its rules to have run."""
HELD = "hit is held"

Site = Callable[[], str]
"""Names a place in a file, with its line. That is worked out only when something fails there."""
Penalties = tuple[tuple[str, Run], ...]


class Fails(Exception):
    """A step cannot be carried out for this creature. The message says why."""


class Step(Struct, frozen=True):
    """`act` is given the value of `amount`. If that is dice, the step and those after it wait for a roll."""

    text: str
    site: Site
    act: Callable[["Play", Any], None]
    amount: Formula | None = None
    test: Formula | None = None
    label: str = ""
    """What its dice are for."""
    reads: frozenset[str] = frozenset()
    cost: int = 1
    roll: str | None = None
    """The roll that it calls for."""
    sets_off: str | None = None
    """The rules that it can set off, by their `when`."""
    stays: Run | None = None
    """While what its dice stay wanted."""
    times: str | None = None
    """The condition whose length its dice decide."""
    needed: Run | None = None
    """For a step that only takes something away: whether the creature has it."""


class Block(Struct, frozen=True):
    """Steps in order. Its `key` follows from their text, so that a waiting roll can find it again."""

    key: str
    steps: tuple[Step, ...]
    cost: int
    needs: tuple[Run, ...] = ()
    """If all its steps only take things away, their `needed`."""


class Rule(Struct):
    """Its `key` is its name, or else follows from its text."""

    key: str
    label: str
    where: str
    source: Source | None
    site: Site
    block: Block
    test: Formula | None
    each: bool
    because: str | None
    after: Run | None = None
    stays: Run | None = None
    remembers: frozenset[str] = frozenset()


class Timer(Struct, frozen=True):
    """A rule that the clock runs, once or again and again, for as long as its test holds."""

    rule: Rule
    period: Run
    repeats: bool
    since: tuple[str, ...]


class Threshold(Struct, frozen=True):
    """A rule that runs once for each of these levels that a figure crosses."""

    rule: Rule
    figure: Formula
    levels: tuple[Run, ...]
    falls: bool


class Outcome(Struct, frozen=True):
    """What one result of a roll does."""

    name: str
    description: str
    block: Block


class RollRule(Struct):
    """How a roll is asked for and settled."""

    id: str
    kind: str
    label: str
    site: Site
    dice: Formula | None = None
    read: Formula | None = None
    target: Formula | None = None
    at_least: bool = True
    always_pass: Run | None = None
    always_fail: Run | None = None
    table: Ranges[Outcome] | None = None
    graded: list[tuple[Run, Outcome]] = []
    plain: dict[bool, Outcome] = {}
    """The outcomes of a pass and of a failure, where no other applies."""
    stays: Run | None = None
    whenever: Run | None = None
    deadly: Run | None = None
    cost: Run | None = None
    payer: Run | None = None
    stats: frozenset[str] = frozenset()
    remembers: frozenset[str] = frozenset()


class Mark(Struct):
    """What a state or condition does."""

    key: str
    effect: Effect
    test: Run | None
    penalties: Penalties
    halves: tuple[str, ...]
    disadvantage: tuple[str, ...]
    stays: Run | None = None
    gives: tuple[str, ...] = ()
    """The conditions that come with a state."""
    most: int | None = None
    """How high a condition stacks, if it does."""
    scar: Scar | None = None
    gain: Block | None = None
    """The step that gives a scar at the GM's word."""


class Count(Struct, frozen=True):
    """A counter's bounds, and the test without which it starts again."""

    start: int
    least: Run
    most: Run | None
    stays: Run | None


class Action(Struct, frozen=True):
    """One of the file's own buttons."""

    test: Formula | None
    block: Block


class Script(Struct):
    """Everything that runs."""

    rules: dict[str, list[Rule]] = {}
    """By their `when`, in the order of the files."""
    by_key: dict[str, Rule] = {}
    timers: list[Timer] = []
    clocks: list[tuple[Timer, str | None, str]] = []
    """Each timer, once for each location that it runs at, with its key in a creature's marks."""
    thresholds: list[Threshold] = []
    rolls: dict[str, RollRule] = {}
    standing_rolls: list[RollRule] = []
    """Those that are due `whenever` a test holds."""
    blocks: dict[str, Block] = {}
    actions: dict[str, Action] = {}
    states: dict[str, Mark] = {}
    """Worst first, without those that kill."""
    tested: list[tuple[str, Run]] = []
    """Those of them that have an `if`, with it."""
    deaths: list[tuple[str, Formula]] = []
    conditions: dict[str, Mark] = {}
    derived: list[Mark] = []
    """The conditions that have an `if`."""
    shown_if: list[Run] = []
    """The tests of `derived`, and then of the actions that have one."""
    watches_state: bool = False
    watched: list[str] = []
    """The conditions whose coming or going sets off a rule."""
    watches: list[Run] = []
    """All whose change sets off a rule: each threshold's figure, the state if it does, and `watched`."""
    read: set[str] = set()
    """The conditions that a formula reads."""
    counters: dict[str, Count] = {}
    maxima: dict[str, Run] = {}
    """Of the bar, as `hp`, and of each track."""
    lowest: Run | None = None
    points: dict[str, Run] = {}
    """Of each location that has its own."""
    sheet_cost: int = 0
    """The parts of `maxima`, `lowest` and `points`."""
    penalties: Penalties = ()
    """Those of the bar, the tracks and the counters."""
    befores: dict[str, Run] = {}
    """What formulas ask of the time before an event, by the fact that holds each."""
    ends: dict[str, Run] = {}
    """The tests that conditions last until, by their text."""
