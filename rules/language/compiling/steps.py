"""A step's text to a closure."""

from collections import defaultdict
from collections.abc import Callable
from math import floor
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import structs

from rules.engine.body import Cure, Hit
from rules.engine.forms import LARGEST
from rules.engine.naming.measures import UNITS, words
from rules.engine.naming.names import match, nearest
from rules.engine.record import Held
from rules.formulas.compiler import Compiler, expect
from rules.formulas.formula import Formula, Mistyped, Run, Type, constant, made
from rules.formulas.parser import Node, outline, parse, plain, spelling
from rules.language.compiling import facts, targets
from rules.language.compiling.facts import Scope
from rules.language.compiling.vocabulary import Vocabulary
from rules.language.playing import clock, conditions, pools, rolls
from rules.language.script import FIGHT, HEALING, HIT, RESUME, TREAT_INJURY, Fails, Site, Step

if TYPE_CHECKING:
    from rules.language.playing.play import Play

Act = Callable[["Play", Any], None]
Guard = Callable[[Formula, Site], Run]
MOST_TIMES = 100
ONE = constant(Type.NUMBER, 1, "1")


class _Ends(NamedTuple):
    held: Held
    span: Formula | None


class Steps:
    """Compiles one rule set's steps. Each method is named for a rule of the grammar."""

    def __init__(self, vocabulary: Vocabulary, guard: Guard) -> None:
        self.names, self.ruleset, self.script, self._guard = (
            vocabulary,
            vocabulary.ruleset,
            vocabulary.script,
            guard,
        )
        self._tests: defaultdict[str, list[str]] = defaultdict(list)

    def __call__(self, typed: str, scope: Scope, site: Site, before_hit: bool) -> list[Step]:
        """The step. One whose duration is dice comes to two."""
        self._text, self._scope, self._site, self._before_hit = plain(typed), scope, site, before_hit
        self._parts: list[Formula] = []
        self._compiler = Compiler(self.names, self._text)
        deed: Any
        deed, condition = parse(self._text, "step").children
        test = self.formula(condition, Type.TEST) if condition else None
        if test and test.aside and deed.data != "die":
            test = structs.replace(test, tell=lambda _: "")
        first, *others = getattr(self, f"_{deed.data}")(*deed.children)
        whole = made(Type.TEST, bool, str, *self._parts)
        return [
            structs.replace(first, test=test, reads=whole.reads | first.reads, cost=whole.cost + 2),
            *others,
        ]

    def formula(self, tree: Any, type: Type | None = None) -> Formula:
        """A formula within the step."""
        self._parts.append(part := facts.check(self._compiler(tree, type), self._scope))
        return part

    def _amount(self, tree: Node) -> Formula:
        part = self.formula(tree)
        return expect(part, Type.DICE if part.type is Type.DICE else Type.NUMBER)

    def _step(self, act: Act, amount: Formula | None = None, label: str = "", **more: Any) -> list[Step]:
        rolled = amount is not None and amount.type is Type.DICE
        return [Step(self._text, self._site, act, amount, label=label if rolled else "", **more)]

    def _word(self, tree: Any, subject: Formula) -> Formula:
        """A word that is given bare, or else a formula that gives one."""
        if getattr(tree, "data", "name") not in ("name", "arithmetic", "text"):
            return self.formula(tree, Type.WORD)
        if part := self._compiler.holder(tree, subject):
            self._parts.append(facts.check(part, self._scope))
            return part
        value, *others = self._compiler.word(tree, subject)
        if others:
            raise Mistyped(f"“{spelling(tree)}” is a group. Name one of its members.")
        return constant(Type.WORD, value, spelling(tree))

    def _particulars(self, kind: Any, place: Any) -> tuple[Run, Run]:
        usual = self.ruleset.location.default if self.ruleset.location else None
        return (
            self._word(kind, self.names.name("kind")).run if kind else lambda _: None,
            self._word(place, self.names.name("location")).run if place else lambda _: usual,
        )

    def _damage(self, tree: Node, kind: Any, place: Any) -> list[Step]:
        kind_of, place_of = self._particulars(kind, place)

        def act(s: "Play", amount: int) -> None:
            if amount > 0:
                s.set_off(pools.hit, Hit(min(amount, LARGEST), place_of(s), kind_of(s)))

        return self._step(act, self._amount(tree), "Damage", sets_off=HIT)

    def _heal(self, tree: Node, kind: Any, place: Any) -> list[Step]:
        kind_of, place_of = self._particulars(kind, place)

        def act(s: "Play", amount: int) -> None:
            if amount > 0:
                s.set_off(pools.heal, Cure(min(amount, LARGEST), place_of(s), False, kind_of(s)))

        return self._step(act, self._amount(tree), "Healing", sets_off=HEALING)

    def _target(self, name: Any) -> targets.Target:
        target = targets.find(self.names, spelling(name), self._before_hit, facts.UNHEALED in self._scope)
        self._parts.append(facts.check(target.figure, self._scope))
        return target

    def _set(self, name: Any, tree: Node) -> list[Step]:
        target = self._target(name)
        if target.figure.type is Type.WORD:
            return self._step(target.set, self._word(tree, target.figure))
        if target.figure.type in (Type.TEST, Type.DICE, Type.TIME):
            return self._step(target.set, self.formula(tree, target.figure.type))
        return self._step(target.set, self._amount(tree), target.label)

    def _change(self, tree: Node, name: Any, sign: int) -> list[Step]:
        target = self._target(name)
        now, shift = expect(target.figure, Type.NUMBER).run, target.shift or target.set
        return self._step(
            lambda s, amount: shift(s, now(s) + sign * amount), self._amount(tree), target.label
        )

    def _add(self, tree: Node, name: Any, ends: Node | None) -> list[Step]:
        key = match(spelling(name), self.ruleset.spec.conditions)
        if key and self.names.name(spelling(name).replace("-", "_")).type is Type.STACKS:
            return self._give(key, self._amount(tree), None, ends)
        if ends:
            raise Mistyped("only a condition that stacks can be added to for a while.")
        return self._change(tree, name, 1)

    def _subtract(self, tree: Node, name: Any) -> list[Step]:
        return self._change(tree, name, -1)

    def _let(self, name: str, tree: Node) -> list[Step]:
        if self.names.knows(name):
            raise Mistyped(f"“{name}” is already a name. To change it, write “set {name} to …”.")
        return self._set(name, tree)

    def _condition(self, name: Any) -> str:
        typed, spec = spelling(name), self.ruleset.spec
        if not (key := match(typed, spec.conditions)):
            advice = (
                f"It is a state: write “become {typed}”."
                if match(typed, spec.states)
                else nearest(typed, spec.conditions)
            )
            raise Mistyped(f"there is no condition “{typed[:60]}” under [conditions]. {advice}")
        return key

    def _gain(self, name: Any, named: Any, ends: Node | None) -> list[Step]:
        return self._give(self._condition(name), ONE, self.formula(named, Type.WORD) if named else None, ends)

    def _give(self, key: str, count: Formula, named: Formula | None, tree: Node | None) -> list[Step]:
        pattern, span = self._ends(key, tree)
        rolled, ruleset = span is not None and span.type is Type.DICE, self.ruleset
        by_result = named is not None and "result" in named.reads

        pattern.rolling = rolled

        def act(s: "Play", stacks: int) -> None:
            if stacks < 1:
                return
            held = structs.replace(pattern, stacks=min(stacks, s.script.conditions[key].most or 1))
            if named and (name := named.run(s)):
                held.name = ruleset.label("choices", name) if name in ruleset.locations else name
                held.description = s.facts.get("result text", "") if by_result else ""
            held.location = s.facts.get("location") if held.test else None
            if span and not rolled:
                length = span.run(s)
                held.at, held.turns = (
                    (None, _turns(length))
                    if span.type is Type.TURNS
                    else (s.now + clock.seconds(length), None)
                )
            conditions.gain(s, held)

        label = ruleset.effects[key].label
        reads = frozenset(["location"] if pattern.test and ruleset.locations else [])
        steps = self._step(act, count, label, sets_off=f"gaining {key}", reads=reads)
        return steps + self._time_it(key, span, label) if span and rolled else steps

    def _time_it(self, key: str, span: Formula, label: str) -> list[Step]:
        unit = span.unit or ""

        def waits(s: "Play") -> bool:
            return any(held.key == key and held.rolling for held in s.marks.conditions)

        def act(s: "Play", count: int) -> None:
            in_turns = unit == "turn"
            conditions.time_it(
                s,
                key,
                None if in_turns else clock.seconds(count * UNITS[unit]),
                _turns(count) if in_turns else None,
            )

        test = Formula(Type.TEST, waits, lambda _: "")
        return [
            Step(
                self._text,
                self._site,
                act,
                span,
                test,
                f"{unit.capitalize()}s of {label}",
                stays=waits,
                times=key,
            )
        ]

    def _ends(self, key: str, tree: Any) -> _Ends:
        held, span, outer = Held(key), None, self._compiler
        if tree is None and (condition := self.ruleset.spec.conditions[key]).lasts:
            text = plain(f"gain it {condition.duration}")
            deed: Any = parse(text, "step").children[0]
            tree, self._compiler = deed.children[-1], Compiler(self.names, text)
        for end in tree.children if tree else ():
            match end.data, *end.children:
                case ("for_good",):
                    held.for_good = True
                case ("for_span", length):
                    span = self.formula(length)
                    if span.type is not Type.TURNS and not span.unit:
                        span = expect(span, Type.TIME)
                case ("next_turn", phase):
                    held.turns, held.phase = 1, str(phase)
                case ("until_treated" | "until_action" | "until_fight", *_):
                    held.action = self._ending(end.data, *end.children)
                case (_, test):
                    held.test = self._end_test(key, test)
        self._compiler = outer
        held.for_good |= tree is None and self.ruleset.spec.conditions[key].scar
        return _Ends(held, span)

    def _ending(self, form: str, name: Any = None) -> str:
        """The action that a condition lasts until. The end of the fight counts as one."""
        if form == "until_action":
            return self.names.pick(spelling(name), self.ruleset.args, "action")
        if form == "until_fight" and name != "end":
            raise Mistyped("no rule hears of the start of a fight. Write “until the end of the fight”.")
        if form == "until_treated" and TREAT_INJURY not in self.ruleset.args:
            raise Mistyped("only a scar is treated. Give it scar = true, or write “until action NAME”.")
        return FIGHT if form == "until_fight" else TREAT_INJURY

    def _end_test(self, key: str, tree: Node) -> str:
        """Named by its place among the condition's tests, so that a creature follows one that is edited."""
        test, seen = facts.check(self._compiler(tree, Type.TEST), facts.AT_A_LOCATION), self._tests[key]
        if outline(tree) not in seen:
            seen.append(outline(tree))
        self.script.ends[name := f"{key} {seen.index(outline(tree)) + 1}"] = self._guard(test, self._site)
        return name

    def _lose(self, name: Any) -> list[Step]:
        key = self._condition(name)
        return self._step(
            lambda s, _: conditions.end(s, lambda held: held.key == key),
            sets_off=f"losing {key}",
            needed=conditions.holder_of(key),
        )

    def _entered(self, name: Any) -> str:
        key = self.names.pick(spelling(name), self.names.states, "state")
        state = self.ruleset.spec.states.get(key)
        if key == "dead":
            raise Mistyped("to kill it, write “die”.")
        if not self.ruleset.is_file and key != "stable":
            raise Mistyped(f"{self.ruleset.name} decides its own states. A step can only make it stable.")
        if self.ruleset.is_file and state and (state.if_ is not None or key == "unhurt"):
            raise Mistyped(f"“{key}” is decided by its if. For a step to enter it, give it a while instead.")
        return key

    def _become(self, name: Any) -> list[Step]:
        key = self._entered(name)

        def act(s: "Play", _: None) -> None:
            before = s.state()
            if key == "stable":
                s.stabilize()
            elif key in s.script.states:
                s.marks.state = key
            if s.state() != before and s.ruleset.is_file:
                s.body.say(f"Now {s.ruleset.effects[key].label}.")

        return self._step(act, sets_off=f"becoming {key}")

    def _stop_being(self, name: Any) -> list[Step]:
        key = self._entered(name)

        def act(s: "Play", _: None) -> None:
            s.marks.state = None if s.marks.state == key else s.marks.state

        return self._step(act, needed=lambda s: s.marks.state == key)

    def _die(self) -> list[Step]:
        return self._step(lambda s, _: s.body.die("It dies."))

    def _roll(self, name: Any, times: Node | None) -> list[Step]:
        id = self.names.roll(spelling(name))

        def act(s: "Play", count: int) -> None:
            if count > MOST_TIMES:
                raise Fails(f"a step can call for {MOST_TIMES} rolls")
            for _ in range(count):
                if not s.body.dead:
                    rolls.ask(s, s.script.rolls[id])

        return self._step(act, self._amount(times) if times else ONE, f"Times to roll {words(id)}", roll=id)

    def _hold(self, name: Any) -> list[Step]:
        if not self._before_hit:
            raise Mistyped("only a rule for “before a hit”, or the roll that holds a hit, can hold one.")
        id = self.names.roll(spelling(name))
        return self._step(lambda s, _: rolls.ask(s, s.script.rolls[id], holds=RESUME in s.facts), roll=id)

    def _withdraw(self, name: Any) -> list[Step]:
        id = self.names.roll(spelling(name))

        def act(s: "Play", _: None) -> None:
            s.body.rolls = [roll for roll in s.body.rolls if roll.rule != id or RESUME in roll.about]

        return self._step(act)

    def _note(self, text: Any) -> list[Step]:
        note = spelling(text)
        return self._step(lambda s, _: s.body.say(note if note[-1:] in ".!?" else f"{note}."))


def _turns(count: Any) -> int:
    return max(1, min(floor(count), LARGEST))
