"""Mistakes that no one line shows."""

from collections.abc import Iterator

from rules.engine.naming.names import loose, match, nearest, section
from rules.formulas.formula import Mistyped, Type
from rules.formulas.parser import plain
from rules.language import description
from rules.language.compiling.context import Context
from rules.language.compiling.facts import FACTS
from rules.language.penalty_names import KNOWN_PENALTIES
from rules.language.script import BEFORE_HEALING, BEFORE_HIT, HEALING, HIT, Rule

_RESERVED = (*FACTS, "hp", "max_hp", "npc", "state", "severity", "out", "in_danger", "locations")
_BEFORE = {HIT: [BEFORE_HIT], HEALING: [BEFORE_HEALING]}


def look_over(context: Context) -> None:
    """Note each that there is."""
    for where, wrong in (*_taken_names(context), *_unknown_penalties(context), *_uncalled_rolls(context)):
        with context.at(where):
            raise Mistyped(wrong)
    _loops(context)


def _taken_names(context: Context) -> Iterator[tuple[str, str]]:
    spec, seen = context.spec, list(_RESERVED)
    for group, names in (("counters", spec.counters), ("tracks", spec.tracks), ("formulas", spec.formulas)):
        for name in names:
            if match(name, seen) or (group == "formulas" and match(name, spec.stats)):
                yield (
                    f"{group}.{name}",
                    f"“{name}” already means something in a formula. Choose another name.",
                )
            seen.append(name)


def _unknown_penalties(context: Context) -> Iterator[tuple[str, str]]:
    known = [*KNOWN_PENALTIES, *context.spec.penalties]
    for name, where in description.penalty_names(context.spec).items():
        if name not in known:
            advice = f'For one of your own, add {name} = "points" under [penalties].'
            yield where, f"no game system's mapping knows a penalty “{name}”. {nearest(name, known)} {advice}"


def _uncalled_rolls(context: Context) -> Iterator[tuple[str, str]]:
    """Only the file's own: it may have removed the rule that called for one of its parent's."""
    own, rolls = section(context.ruleset.sources[-1].document, "rolls"), context.spec.rolls
    steps = [step for block in context.script.blocks.values() for step in block.steps]
    called = {step.roll for step in steps} | {roll.like for roll in rolls.values()}
    # A step with a mistake may be meant to call for any roll that it names.
    unread = loose(" ".join({*map(plain, context.ruleset.steps())} - {step.text for step in steps}))
    for id, roll in rolls.items() if isinstance(own, dict) else ():
        if not (id in called or roll.whenever is not None or loose(id) in unread) and match(id, own):
            yield (
                f"rolls.{id}",
                f"nothing calls for this roll. Add a step such as “roll {id}” to a rule or an action.",
            )


def _certain(rule: Rule) -> Iterator[str]:
    """The events that a rule sets off whatever the creature is like."""
    for step in () if rule.test or rule.after else rule.block.steps:
        if step.test or (step.amount and (step.amount.reads or step.amount.type is Type.DICE)):
            if step.label:
                return
        elif step.sets_off:
            yield from (step.sets_off, *_BEFORE.get(step.sets_off, ()))


def _loops(context: Context) -> None:
    leads = {
        event: {to: rule for rule in rules for to in _certain(rule)}
        for event, rules in context.script.rules.items()
    }
    for start in leads:
        paths, seen = [[start]], {start}
        for path in paths:
            for to, rule in leads.get(path[-1], {}).items():
                if to == start and _endless(path):
                    context.source = rule.source
                    with context.at(rule.where):
                        circle = " sets off ".join(f"“{event}”" for event in (*path, start))
                        raise Mistyped(
                            f"these rules set each other off for ever: {circle}. Give one of them an if."
                        )
                    context.source = None
                    return
                if to not in seen:
                    seen.add(to)
                    paths.append([*path, to])


def _endless(events: list[str]) -> bool:
    """Gaining what it has, or becoming what it is, sets nothing off."""
    changes = [
        event.split() for event in events if " " in event and event not in (BEFORE_HIT, BEFORE_HEALING)
    ]
    held = {name for verb, name in changes if verb == "gaining"} ^ {
        name for verb, name in changes if verb == "losing"
    }
    return not held and sum(verb == "becoming" for verb, _ in changes) != 1
