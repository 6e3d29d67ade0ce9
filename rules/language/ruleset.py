"""A rule set as its files describe it: forms and words at once, and rules when first played."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from msgspec import Struct, structs

from rules.engine.body import AnyBody, Chart
from rules.engine.errors import BadRuleFile, BadStats
from rules.engine.forms import Choice, Field
from rules.engine.naming.names import inside, match, pick
from rules.engine.record import Record
from rules.engine.ruleset import RuleSet
from rules.engine.runner import Runner
from rules.files.lines import Source
from rules.language import charts, description
from rules.language.advice import advise
from rules.language.format1 import records
from rules.language.playing.appearance import appearances
from rules.language.playing.bar import Bar, Barless
from rules.language.playing.play import Play
from rules.language.playing.pools import HP
from rules.language.script import (
    CONDITION,
    END_CONDITION,
    INJURY,
    INJURY_ACTIONS,
    REMOVE_INJURY,
    Script,
)
from rules.language.spec import Bar as BarSpec
from rules.language.spec import Pool, Rule, Spec, Stat

EVERY_KIND = "all"
_GENERATED = ("states", "conditions", "counters", "formulas", "rolls", "actions")


class Root(Struct, frozen=True):
    """What is at the bottom of a rule set: a game that is a file, or a Body and its own words."""

    id: str
    body: type[AnyBody] | None = None
    rolls: list[str] = []
    values: dict[str, Any] = {}


class Placed(Struct, frozen=True):
    """A rule, and where it was written. Those that stand for other sections have no source."""

    rule: Rule
    where: str
    source: Source | None


class FileRuleSet(RuleSet):
    """`spec` is all of its `sources` laid one over another, with names in their plain form."""

    def __init__(
        self,
        root: Root,
        spec: Spec,
        options: Mapping[str, Stat],
        rules: Sequence[Placed],
        sources: Sequence[Source],
        older_charts: Sequence[Chart],
    ) -> None:
        self.spec, self.rules, self.sources, self._own_options = spec, rules, sources, options
        self._root = root
        self.is_file = root.body is None
        """Whether the file is the whole game, with no Python under it."""
        self.older_charts = older_charts
        """Format 1's sections, as they were written."""
        self.locations = list(spec.locations)
        self.pools: dict[str, Pool] = {**spec.tracks}
        if isinstance(spec.bar, BarSpec):
            self.pools[HP] = spec.bar
        body = root.body or (Bar if spec.bar else Barless)
        file = description.rule_file(root.rolls, root.values, spec, self.is_file, list(self.steps()))
        super().__init__(body, file, description.tables(body, spec))
        self.basis = root.id
        self.chosen = [field.id for field in self.options if any(_sets(one, field.id) for one in sources[1:])]
        self.advice = advise(spec, sources)
        self.scars = frozenset(key for key, one in spec.conditions.items() if one.scar)
        self.hidden = {name for name, one in spec.counters.items() if one.hidden}
        self.counting_up = {name for name, one in spec.tracks.items() if one.counts == "up"}
        self.has_values = bool(spec.counters or spec.tracks or spec.locations)
        self.given_by_states = {key for state in spec.states.values() for key in state.effects}
        self.body_effects = set() if self.is_file else {*spec.effects, *body.extra_effects(self.tables)}
        self.condition_actions = [name for name in (*INJURY_ACTIONS, END_CONDITION) if name in self.args]
        self.appearance = appearances(self)
        self.stat_fields = {field.id: field for field in self.stats}
        self.stat_defaults = {field.id: field.default for field in self.stats}
        self.option_defaults = {field.id: field.default for field in self.options}
        self.usual_kind: str | None = next(
            (field.default for field in self.damage if field.id == "kind"), None
        )
        self._scripted = (
            self.is_file or self.has_values or any((rules, spec.conditions, spec.actions, spec.rolls))
        )

    @cached_property
    def script(self) -> Script:
        """Its rules, compiled. Raises `BadRuleFile` with every mistake in them."""
        from rules.language.compiling.script import compile_script  # The grammar takes long to load.

        return compile_script(self)

    def with_injuries_for_good(self) -> "FileRuleSet":
        """The same game, but injuries that no rule reads never heal. Its odds are far quicker to count."""
        conditions = {}
        for key, one in self.spec.conditions.items():
            idle = self.is_unread_injury(key) and not (one.penalties or one.halves or one.disadvantage)
            conditions[key] = structs.replace(one, lasts="for good") if idle else one
        spec = structs.replace(self.spec, conditions=conditions)
        return FileRuleSet(self._root, spec, self._own_options, self.rules, self.sources, self.older_charts)

    def is_unread_injury(self, key: str | None) -> bool:
        """Whether a condition is a scar that no formula reads and no rule hears of."""
        return key in self.scars and key not in self.script.read and key not in self.script.watched

    def steps(self) -> Iterator[str]:
        """The text of every step."""
        spec = self.spec
        yield from chain.from_iterable(placed.rule.do for placed in self.rules)
        yield from chain.from_iterable(action.do for action in spec.actions.values())
        for roll in spec.rolls.values():
            yield from chain(roll.pass_, roll.fail, roll.do, *(result.do for result in roll.results))

    def takes(self, kind: str | None, healing: bool = False) -> str:
        """The pool that a hit or healing of this kind goes to."""
        for name, track in self.spec.tracks.items():
            if kind in track.kinds or (EVERY_KIND in track.kinds and not healing):
                return name
        return HP

    def check(self) -> None:
        """Compile it now, if it has anything to compile, so that its mistakes are found on saving."""
        if self._scripted or self.spec.formulas or self.spec.lookups:
            _ = self.script

    def runner(self, body: AnyBody, record: Record) -> Runner:
        return Play(self, body, record) if self._scripted or record.marks else Runner(self, body, record)

    def upgrade(self, record: Record) -> None:
        if record.format == 1:
            records.upgrade(record, self.is_file, [placed.rule for placed in self.rules])
        super().upgrade(record)

    def charts(self) -> list[Chart]:
        """What format 1's sections stand for is printed as they were written."""
        spec, rules = self.spec, [placed.rule for placed in self.rules if placed.source]
        if self.older_charts:
            spec = structs.replace(spec, **{group: self._written(group) for group in _GENERATED})
        return [*super().charts(), *self.older_charts, *charts.charts(spec, rules, self.file)]

    def _written(self, group: str) -> dict[str, Any]:
        translated = any(placed.source is None and placed.rule.name for placed in self.rules)
        written = [name for one in self.sources[translated:] for name in one.document.get(group) or ()]
        return {key: part for key, part in getattr(self.spec, group).items() if match(key, written)}

    def describe(self) -> dict[str, Any]:
        described = super().describe()
        tables = description.roll_tables(self.spec, lambda key: self.label("choices", key))
        for roll in described["rolls"]:
            roll.update({"table": tables[roll["id"]]} if roll["id"] in tables else {})
        return described

    def value_rows(self) -> Mapping[str, Sequence[Sequence[str]]]:
        return {**super().value_rows(), **({"locations": [self.locations]} if self.locations else {})}

    def extend_forms(self) -> None:
        spec = self.spec
        self.stats += self._declared("stats", spec.stats, but=self.stats)
        self.options += self._declared("options", self._own_options, but=self.options)
        own = {name: self._declared("args", action.asks) for name, action in spec.actions.items()}
        self.args = own | self.args
        self._offer_condition_actions()
        if spec.hits.kinds:
            kind = self._choice("kind", spec.hits.kinds, spec.hits.kinds[0])
            self._add_field(self.damage, kind)
            if self._heals_by_kind():
                self._add_field(self.heal, kind)
        if self.locations:
            location = self._choice("location", self.locations, None)
            unnamed = "Leave blank to roll for it." if spec.hits.location_dice else ""
            self.damage.insert(1, structs.replace(location, hint=unnamed))
            self.heal.insert(1, structs.replace(location, hint="Leave blank to heal the worst hurt first."))
        if self.is_file or self.rules:
            self._add_field(self.damage, self._event_field("damage", "critical"))
        if self.is_file:
            self.heal[0] = structs.replace(self.heal[0], required=True, default=None)

    def read_defaults(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Raises `BadRuleFile` at the option that is wrong."""
        known, defaults = [field.id for field in self.options], dict[str, Any]()
        for name, value in typed.items():
            where = inside("options", name)
            try:
                id = pick(name, known, where, "option")
                defaults |= self.read_options({id: value})
            except BadStats as error:
                raise BadRuleFile(where, str(error)) from None
        return defaults

    def _heals_by_kind(self) -> bool:
        rules = [one.rule for one in self.rules if "healing" in " ".join(one.rule.when).lower()]
        said = " ".join(text for rule in rules for text in (str(rule.if_), *rule.do)).lower()
        return any(track.kinds for track in self.spec.tracks.values()) or bool(re.search(r"\bkind\b", said))

    def _declared(self, group: str, stats: Mapping[str, Stat], but: Sequence[Field] = ()) -> list[Field]:
        taken = {field.id for field in but}
        return [
            description.field(name, stat, self.label(group, name), self.labelled, f"{group}.{name}")
            for name, stat in stats.items()
            if name not in taken
        ]

    def _choice(self, id: str, choices: Sequence[str], default: str | None) -> Field:
        return Field(id, self.label("damage", id), "choice", False, default, "", self.labelled(choices))

    @staticmethod
    def _add_field(fields: list[Field], field: Field) -> None:
        if all(other.id != field.id for other in fields):
            fields.append(field)

    def _offer_condition_actions(self) -> None:
        """Any creature may bring scars from other rules, so every rule set can remove one."""

        def asks(id: str, scars: bool) -> list[Field]:
            keys = [key for key, one in self.spec.conditions.items() if one.scar is scars]
            choices = [Choice(key, self.effects[key].label) for key in keys]
            return [Field(id, self.label("args", id), "choice", True, None, "", choices)]

        injures = INJURY in self.file.rolls or any(one.scar for one in self.spec.conditions.values())
        for action in INJURY_ACTIONS if injures else (REMOVE_INJURY,):
            self.args.setdefault(action, asks(INJURY, True))
        timed = re.compile(r"(?i)^\W*(gain|add)\b.*\b(next turn|the fight|for (?!good))")
        lasts = [
            f"gain {one.duration}" for one in self.spec.conditions.values() if one.lasts and not one.scar
        ]
        if any(timed.search(step) for step in chain(self.steps(), lasts)):
            self.args.setdefault(END_CONDITION, asks(CONDITION, False))


def _sets(source: Source, option: str) -> bool:
    """Whether a file sets an option, or writes its own version of the rule that the option turns off."""
    own, rules = source.document, source.document.get("rules")
    named = [one.get("name") for one in rules if isinstance(one, dict)] if isinstance(rules, list) else []
    said = [*(own.get("options") or ()), *(own.get("zero") or ()), *filter(None, named)]
    return match(option, said) is not None
