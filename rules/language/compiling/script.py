"""Compile all of a rule set's files."""

from math import floor
from typing import TYPE_CHECKING

from rules.engine.errors import BadRuleFile
from rules.engine.forms import LARGEST
from rules.engine.record import Scar
from rules.files.lines import locate
from rules.formulas.formula import Run, Type
from rules.language.compiling import facts, lints, rolls, rules
from rules.language.compiling.context import Context, Typed
from rules.language.playing.clock import timers_of
from rules.language.playing.conditions import MOST_STACKS, stacks
from rules.language.playing.pools import HP
from rules.language.script import Action, Count, Mark, Script
from rules.language.spec import Bar, Condition
from rules.language.spec import Mark as MarkSpec

if TYPE_CHECKING:
    from rules.language.ruleset import FileRuleSet


def compile_script(ruleset: "FileRuleSet") -> Script:
    """Its Script, or `BadRuleFile` with every mistake and its line."""
    script, spec = Script(), ruleset.spec
    context = Context(ruleset, script)
    try:
        _names(context)
        _pools(context)
        _states(context)
        for key, condition in spec.conditions.items():
            _condition(context, key, condition)
        for placed in ruleset.rules:
            rules.add(context, placed)
        asked = [field for key in spec.actions for field in ruleset.args[key]]
        with context.names.asking([field for field in asked if not context.names.hyphenated(field.id)]):
            for id, roll in spec.rolls.items():
                rolls.add(context, id, roll)
        _actions(context)
        lints.look_over(context)
        context.mistakes.check()
    except BadRuleFile as error:
        for mistake in error.mistakes:
            locate(mistake, ruleset.sources)
        raise
    rolls.pass_on_facts(context)
    script.befores = {
        fact: context.guard(part, context.site("formulas")) for fact, part in context.names.befores.items()
    }
    script.clocks = timers_of(script.timers, ruleset.locations)
    script.standing_rolls = [rule for rule in script.rolls.values() if rule.whenever]
    script.tested = [(key, state.test) for key, state in script.states.items() if state.test]
    script.shown_if = [mark.test for mark in script.derived if mark.test]
    script.shown_if += [action.test.run for action in script.actions.values() if action.test]
    script.watches = _watches(script)
    return script


def _watches(script: Script) -> list[Run]:
    def has(key: str) -> Run:
        return lambda s: bool(stacks(s, key))

    state: list[Run] = [lambda s: s.state()] if script.watches_state else []
    return [*(one.figure.run for one in script.thresholds), *state, *map(has, script.watched)]


def _names(context: Context) -> None:
    """Those that nothing reads are checked too."""
    for name, typed in context.spec.formulas.items():
        with context.at(f"formulas.{name}"):
            context.names.compile(typed)
    for name in context.spec.lookups:
        with context.at(f"lookups.{name}"):
            context.names.lookup(name)


def _of_the_sheet(context: Context, typed: Typed | None, where: str) -> Run | None:
    with context.names.of_the_sheet():
        part = context.formula(typed, where, Type.NUMBER, facts.SHEET)
    context.script.sheet_cost += part.cost if part else 0
    return part.run if part else None


def _pools(context: Context) -> None:
    spec, script = context.spec, context.script
    maxima = {
        name: _of_the_sheet(context, track.max, f"tracks.{name}.max") for name, track in spec.tracks.items()
    }
    if isinstance(bar := spec.bar, Bar):
        maxima[HP] = _of_the_sheet(context, "max_hp" if bar.max is None else bar.max, "bar.max")
        script.lowest = _of_the_sheet(
            context, -LARGEST if bar.below_zero and bar.lowest is None else bar.lowest, "bar.lowest"
        )
        script.penalties += context.penalties(bar.penalties, "bar")
    points = {
        key: _of_the_sheet(context, one.points, f"locations.{key}.points")
        for key, one in spec.locations.items()
    }
    script.maxima = {name: run for name, run in maxima.items() if run}
    script.points = {key: run for key, run in points.items() if run}
    for name, track in spec.tracks.items():
        script.penalties += context.penalties(track.penalties, f"tracks.{name}")
    for name, counter in spec.counters.items():
        where = f"counters.{name}"
        script.penalties += context.penalties(counter.penalties, where)
        script.counters[name] = Count(
            counter.start,
            context.run(counter.min, f"{where}.min", Type.NUMBER) or (lambda _: 0),
            context.run(counter.max, f"{where}.max", Type.NUMBER),
            context.run(counter.while_, f"{where}.while", Type.TEST),
        )


def _mark(context: Context, group: str, key: str, spec: MarkSpec) -> Mark:
    where = f"{group}.{key}"
    test = context.run(spec.if_, f"{where}.if", Type.TEST)
    penalties = context.penalties(spec.penalties, where)
    hindrances = tuple(spec.halves), tuple(spec.disadvantage)
    return Mark(key, context.ruleset.effects[key], test, penalties, *hindrances)


def _states(context: Context) -> None:
    script = context.script
    with context.at("states"):
        context.names.compile("state")
    for key, spec in reversed(context.spec.states.items()) if context.ruleset.is_file else ():
        if key == "dead" or spec.means == "dead":
            if test := context.safe(spec.if_, f"states.{key}.if", Type.TEST):
                script.deaths.insert(
                    0, ("It dies." if key == "dead" else f"{spec.label or key}. It dies.", test)
                )
        elif key != "unhurt":
            state = script.states[key] = _mark(context, "states", key, spec)
            state.stays, state.gives = (
                context.run(spec.while_, f"states.{key}.while", Type.TEST),
                tuple(spec.effects),
            )


def _condition(context: Context, key: str, spec: Condition) -> None:
    with context.at(f"conditions.{key}.if"):
        context.names.condition(key)
    mark = context.script.conditions[key] = _mark(context, "conditions", key, spec)
    mark.most = MOST_STACKS if spec.stacks is True else spec.stacks or None
    context.script.derived += [mark] if mark.test else []
    if spec.lasts or spec.scar:
        steps = context.steps([f'gain "{key}"'], f"conditions.{key}.lasts", facts.ROLL)
        mark.gain = context.block(steps) if spec.scar else None
    if spec.scar:
        figures = {}
        for name, typed in spec.penalties.items():
            # One that depends on the creature cannot be kept without these rules.
            with context.at(where := f"conditions.{key}.penalties.{name}"):
                if not (part := context.names.at(where, typed, Type.NUMBER)).reads:
                    figures[name] = floor(part.run(None))
        mark.scar = Scar(mark.effect, {name: figure for name, figure in figures.items() if figure})


def _actions(context: Context) -> None:
    for key, spec in context.spec.actions.items():
        where = f"actions.{key}"
        test = context.safe(spec.if_, f"{where}.if", Type.TEST)
        with context.names.asking(context.ruleset.args[key]):
            steps = context.steps(spec.do, f"{where}.do", facts.EVENT | {"ask"})
        context.script.actions[key] = Action(test, context.block(steps))
