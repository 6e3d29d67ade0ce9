"""Lay a rule set's files one over another, and make the rule set."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from rules.engine.body import Chart
from rules.engine.errors import BadRuleFile
from rules.engine.naming.measures import read_key, words
from rules.engine.naming.names import loose, match, numbered, pick, section
from rules.engine.rulefile import Unit, penalty_text
from rules.files.conversion import convert
from rules.files.lines import Source, locate
from rules.files.overlay import Document, merge
from rules.language import plain_names
from rules.language.format1 import charts, injuries, levels, sections
from rules.language.format1.checking import Checker
from rules.language.ruleset import FileRuleSet, Placed, Root
from rules.language.spec import Rule, Spec, Stat

WOUND_LEVELS = "wound-levels"
COMMON = {
    "states": {
        "unhurt": {"description": "No wounds."},
        "dead": {"description": "Dead. Healing does nothing; the GM can revive it."},
    }
}
OLDER_SECTIONS = (*sections.SECTIONS, "injuries")
_KEYS = [*Spec.__struct_fields__, *OLDER_SECTIONS, "values"]
_HEADINGS = ("id", "name", "about", "format", "extends", "uses", "add_on", "examples")
# What an add-on shares with the game under it, and what it may not name again.
_SHARED, _OWN = (
    ("stats", "options", "conditions"),
    ("rolls", "actions", "counters", "tracks", "formulas", "lookups"),
)
_READ = ("counters", "tracks", "formulas", "conditions", "stats")
"""The groups whose names a formula reads."""


def spelt(document: Document) -> Document:
    """A file with its top-level keys in their one spelling."""
    merge({}, document)
    return {match(name, _KEYS) or name: value for name, value in document.items()}


class _Stack:
    """The files so far."""

    def __init__(self, root: Root) -> None:
        self.root, self.document, self.rules = root, COMMON, list[Placed]()
        self.options: Document = {}
        self.chosen: Document = {}
        self._given_by: dict[tuple[str, str], str] = {}

    def lay(self, document: Document, source: Source | None) -> None:
        own = dict(document)
        if own.get("add_on") and source:
            self._keep_apart(own, source)
        self._lay_rules(own.pop("rules", []), source)
        options, body_options = (
            own.pop("options", {}),
            self.root.body.shapes[1].__struct_fields__ if self.root.body else (),
        )
        for name, value in convert(options, dict[str, Any], "options").items():
            declares = isinstance(value, dict) and not match(name, body_options)
            self.options = merge(self.options, {name: value} if declares else {}, "options")
            self.chosen = merge(self.chosen, {} if declares else {name: value}, "options")
        below = {key: value for key, value in self.document.items() if key not in _HEADINGS[3:]}
        self.document = merge(below, own)
        if isinstance(old := below.get("states"), dict) and isinstance(new := self.document["states"], dict):
            self.document["states"] = _milder_first(old, new)

    def _keep_apart(self, own: Document, source: Source) -> None:
        for group in (*_SHARED, *_OWN):
            if not isinstance(parts := own.get(group), dict):
                continue
            below = self.options if group == "options" else self.document.get(group)
            kept = {}
            for name, part in parts.items():
                other = self._given_by.get((group, loose(name)))
                known = match(name, below) if isinstance(below, dict) else None
                if (
                    known
                    and isinstance(below, dict)
                    and below[known] != part
                    and (group in _OWN or (other and group == "conditions"))
                ):
                    both = f"“{source.id}” and “{other or self.root.id}”"
                    raise BadRuleFile("uses", f"{both} cannot be used together: both have {group}.{name}.")
                if not known and group in _READ:
                    self._refuse_hiding(group, name, source)
                if not known or not isinstance(part, dict):
                    kept[name] = part
                    self._given_by[group, loose(name)] = source.id
            own[group] = kept

    def _refuse_hiding(self, group: str, name: str, source: Source) -> None:
        """One of the two would hide the other from the formulas that were written for it."""
        for rival in _READ:
            if isinstance(below := self.document.get(rival), dict) and (known := match(name, below)):
                other = self._given_by.get((rival, loose(name)), self.root.id)
                clash = f"one has {group}.{name}, and the other {rival}.{known}"
                raise BadRuleFile("uses", f"“{source.id}” and “{other}” cannot be used together: {clash}.")

    def _lay_rules(self, typed: Any, source: Source | None) -> None:
        try:
            rules: list[Rule] = convert(typed, list[Rule], "rules")
            for index, rule in enumerate(rules):
                self._lay_rule(Placed(rule, numbered("rules", index, rule.name), source))
        except BadRuleFile as error:
            for mistake in error.mistakes if source else ():
                locate(mistake, [source] if source else [], source)
            raise

    def _lay_rule(self, new: Placed) -> None:
        named = {loose(one.rule.name): at for at, one in enumerate(self.rules) if one.rule.name}
        at = named.get(loose(new.rule.name or ""))
        if new.rule.remove and at is None:
            known = [one.rule.name for one in self.rules if one.rule.name]
            pick(new.rule.name or "", known, f"{new.where}.name", "rule to remove called")
        if at is None:
            self.rules.append(new)
            return
        old = self.rules[at].source
        if new.source and old is new.source:
            raise BadRuleFile(new.where, "two rules have this name.")
        if new.source and old and old.document.get("add_on") and new.source.document.get("add_on"):
            both = f"“{new.source.id}” and “{old.id}”"
            raise BadRuleFile("uses", f"{both} cannot be used together: both have a rule “{new.rule.name}”.")
        self.rules[at : at + 1] = [] if new.rule.remove else [new]


def _milder_first(old: Document, states: Document) -> Document:
    """An added state that `means` nothing goes before the parent's that do, so that it cannot hide dying."""
    grave = [key for key, one in states.items() if isinstance(one, dict) and section(one, "means")]
    order = list(old)
    at = next((index for index, key in enumerate(order) if key in grave), None)
    if at is None:
        return states
    order[at:at] = [key for key in states if key not in old and key not in grave]
    return dict.fromkeys(order) | states


def assemble(root: Root, sources: Sequence[Source]) -> FileRuleSet:
    """The rule set that these files make. The first is the root's own, and the last gives it its id."""
    stack = _stacked(root, [(source.document, source) for source in sources])
    older: list[Chart] = []
    if root.id == WOUND_LEVELS and (game := _older_game(stack.document, sources, older)):
        stack = _stacked(root, [(game, None), *((source.document, source) for source in sources[1:])])
    document = {key: value for key, value in stack.document.items() if key not in OLDER_SECTIONS}
    spec = _spec(root, document)
    if tables := stack.document.get("injuries"):
        states = [*(key for key, one in spec.states.items() if key != "dead" and one.means != "dead"), "dead"]
        tables, cost = convert(tables, injuries.Tables, "injuries"), _cost(document)
        layer = injuries.translate(tables, states, root.body.bar if root.body else bool(spec.bar), cost)
        older += injuries.charts(tables, states, cost)
        stack.lay({"rules": layer.pop("rules")}, None)
        spec = _spec(root, merge(document, layer) | {"penalties": merge(layer["penalties"], spec.penalties)})
    names = [placed.rule.name or "" for placed in stack.rules]
    if root.body is None and spec.hits.location_dice is not None and not match(plain_names.LOCATION, names):
        stack.rules.insert(0, Placed(plain_names.LOCATION_RULE, "hits.location_dice", None))
    options = plain_names.renamed(
        convert(stack.options, dict[str, Stat], "options"), "options", plain_names.formula_name
    )
    spec.options = stack.chosen
    return FileRuleSet(root, spec, options, stack.rules, sources, older)


def _stacked(root: Root, layers: Iterable[tuple[Document, Source | None]]) -> _Stack:
    stack = _Stack(root)
    for document, source in layers:
        stack.lay(document, source)
    return stack


def _spec(root: Root, document: Document) -> Spec:
    spec: Spec = convert(document, Spec)
    plain_names.tidy(spec, root.body is None)
    return spec


def _cost(document: Document) -> levels.Cost:
    labels = convert(document.get("labels") or {}, dict[str, dict[str, str]], "labels")
    units = plain_names.renamed(
        convert(document.get("penalties") or {}, dict[str, Unit], "penalties"), "penalties"
    )
    return partial(penalty_text, labels=labels, units=units)


def _older_game(document: Document, sources: Sequence[Source], printed: list[Chart]) -> Document | None:
    """`wound-levels` as format 1's sections have changed it, if they have. Their charts join `printed`."""
    typed: Document = sections.DEFAULTS
    for source in sources:
        typed = merge(
            typed, {key: value for key, value in source.document.items() if key in sections.SECTIONS}
        )
    if typed == sections.DEFAULTS:
        return None
    game = convert(typed, sections.Game)
    stats = plain_names.renamed(
        convert(document.get("stats") or {}, dict[str, Stat], "stats"), "stats", plain_names.formula_name
    )
    looks = [convert(document.get(group) or {}, dict[str, Any], group) for group in ("conditions", "effects")]
    effects = [*levels.LOOKS, *(read_key(name, "effects") for group in looks for name in group)]
    Checker(game, stats, effects).check()
    labels = {name: stat.label or words(name) for name, stat in stats.items()}
    printed += charts.charts(game, labels)
    return levels.translate(game, sources[0].document, labels, _cost(document))
