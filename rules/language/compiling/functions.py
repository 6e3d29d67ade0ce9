"""The functions that look at the creature, and a file's look-up tables."""

from collections.abc import Callable, Iterable
from math import floor
from operator import pos
from typing import TYPE_CHECKING, Any

from msgspec import structs

from rules.engine.naming.names import match, nearest
from rules.formulas.compiler import Compiler
from rules.formulas.formula import Formula, Mistyped, Run, Type, made
from rules.formulas.parser import Node, outline, spelling
from rules.language.compiling.facts import LIVE, STAT
from rules.language.compiling.terms import number, test, writer

if TYPE_CHECKING:
    from rules.language.compiling.vocabulary import Vocabulary
    from rules.language.playing.play import Play


class Functions:
    """Compiles calls of them, for one rule set."""

    def __init__(self, names: "Vocabulary") -> None:
        self.names = names

    def call(self, name: str, arguments: list[Node], compiler: Compiler, others: Iterable[str]) -> Formula:
        """One call, or `Mistyped` with the nearest of these and of `others`."""
        own = {"before": self._before, "any": self._any, "count": self._count, "waiting": self._waiting}
        own |= {"stat": self._stat, "sum": self._sum} | (
            {"penalty": self._penalty, "chance": self._chance} if self.names.in_example else {}
        )
        table = match(name, self.names.spec.lookups)
        if not table and name not in own:
            advice = nearest(name, [*others, *own, *self.names.spec.lookups])
            raise Mistyped(f"there is no function “{name[:60]}”. {advice}")
        if len(arguments) != 1:
            raise Mistyped(f"{name}() takes one thing between its brackets.")
        return (
            self._look_up(table, compiler(arguments[0], Type.NUMBER))
            if table
            else own[name](arguments[0], compiler)
        )

    def _before(self, tree: Node, compiler: Compiler) -> Formula:
        part = compiler(tree)
        if part.type is Type.DICE or any(
            tag != "location" and tag.split()[0] not in (LIVE, STAT) for tag in part.reads
        ):
            raise Mistyped(
                "before() takes a figure or test of the creature, such as hp, and not one of the event."
            )
        fact, run = f"before {outline(tree)}", part.run
        self.names.befores[fact] = part

        def then(s: "Play") -> Any:
            return s.facts[fact] if fact in s.facts else run(s)

        def says(s: "Play", value: Any) -> str:
            return f"{part.says(s, value) if part.says else writer(part.type)(value)} beforehand"

        earlier = structs.replace(part, run=then, reads=part.reads | {fact}, usually_over=False, share=None)
        if part.type in (Type.TEST, Type.WORD):
            return structs.replace(earlier, tell=lambda _: "beforehand it" if part.type is Type.WORD else "")
        return structs.replace(earlier, tell=lambda s: says(s, then(s)), says=says)

    def _count(self, tree: Node, compiler: Compiler) -> Formula:
        return self._over_locations(compiler(tree, Type.TEST), bool, "such locations")

    def _sum(self, tree: Node, compiler: Compiler) -> Formula:
        return self._over_locations(compiler(tree, Type.NUMBER), pos, "its locations together")

    def _over_locations(self, part: Formula, worth: Callable[[Any], Any], label: str) -> Formula:
        if not (places := self.names.ruleset.locations):
            self.names.no_locations()

        def run(s: "Play") -> int:
            outer, found = s.facts, 0
            try:
                for place in places:
                    s.facts = outer | {"location": place}
                    found += worth(part.run(s))
            finally:
                s.facts = outer
            return found

        named = number(label, run)
        counted = made(Type.NUMBER, run, named.tell, *[part] * len(places), says=named.says)
        return structs.replace(counted, reads=counted.reads - {"location"} | {LIVE})

    def _any(self, tree: Node, compiler: Compiler) -> Formula:
        count = self._count(tree, compiler)
        some = test("some location is so", "no location is so", lambda s: count.run(s) > 0)
        return structs.replace(count, type=Type.TEST, run=some.run, tell=some.tell, says=None)

    def _queue(self, tree: Node) -> Run:
        name = self.names.roll(spelling(tree), [*self.names.ruleset.file.rolls])

        def queue(s: "Play") -> list[Any]:
            s.work -= len(s.body.rolls)
            return [roll for roll in s.body.rolls if name in (roll.kind, roll.rule)]

        return queue

    def _waiting(self, tree: Node, _: Compiler) -> Formula:
        queue = self._queue(tree)
        return number(f"waiting “{spelling(tree)}” rolls", lambda s: len(queue(s)), LIVE, type=Type.STACKS)

    def _chance(self, tree: Node, _: Compiler) -> Formula:
        queue = self._queue(tree)
        return number(
            "the chance in percent",
            lambda s: next((round((one.chance or 0) * 100) for one in queue(s)), 0),
            LIVE,
        )

    def _penalty(self, tree: Node, _: Compiler) -> Formula:
        name = self.names.pick(spelling(tree), self.names.ruleset.file.penalties, "penalty")
        return number(f"the penalty to {name}", lambda s: s.look().penalties.get(name, 0), LIVE)

    def _stat(self, tree: Node, _: Compiler) -> Formula:
        fields = self.names.ruleset.stat_fields
        return self.names.sheet_stat(fields[self.names.pick(spelling(tree), fields, "stat")])

    def _look_up(self, name: str, key: Formula) -> Formula:
        table, run = self.names.lookup(name), key.run
        ranges = table.run(None)
        return made(
            table.type,
            lambda s: ranges[floor(run(s))].run(s),
            lambda s: ranges[floor(run(s))].tell(s),
            key,
            table,
        )
