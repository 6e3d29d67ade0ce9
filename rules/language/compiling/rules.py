"""A file's [[rules]], sorted by when they run."""

from typing import Any

from msgspec import structs

from rules.engine.naming.measures import words
from rules.formulas.compiler import Compiler, expect
from rules.formulas.formula import Formula, Mistyped, Type, constant
from rules.formulas.parser import parse, plain, spelling
from rules.language import script as when
from rules.language.compiling import facts
from rules.language.compiling.context import Context, fingerprint
from rules.language.compiling.facts import Scope
from rules.language.ruleset import Placed
from rules.language.script import Rule, Threshold, Timer

# By the grammar's name for it: the event, and what its rules know.
_EVENTS = {
    "hit": (when.HIT, facts.HIT),
    "before_hit": (when.BEFORE_HIT, facts.HIT - {"past_zero"}),
    "healing": (when.HEALING, facts.HEALING),
    "before_healing": (when.BEFORE_HEALING, facts.HEALING | {facts.UNHEALED}),
    "rest": (when.REST, facts.EVENT | {"rest"}),
    "fight": (when.FIGHT, facts.EVENT),
    "any_event": (when.ANY_EVENT, facts.HIT),
    "changing_rules": (when.CHANGING_RULES, facts.ARRIVAL),
}
MOST_TIMERS = 250
_TIMERS, _THRESHOLDS = ("every", "after"), ("dropping", "crossing")


def add(context: Context, placed: Placed) -> None:
    """Compile one rule, once for each time at which it runs."""
    context.source = placed.source
    with context.at(placed.where):
        if not (placed.rule.when and placed.rule.do):
            raise Mistyped('a rule needs when and do, as in when = "hit" and do = "gain stunned".')
    for typed in placed.rule.when:
        with context.at(f"{placed.where}.when"):
            _add(context, placed, plain(typed))
    context.source = None


def _add(context: Context, placed: Placed, text: str) -> None:
    tree, script, spec = parse(text, "when"), context.script, placed.rule
    if spec.since and tree.data not in _TIMERS:
        raise Mistyped("since is for a rule that runs every so long, or after so long.")
    if (spec.while_ is not None and spec.after is None) or (spec.after is not None and tree.data in _TIMERS):
        raise Mistyped("after puts off a rule that an event sets off, and while says how long it stays due.")
    if tree.data in _TIMERS:
        script.timers.append(_timer(context, placed, text, tree))
        if sum(len(context.spec.locations) if one.rule.each else 1 for one in script.timers) > MOST_TIMERS:
            script.timers.pop()
            raise Mistyped(f"a rule set can have {MOST_TIMERS} timers, counting one for each location.")
    elif tree.data in _THRESHOLDS:
        script.thresholds.append(_threshold(context, placed, text, tree))
    else:
        event, scope = _event(context, tree)
        if spec.each and event in (when.BEFORE_HIT, when.BEFORE_HEALING):
            raise Mistyped(f"a rule for “{event}” runs once, and knows its location. Take each away.")
        action = event.removeprefix("action ")
        asked = (
            context.ruleset.args[action] if tree.data == "action" and action in context.spec.actions else []
        )
        with context.names.asking(asked):
            rule = _rule(context, placed, text, scope, event == when.BEFORE_HIT)
        if event == when.BEFORE_HEALING and (rule.after or any(step.label for step in rule.block.steps)):
            raise Mistyped(
                "healing cannot wait for dice or the clock. Write this rule for “healing” instead."
            )
        script.rules.setdefault(event, []).append(rule)


def _event(context: Context, tree: Any) -> tuple[str, Scope]:
    names, script = context.names, context.script
    match tree.data, *tree.children:
        case ("turn", phase):
            return when.TURN[phase], facts.EVENT
        case ("action", name):
            return f"action {names.pick(spelling(name), context.ruleset.args, 'action')}", facts.EVENT | {
                "ask"
            }
        case ("change", "becoming" | "leaving" as change, name):
            if (state := names.pick(spelling(name), names.states, "state")) == "dead":
                raise Mistyped("no rule runs for the dead. Write the rule for the hit that would kill.")
            script.watches_state = True
            return f"{change} {state}", facts.HIT
        case ("change", change, name):
            key = names.pick(spelling(name), context.spec.conditions, "condition")
            script.watched += [] if key in script.watched else [key]
            return f"{change} {key}", facts.HIT
    return _EVENTS[tree.data]


def _rule(
    context: Context,
    placed: Placed,
    text: str,
    scope: Scope,
    before_hit: bool = False,
    tests: Scope | None = None,
) -> Rule:
    spec, where = placed.rule, placed.where
    here = {"location"} if spec.each else set()
    if spec.each and not context.spec.locations:
        raise Mistyped("each is for a game with [locations].")
    test = context.safe(spec.if_, f"{where}.if", Type.TEST, (tests or scope) | here)
    block = context.block(
        context.steps(spec.do, f"{where}.do", scope | here, before_hit and spec.after is None)
    )
    stays = context.safe(spec.while_, f"{where}.while", Type.TEST, scope | here)
    key = (spec.name or fingerprint(text, spec.if_, spec.do)) + (f" {text}" if len(spec.when) > 1 else "")
    while key in context.script.by_key:
        key += "'"
    first = next((step for step in block.steps if step.roll), None)
    label = words(spec.name or (first and first.roll) or (block.steps[0].text if block.steps else ""))
    after = context.run(spec.after, f"{where}.after", Type.TIME, scope | here)
    rule = Rule(
        key,
        label,
        where,
        placed.source,
        context.site(where),
        block,
        test,
        bool(spec.each),
        spec.because,
        after,
    )
    if stays:
        rule.stays, rule.remembers = stays.run, facts.facts_in(stays.reads)
    context.script.by_key[key] = rule
    return rule


def _timer(context: Context, placed: Placed, text: str, tree: Any) -> Timer:
    compiler, (length,) = Compiler(context.names, text), tree.children
    one = constant(Type.NUMBER, 1, "1")
    period = compiler.in_units(one, length) if isinstance(length, str) else compiler(length)
    if period.type is Type.TURNS:
        raise Mistyped("the clock knows no turns. Use “start of turn”, or give seconds.")
    if period.type is Type.DICE:
        raise Mistyped(
            "a timer cannot be dice. Gain a condition for so long, and write a rule for losing it."
        )
    facts.check(expect(period, Type.TIME), facts.AT_A_LOCATION if placed.rule.each else facts.ALWAYS)
    if not period.reads and period.run(None) < 1:
        raise Mistyped("the time must be a second or more.")
    rule = _rule(context, placed, text, facts.EVENT, tests=facts.ALWAYS)
    return Timer(rule, context.guard(period, rule.site), tree.data == "every", tuple(placed.rule.since))


def _threshold(context: Context, placed: Placed, text: str, tree: Any) -> Threshold:
    compiler = Compiler(context.names, text)
    name, way, *trees = ("hp", "falls", *tree.children) if tree.data == "dropping" else tree.children
    parts: list[Formula] = [
        expect(context.names.name(name), Type.NUMBER),
        *(compiler(one, Type.NUMBER) for one in trees),
    ]
    figure, *levels = (facts.check(part, facts.ALWAYS) for part in parts)
    rule = _rule(context, placed, text, facts.HIT | {"threshold"})
    watched = structs.replace(figure, run=context.guard(figure, rule.site))
    return Threshold(rule, watched, tuple(context.guard(one, rule.site) for one in levels), way == "falls")
