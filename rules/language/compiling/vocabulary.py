"""What each name in a formula reads: the creature, its sheet, the file's own names, an event's facts."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from msgspec import structs

from rules.engine.errors import BadRuleFile
from rules.engine.forms import LARGEST, Field
from rules.engine.naming.measures import words
from rules.engine.naming.names import inside, loose, match, nearest
from rules.formulas.compiler import NUMBERS, Compiler, expect
from rules.formulas.formula import Formula, Mistyped, Run, Type, constant, figure, made
from rules.formulas.parser import Node, parse, plain
from rules.formulas.ranges import Ranges
from rules.language.compiling.facts import FACTS, LIVE, STAT
from rules.language.compiling.functions import Functions
from rules.language.compiling.terms import hit_points, number, of_field, phrased, test, word
from rules.language.playing import conditions, pools
from rules.language.script import Script

if TYPE_CHECKING:
    from rules.language.playing.play import Play
    from rules.language.ruleset import FileRuleSet

COMMON_STATES = ("down", "dying", "stable")
"""An add-on may name these though the game under it has none."""
STATE_DISCOUNT = 10
Make = Callable[[], Formula]
_ANY_BAR: tuple[Run, Run] = lambda s: s.body.hit_points()[0], lambda s: s.body.hit_points()[1]
_OWN_BAR: tuple[Run, Run] = attrgetter("body.hp"), attrgetter("body.most")


class Vocabulary:
    """The names of one rule set. Where two share a spelling, the earlier in `_names` wins."""

    def __init__(self, ruleset: "FileRuleSet", script: Script) -> None:
        self.ruleset, self.spec, self.script = ruleset, ruleset.spec, script
        self.lets: dict[str, tuple[str, Any]] = {}
        """By name, the text and tree of the first step that sets it."""
        self.befores: dict[str, Formula] = {}
        self.asks: dict[str, Field] = {}
        self.sheet_only = self.in_example = False
        self._made: dict[tuple[str, bool], Formula] = {}
        self._making: list[str] = []
        self.states = list(ruleset.states)
        if not ruleset.is_file or any(source.document.get("add_on") for source in ruleset.sources):
            self.states += [key for key in COMMON_STATES if key not in self.states]
        self._own: dict[str, Make] = {}
        self._sheet: dict[str, Make] = {}
        for name, make in self._names():
            self._own.setdefault(loose(name), make)
        self.known = [name.replace("-", "_") for name, _ in self._names()]

    def compile(self, typed: str | int | bool, type: Type | None = None) -> Formula:
        """A formula as it stands in a file."""
        text = plain(str(typed))
        return Compiler(self, text)(parse(text, "formula"), type)

    def at(self, where: str, typed: str | int | bool, type: Type | None = None) -> Formula:
        """A formula, whose mistake is laid at its own door and not at that of whatever names it."""
        try:
            return self.compile(typed, type)
        except Mistyped as error:
            raise BadRuleFile(where, str(error)) from None

    @contextmanager
    def asking(self, fields: Iterable[Field]) -> Iterator[None]:
        """Meanwhile formulas can read what an action has asked for."""
        self.asks = {field.id: field for field in fields}
        try:
            yield
        finally:
            self.asks = {}

    @contextmanager
    def of_the_sheet(self) -> Iterator[None]:
        """Meanwhile a stat wins over the bar's or a track's name."""
        outer, self.sheet_only = self.sheet_only, True
        try:
            yield
        finally:
            self.sheet_only = outer

    # What the compiler asks

    def name(self, name: str) -> Formula:
        """What a name reads."""
        key = loose(name)
        if asked := next((field for field in self.asks.values() if loose(field.id) == key), None):
            fact = f"ask {asked.id}"
            return of_field(asked, lambda s: s.facts.get(fact, asked.default), fact)
        if make := (self.sheet_only and self._sheet.get(key)) or self._own.get(key):
            return make()
        if let := match(name, self.lets):
            return self._let(let)
        if name in ("hp", "max_hp"):
            raise Mistyped(f"it reads “{name}”, but this game has no bar.")
        raise Mistyped(
            f"there is no name “{name[:60]}”. {nearest(name, [*self.known, *self.lets, *self.asks])}"
        )

    def hyphenated(self, name: str) -> bool:
        """Whether this is the name of something."""
        return self.knows(name) or match(name, [*self.lets, *self.asks]) is not None

    def holder(self, name: str) -> Formula | None:
        """What a name reads, if that is a word."""
        with suppress(Mistyped, BadRuleFile):
            if self.hyphenated(name) and (part := self.name(name)).type is Type.WORD:
                return part
        return None

    def knows(self, name: str) -> bool:
        """Whether a formula could read this, were no step to `let` it be anything."""
        return loose(name) in self._own

    def call(self, name: str, arguments: list[Node], compiler: Compiler, others: Iterable[str]) -> Formula:
        """The functions that look at the creature, and the file's look-up tables."""
        return Functions(self).call(name, arguments, compiler, others)

    # Names

    def _names(self) -> Iterator[tuple[str, Make]]:
        spec, ruleset = self.spec, self.ruleset
        yield from self._built_in()
        yield from ((name, partial(self._fact, name)) for name in FACTS)
        yield from ((name, partial(self._counter, name)) for name in spec.counters)
        for name in spec.tracks:
            yield name, partial(self._track, name)
            yield f"max_{name}", partial(self._track_maximum, name)
        yield from ((name, partial(self._formula, name)) for name in spec.formulas)
        yield from ((field.id, partial(self._option, field)) for field in ruleset.options)
        yield from ((key, partial(self._is_state, key)) for key in self.states if key in COMMON_STATES)
        yield from ((key, partial(self._read_condition, key)) for key in spec.conditions)
        yield from ((key, partial(self._is_state, key)) for key in self.states)
        yield from ((key, partial(self._body_effect, key)) for key in sorted(ruleset.body_effects))
        for field in ruleset.stats:
            self._sheet[loose(field.id)] = make = partial(self.sheet_stat, field)
            yield field.id, make

    def _built_in(self) -> Iterator[tuple[str, Make]]:
        means, states = self.ruleset.means, self.ruleset.states
        for name, value in (("true", True), ("yes", True), ("false", False), ("no", False)):
            yield name, partial(lambda truth: constant(Type.TEST, truth, ""), value)
        yield "npc", lambda: test("it is an NPC", "it is not an NPC", lambda s: s.body.npc, LIVE)
        if self.ruleset.body.bar:
            left, most = _OWN_BAR if self.ruleset.is_file else _ANY_BAR
            yield "hp", lambda: hit_points(left)
            yield "max_hp", lambda: phrased("the maximum of {}", most, LIVE)
        yield "state", lambda: self._by_state(word("it", lambda s: s.state(), self.states))
        yield "severity", lambda: self._by_state(number("severity", lambda s: states.index(s.state())))
        yield (
            "out",
            lambda: self._by_state(test("it is out", "it is not out", lambda s: bool(means(s.state())))),
        )
        yield (
            "in_danger",
            lambda: self._by_state(
                test("it is in danger", "it is in no danger", lambda s: means(s.state()) == "danger")
            ),
        )
        if self.spec.locations:
            yield (
                "location_hp",
                lambda: self._here("{} at {}", _location_left),
            )
            yield (
                "location_max",
                lambda: self._here("the {}'s full {}", lambda s: s.points.get(_location(s), LARGEST)),
            )

    def _here(self, phrase: str, run: Run) -> Formula:
        def says(s: "Play", points: int) -> str:
            return phrase.format(self.ruleset.label("choices", _location(s)).lower(), figure(points))

        return structs.replace(number("", run, LIVE, "location"), tell=lambda s: says(s, run(s)), says=says)

    def _fact(self, name: str) -> Formula:
        fact = FACTS[name]
        usual = self.ruleset.usual_kind if name == "kind" else fact.otherwise

        def run(s: "Play") -> Any:
            return s.facts.get(name, usual)

        if fact.type is Type.TEST:
            return test(fact.label, fact.denied, run, name)
        if fact.type is not Type.WORD:
            return structs.replace(phrased(fact.label, run, name, type=fact.type), whole=name != "share_lost")
        if name == "result":
            return Formula(Type.WORD, run, lambda _: fact.label, reads=frozenset((name, "result text")))
        field = next((one for one in self.ruleset.damage if one.id == name), None)
        known = word(fact.label, run, [choice.id for choice in (field and field.choices) or ()], name)
        groups: dict[str, frozenset[Any]] = {"none": frozenset([None])}
        for key, location in self.spec.locations.items() if name == "location" else ():
            groups |= {
                loose(group): groups.get(loose(group), frozenset()) | {key} for group in location.group
            }
        if len(groups) == 1 and not known.words:
            return structs.replace(known, words=None) if name == "kind" else self.no_locations()
        return structs.replace(known, words={**groups, **(known.words or {})})

    def no_locations(self) -> Formula:
        """Refuse a formula that reads a location where there are none."""
        raise Mistyped("it reads the location, but there are no [locations].")

    def _counter(self, name: str) -> Formula:
        return number(self.ruleset.label("values", name).lower(), lambda s: pools.counter(s, name), LIVE)

    def _track(self, name: str) -> Formula:
        return number(self.ruleset.label("values", name).lower(), lambda s: pools.shown(s, name), LIVE)

    def _track_maximum(self, name: str) -> Formula:
        return number(f"full {self.ruleset.label('values', name).lower()}", lambda s: s.maxima[name], LIVE)

    def sheet_stat(self, field: Field) -> Formula:
        """A stat, whatever else has its name."""
        id = field.id
        return of_field(field, lambda s: s.sheet[id], f"{STAT} {id}")

    def _option(self, field: Field) -> Formula:
        id = field.id
        return of_field(field, lambda s: s.options[id], f"{STAT} option")

    def _formula(self, name: str) -> Formula:
        part = self._once(name, lambda: self.at(f"formulas.{name}", self.spec.formulas[name]))
        if part.type is Type.NUMBER:
            named = number(words(name).lower(), part.run)
            return structs.replace(part, tell=named.tell, says=named.says)
        return part

    def _let(self, name: str) -> Formula:
        fact, (text, tree), type = f"let {name}", self.lets[name], Type.NUMBER
        if fact not in self._making:
            type = self._once(fact, lambda: Compiler(self, text)(tree)).type
        label = words(name).lower()
        if type is Type.TEST:
            return test("", "", lambda s: s.facts.get(fact, False), fact)
        if type is Type.WORD:
            return Formula(type, lambda s: s.facts.get(fact), lambda _: label, reads=frozenset([fact]))
        type = type if type in (Type.TIME, Type.STACKS) else Type.NUMBER
        return structs.replace(number(label, lambda s: s.facts.get(fact, 0), fact, type=type), aside=True)

    def _once(self, name: str, make: Make) -> Formula:
        """Compile something that others name, and refuse it if it comes back to itself."""
        if name in self._making:
            circle = " reads ".join([*self._making[self._making.index(name) :], name])
            raise Mistyped(f"it goes round in a circle: {circle}.")
        if (key := (name, self.sheet_only)) not in self._made:
            self._making.append(name)
            asks, self.asks = self.asks, {} if name in self.spec.formulas else self.asks
            try:
                self._made[key] = make()
            finally:
                self._making.pop()
                self.asks = asks
        return self._made[key]

    def _by_state(self, part: Formula) -> Formula:
        """Reading the state means working out the states' tests."""

        def make() -> Formula:
            tests = [
                self.at(f"states.{key}.{name}", typed, Type.TEST)
                for key, state in self.spec.states.items()
                for name, typed in (("if", state.if_), ("while", state.while_))
                if typed is not None and self.ruleset.means(key) != "dead" and key in self.states
            ]
            return made(Type.WORD, str, str, *tests)

        every = self._once("the state", make)
        return structs.replace(part, cost=1 + every.cost // STATE_DISCOUNT, reads=frozenset([LIVE]))

    def _is_state(self, key: str) -> Formula:
        label, spec = words(key).lower(), self.spec.states.get(key)
        # One that only a step can enter is soon ruled out.
        entered = self.ruleset.is_file and key not in ("unhurt", "dead") and spec and spec.if_ is None
        run = (lambda s: s.marks.state == key == s.state()) if entered else (lambda s: s.state() == key)
        return self._by_state(test(f"it is {label}", f"it is not {label}", run))

    def _body_effect(self, key: str) -> Formula:
        label = self.ruleset.effects[key].label
        return test(f"it has “{label}”", f"it has no “{label}”", lambda s: key in s.body.effects(), LIVE)

    def _read_condition(self, key: str) -> Formula:
        self.script.read.add(key)
        return self.condition(key)

    def condition(self, key: str) -> Formula:
        """Whether it has a condition or, for one that stacks, how many."""
        ruleset = self.ruleset
        spec, label = self.spec.conditions[key], ruleset.effects[key].label
        only_gained = spec.if_ is None and not (key in ruleset.given_by_states or key in ruleset.body_effects)
        has = conditions.holder_of(key) if only_gained else lambda s: conditions.stacks(s, key) > 0
        part = test(f"it has “{label}”", f"it has no “{label}”", has, LIVE)
        if spec.stacks:
            part = number(label.lower(), lambda s: conditions.stacks(s, key), LIVE, type=Type.STACKS)
        if key in ruleset.given_by_states:
            part = self._by_state(part)
        if (typed := spec.if_) is not None:
            own = self._once(key, lambda: self.at(f"conditions.{key}.if", typed, Type.TEST))
            part = structs.replace(part, cost=part.cost + own.cost, depth=own.depth + 1)
        return part

    def lookup(self, name: str) -> Formula:
        """A look-up table, as a formula of its rows' type that gives its `Ranges`."""

        def make() -> Formula:
            where, typed = f"lookups.{name}", self.spec.lookups[name]
            rows = [
                (row, self.at(inside(where, row), value), inside(where, row)) for row, value in typed.items()
            ]
            if not rows:
                raise BadRuleFile(where, 'give it rows, as in "3-5" = -1.')
            types = [part.type for _, part, _ in rows]
            type = Type.DICE if Type.DICE in types else Type.NUMBER if types[0] in NUMBERS else types[0]
            ranges = Ranges([(row, expect(part, type), at) for row, part, at in rows])
            return made(type, lambda _: ranges, str, *(part for _, part, _ in rows))

        return self._once(f"{name}()", make)

    # Picking a declared name

    @staticmethod
    def pick(name: str, known: Iterable[str], what: str) -> str:
        """The declared name that a typed one stands for."""
        known = list(known)
        if (found := match(name, known)) is None:
            raise Mistyped(f"there is no {what} “{name[:60]}”. {nearest(name, known)}")
        return found

    def roll(self, name: str, also: Iterable[str] = ()) -> str:
        """The id of one of the file's rolls."""
        unquoted = {id.replace('"', ""): id for id in (*also, *self.spec.rolls)}
        return name if name in self.spec.rolls else unquoted[self.pick(name, unquoted, "roll")]


def _location_left(s: "Play") -> int:
    """Where there are no points to lose, no test must find them gone."""
    return pools.location_left(s, here) if (here := _location(s)) in s.points else LARGEST


def _location(s: "Play") -> str:
    return str(s.facts.get("location") or "")
