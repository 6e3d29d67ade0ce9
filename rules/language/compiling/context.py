"""What all the parts of one compilation share: its names, its mistakes, and its blocks of steps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import floor
from typing import TYPE_CHECKING, Any, TypeVar
from zlib import crc32

from msgspec import structs

from rules.engine.errors import BadRuleFile, Mistake, Mistakes
from rules.engine.naming.names import numbered
from rules.engine.rolling.throws import BadDice
from rules.files.lines import Source, locate
from rules.formulas.formula import Formula, Mistyped, Run, Type
from rules.formulas.parser import parse, plain
from rules.language.compiling import facts
from rules.language.compiling.facts import Scope
from rules.language.compiling.steps import Steps
from rules.language.compiling.vocabulary import Vocabulary
from rules.language.playing.blocks import TOO_MUCH, cause
from rules.language.script import Block, Penalties, Script, Site, Step

if TYPE_CHECKING:
    from rules.language.playing.play import Play
    from rules.language.ruleset import FileRuleSet

MOST_PARTS, MOST_STEPS, MOST_BRACKETS = 300_000, 15_000, 50_000
OVERDRAFT = 500_000
"""How much more than an event's steps its tests may work out."""
Typed = str | int | bool
Part = TypeVar("Part", Formula, Step)


def fingerprint(*texts: object) -> str:
    """A short key that stays the same for as long as these do."""
    return f"{crc32(repr(texts).encode(errors='replace')):08x}"


class Context:
    """A part with a mistake is noted and left out, so that the rest is still looked at."""

    def __init__(self, ruleset: "FileRuleSet", script: Script) -> None:
        self.ruleset, self.spec, self.script = ruleset, ruleset.spec, script
        self.names, self.mistakes = Vocabulary(ruleset, script), Mistakes()
        self.source: Source | None = None
        """The file of the rule that is being compiled. Other parts are found by their keys."""
        self._steps, self._parts = Steps(self.names, self.guard), 0
        if len(texts := list(ruleset.steps())) > MOST_STEPS:
            raise BadRuleFile("", f"It has more than {MOST_STEPS:,} steps in all.")
        # They take as long to read as parts do, without being any.
        if sum(source.text.count("(") for source in ruleset.sources) > MOST_BRACKETS:
            raise BadRuleFile("", f"It has more than {MOST_BRACKETS:,} pairs of round brackets in all.")
        for text in map(plain, texts):
            with suppress(Mistyped):
                deed: Any = parse(text, "step").children[0] if text.startswith("let ") else None
                if deed:
                    self.names.lets.setdefault(str(deed.children[0]), (text, deed.children[1]))

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Note whatever is wrong meanwhile as a mistake at this place."""
        with self.mistakes.noted():
            try:
                yield
            except (Mistyped, BadDice, ArithmeticError, RecursionError) as error:
                why = (
                    "too many of its formulas name one another."
                    if isinstance(error, RecursionError)
                    else str(error)
                )
                mistaken = BadRuleFile(
                    where, why if isinstance(error, Mistyped | RecursionError) else f"{cause(error)}."
                )
                if self.source:
                    locate(mistaken.mistakes[0], self.ruleset.sources, self.source)
                raise mistaken from None

    def site(self, where: str) -> Site:
        """How to name this place if something fails there in play."""
        sources, source, name = self.ruleset.sources, self.source, self.ruleset.id

        def named() -> str:
            place = locate(Mistake(where, ""), sources, source)
            return (
                f"The rule at line {place.line} of {place.file or name}"
                if place.line
                else f"The rule {where} of {name}"
            )

        return named

    def formula(self, typed: Typed | None, where: str, type: Type | None, scope: Scope) -> Formula | None:
        """A formula that may fail in play, or None if there is none or it has a mistake."""
        if typed is not None:
            with self.at(where):
                return self._counted(facts.check(self.names.compile(typed, type), scope))
        return None

    def safe(
        self, typed: Typed | None, where: str, type: Type, scope: Scope = facts.ALWAYS
    ) -> Formula | None:
        """One that gives 0 or no if it fails in play, and tells the GM."""
        if not (part := self.formula(typed, where, type, scope)):
            return None
        site = self.site(where)
        return structs.replace(
            part, run=self.guard(part, site), tell=_guarded(part.tell, part.cost, site, "")
        )

    def run(self, typed: Typed | None, where: str, type: Type, scope: Scope = facts.ALWAYS) -> Run | None:
        """The closure of a `safe` formula."""
        part = self.safe(typed, where, type, scope)
        return part.run if part else None

    @staticmethod
    def guard(part: Formula, site: Site) -> Run:
        """A formula's closure, made safe."""
        return _guarded(part.run, part.cost, site, 0)

    def penalties(self, typed: dict[str, Typed], where: str) -> Penalties:
        """Each penalty's closure."""
        found = []
        for name, figure in typed.items():
            with self.at(place := f"{where}.penalties.{name}"):
                part = self.formula(figure, place, Type.NUMBER, facts.ALWAYS)
                if part and not part.reads and floor(part.run(None)) > 0:
                    raise Mistyped(f"a penalty takes away, so it must be 0 or less, as in {name} = -2.")
                found += [(name, self.guard(part, self.site(place)))] if part else []
        return tuple(found)

    def steps(self, texts: Sequence[str], where: str, scope: Scope, before_hit: bool = False) -> list[Step]:
        """The steps of one list."""
        compiled: list[Step] = []
        for index, text in enumerate(texts):
            with self.at(place := numbered(where, index) if len(texts) > 1 else where):
                compiled += map(self._counted, self._steps(text, scope, self.site(place), before_hit))
        return compiled

    def block(self, steps: Sequence[Step]) -> Block:
        """Steps that run together, and can be found again by their text."""
        key, cost = fingerprint(*(step.text for step in steps)), sum(step.cost for step in steps)
        needs = tuple(step.needed for step in steps if step.needed and not step.test)
        block = Block(key, tuple(steps), cost, needs if len(needs) == len(steps) else ())
        self.script.blocks.setdefault(block.key, block)
        return block

    def _counted(self, part: Part) -> Part:
        self._parts += part.cost
        if self._parts > MOST_PARTS:
            self.mistakes.append(Mistake("", f"Its formulas come to more than {MOST_PARTS:,} parts in all."))
            self.mistakes.check()
        return part


def _guarded(run: Run, cost: int, site: Site, otherwise: Any) -> Run:
    def guarded(s: "Play") -> Any:
        try:
            if s.work > -OVERDRAFT:
                s.work -= cost
                return run(s)
            s.note_fault(site, TOO_MUCH)
        except (ArithmeticError, BadDice) as error:
            s.note_fault(site, cause(error))
        return otherwise

    return guarded
