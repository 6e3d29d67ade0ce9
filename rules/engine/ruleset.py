"""A rule set: a Body's logic, joined to one rule file's tables and words."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec
from msgspec import Struct, structs

from rules.engine import forms
from rules.engine.body import AnyBody, Chart
from rules.engine.errors import BadStats, Mistake
from rules.engine.forms import Choice, Field
from rules.engine.naming import icons
from rules.engine.naming.measures import words
from rules.engine.naming.names import loose, match, nearest
from rules.engine.record import FORMAT, Record
from rules.engine.rulefile import Look, Meaning, RuleFile
from rules.engine.runner import Runner
from rules.engine.view import Effect

LABELS = {
    "hp": "Hit points",
    "max_hp": "Maximum hit points",
    "critical": "Critical hit",
    "injury": "Lasting injury",
}
MEANINGS: dict[str, Meaning] = {"down": "out", "stable": "out", "dying": "danger", "dead": "dead"}
"""What these states mean in a Python rule set whose file does not say."""


def _effect(key: str, look: Look, fallback: Look) -> Effect:
    label, icon = look.label or fallback.label or words(key), icons.path(look.icon or fallback.icon, key)
    return Effect(key, label, icon, look.description or fallback.description, look.status or fallback.status)


class RuleSet:
    """One game's rules, ready to play. Get one from a `Library`, and give it to a `Creature`."""

    def __init__(self, body: type[AnyBody], file: RuleFile, tables: Any) -> None:
        self.id = self.basis = file.id
        """`basis` is the rule set at the bottom of this one. Those that share it can swap creatures."""
        self.edition: str | None = None
        """Changes with any house rule file behind it."""
        self.name = file.name
        self.body = body
        self.file = file
        self._labels = {
            (loose(group), loose(key)): label
            for group, labels in file.labels.items()
            for key, label in labels.items()
        }
        self._stats, self._options, _, self.wounds = body.shapes
        self.tables = tables
        self._choices = {"power": ("common", "greater"), **body.choices(self.tables)}

        self.states = [*(key for key in file.states if key != "dead"), "dead"]
        extra = body.extra_effects(self.tables)
        looks = extra | file.effects | file.states
        self.effects = {key: _effect(key, look, extra.get(key, look)) for key, look in looks.items()}
        self.scars: frozenset[str] = frozenset()
        """The keys of the effects that are lasting injuries."""
        self.advice: list[Mistake] = []
        """Likely slips that do not stop it from being played."""
        self.chosen: list[str] = []
        """The options that a house rule file sets."""

        self.stats = self._fields("stats", self._stats) + body.extra_stats(self.tables)
        self.options = self._fields("options", self._options)
        self.args = {
            name: self._fields("args", action.args, f"{name}.") if action.args else []
            for name, action in body.actions.items()
        }
        self.damage = [self._event_field("damage", name) for name in body.damage_fields]
        self.heal = [self._event_field("heal", name) for name in body.heal_fields]
        self.extend_forms()
        defaults = self.read_defaults(file.options)
        self.options = [
            structs.replace(one, default=defaults.get(one.id, one.default)) for one in self.options
        ]
        self.location = next((field for field in self.damage if field.id == "location"), None)

    def extend_forms(self) -> None:
        """For a subclass: add to the stats, options, actions and fields that the Body has."""

    def read_defaults(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """The options that its file sets, in their plain form."""
        return self.read_options(typed)

    def runner(self, body: AnyBody, record: Record) -> Runner:
        """What plays one creature by these rules."""
        return Runner(self, body, record)

    def upgrade(self, record: Record) -> None:
        """Bring a record that an earlier release stored to the present format."""
        if record.format < FORMAT:
            record.format, record.basis = FORMAT, self.basis

    def means(self, state: str) -> Meaning | None:
        """Whether a state is `out` of the fight, in `danger`, `dead`, or none of those."""
        look = self.file.states.get(state)
        return "dead" if state == "dead" else look.means if look else None

    def label(self, group: str, key: str) -> str:
        """The GM's word for an id: the file's own if it has one."""
        return self._labels.get((loose(group), loose(key))) or LABELS.get(key) or words(key)

    def names(self) -> dict[str, list[str]]:
        """By group, the ids that a file can label."""
        forms_ = {"stats": self.stats, "options": self.options, "damage": self.damage, "heal": self.heal}
        return {group: [field.id for field in fields] for group, fields in forms_.items()} | {
            "actions": list(self.args),
            "args": [field.id for fields in self.args.values() for field in fields],
            "choices": list(chain(*self._choices.values(), *chain(*self.value_rows().values()))),
            "values": list(self.file.values),
            "penalties": list(self.file.penalties),
            "rolls": self.file.rolls,
        }

    def labelled(self, keys: Sequence[str]) -> list[Choice]:
        """These ids as choices for a form."""
        return [Choice(key, self.label("choices", key)) for key in keys]

    def read_stats(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Stats as typed, in their plain form. Raises `BadStats`, naming the one at fault."""
        try:
            return forms.read(self.stats, typed)
        except forms.Misread as error:
            raise BadStats(str(error)) from None

    def read_some_stats(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Stats that a person has named, under their ids. One that is unknown raises `BadStats`."""
        known = [field.id for field in self.stats]
        for name in typed:
            if not match(name, known):
                raise BadStats(f"{self.name} has no stat “{name[:60]}”. {nearest(name, known)}")
        return {match(name, known) or name: figure for name, figure in typed.items()}

    def read_options(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Options as typed, in their plain form. Unlike a stat, an unknown one raises `BadStats`."""
        known = [field.id for field in self.options]
        for name in typed:
            if forms.key(name) not in map(forms.key, known):
                others = f"Its options are {', '.join(known)}." if known else "It has none."
                raise BadStats(f"{self.name} has no option “{name[:60]}”. {others}")
        try:
            return forms.read(self.options, typed)
        except forms.Misread as error:
            raise BadStats(str(error)) from None

    def build_stats(self, figures: Mapping[str, Any]) -> Any:
        """The Body's own struct for what `read_stats` returned, with defaults filled in."""
        return forms.build(self._stats, self.stats, figures)

    def build_options(self, figures: Mapping[str, Any]) -> Any:
        """The Body's own struct for what `read_options` returned, with defaults filled in."""
        return forms.build(self._options, self.options, figures)

    def charts(self) -> list[Chart]:
        """Its tables, as a GM would print them."""
        return self.body.charts(self.tables)

    def value_rows(self) -> Mapping[str, Sequence[Sequence[str]]]:
        """For each value that is drawn as a body or as boxes, its keys, row by row."""
        return self.body.value_rows(self.tables)

    def describe(self) -> dict[str, Any]:
        """All that a client needs to draw this rule set's forms and windows."""
        file, names = self.file, self.names()

        def named(group: str, key: str) -> dict[str, Any]:
            return {"id": key, "label": self.label(group, key)}

        description: dict[str, Any] = msgspec.to_builtins({
            "id": self.id,
            "name": self.name,
            "about": file.about,
            "bar": self.body.bar,
            "stats": self.stats,
            "options": self.options,
            "damage": self.damage,
            "heal": self.heal,
            "actions": [named("actions", key) | {"args": args} for key, args in self.args.items()],
            "states": list(map(self._describe_state, self.states)),
            "values": [named("values", key) | self._drawing(key) for key in file.values],
            "penalties": [named("penalties", key) | {"unit": file.unit(key)} for key in names["penalties"]],
            "rolls": [named("rolls", key) for key in names["rolls"]],
            "sample": file.sample,
            "chosen": self.chosen,
            "advice": list(map(str, self.advice)),
        })  # fmt: skip
        return description

    def _describe_state(self, key: str) -> dict[str, Any]:
        return {**msgspec.to_builtins(self.effects[key]), "means": self.means(key)}

    def _drawing(self, value: str) -> dict[str, Any]:
        rows = self.value_rows().get(value, ())
        return structs.asdict(self.file.values[value]) | {"rows": [self.labelled(row) for row in rows]}

    def _choices_for(self, key: str) -> list[Choice] | None:
        return self.labelled(self._choices[key]) if key in self._choices else None

    def _fields(self, group: str, shape: type[Struct], prefix: str = "") -> list[Field]:
        return forms.fields_of(
            shape, lambda key: self.label(group, key), lambda key: self._choices_for(prefix + key)
        )

    def _event_field(self, group: str, key: str) -> Field:
        """A choice defaults to its first."""
        label = self.label(group, key)
        if choices := self._choices_for(key):
            return Field(key, label, "choice", False, choices[0].id, "", choices)
        if key == "critical":
            return Field(key, label, "boolean", False, False, "")
        needed = self.body.bar or group == "damage"
        least = self.body.least_hit if group == "damage" else 0
        return Field(key, label, "integer", needed, None if needed else 0, "", None, least, forms.LARGEST)
