"""How a state and some conditions show together. No formula is worked out here, so the result can be kept."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import compress
from typing import TYPE_CHECKING

from msgspec import Struct, json, structs

from rules.engine.forms import LARGEST, Choice
from rules.engine.record import Held
from rules.engine.view import Effect
from rules.formulas.formula import Run
from rules.language.playing import conditions
from rules.language.script import ADD_INJURY, CONDITION, END_CONDITION, INJURY, Mark, Script

if TYPE_CHECKING:
    from rules.language.ruleset import FileRuleSet

MOST_KEPT = 128

_read_held = json.Decoder(list[Held]).decode


class Appearance(Struct, frozen=True):
    """The parts of a View that most hits leave as they were."""

    effects: tuple[Effect, ...]
    penalties: tuple[tuple[str, Run, int], ...]
    """Each with its formula, and how many times it counts."""
    halved: tuple[str, ...]
    disadvantage: tuple[str, ...]
    own_actions: tuple[str, ...]
    condition_actions: tuple[str, ...]
    choices: tuple[tuple[str, str, tuple[Choice, ...]], ...]
    """Each action, its argument, and what that can be."""
    counts_turns: bool
    runs_out: bool
    """Whether the clock will end any of the conditions."""


Appearances = Callable[[str, bytes, bytes], Appearance]
"""Given a state, a 0 or 1 for each test of `Script.shown_if`, and the held conditions as JSON."""


def appearances(ruleset: "FileRuleSet") -> Appearances:
    """For one rule set. Those last asked for are kept."""
    return lru_cache(MOST_KEPT)(partial(_appearance, ruleset))


def _appearance(ruleset: "FileRuleSet", key: str, holding: bytes, encoded: bytes) -> Appearance:
    script, held = ruleset.script, _read_held(encoded)
    state = script.states.get(key)
    had = _had(script, state, list(compress(script.derived, holding)), held)
    marks = [mark for mark in (state, *map(script.conditions.get, had)) if mark]
    effects = [
        _effect(script.conditions.get(name), of_it) for name, of_it in had.items() if not state or name != key
    ]
    tested = [name for name, action in script.actions.items() if action.test]
    allowed = set(compress(tested, holding[len(script.derived) :]))
    open_to = {action: conditions.open_to(ruleset, held, action) for action in ruleset.condition_actions}
    return Appearance(
        (state.effect, *effects) if state else tuple(effects),
        tuple(_penalties(script, state, had)),
        tuple(dict.fromkeys(name for mark in marks for name in mark.halves)),
        tuple(dict.fromkeys(name for mark in marks for name in mark.disadvantage)),
        tuple(name for name, action in script.actions.items() if not action.test or name in allowed),
        tuple(action for action, choices in open_to.items() if choices),
        tuple(
            (action, CONDITION if action == END_CONDITION else INJURY, tuple(choices))
            for action, choices in open_to.items()
            if choices and action != ADD_INJURY
        ),
        any(one.turns is not None for one in held),
        any(one.at is not None for one in held),
    )


def _had(
    script: Script, state: Mark | None, derived: list[Mark], gained: list[Held]
) -> dict[str, list[Held]]:
    """In the order in which they show: the state's, those with a test, and then as they were gained."""
    had: dict[str, list[Held]] = {key: [] for key in (state.gives if state else ())}
    had |= {rule.key: [] for rule in derived}
    for held in sorted(gained, key=lambda one: one.scar is not None):
        if held.scar or held.key in script.conditions:
            had.setdefault(held.key, []).append(held)
    return had


def _count(rule: Mark | None, held: list[Held]) -> int:
    if rule and not rule.most:
        return 1
    return min(sum(one.stacks for one in held) or 1, (rule and rule.most) or LARGEST)


def _penalties(
    script: Script, state: Mark | None, had: dict[str, list[Held]]
) -> Iterator[tuple[str, Run, int]]:
    for name, run in (state.penalties if state else ()) + script.penalties:
        yield name, run, 1
    for key, held in had.items():
        if rule := script.conditions.get(key):
            yield from ((name, run, _count(rule, held)) for name, run in rule.penalties)
        elif scar := held[0].scar:
            times = max(one.stacks for one in held)
            yield from ((name, _always(figure), times) for name, figure in scar.penalties.items())


def _always(figure: int) -> Run:
    return lambda _: figure


def _effect(rule: Mark | None, held: list[Held]) -> Effect:
    scar = held[0].scar if held else None
    effect = rule.effect if rule else scar and scar.effect
    assert effect
    if rule.most if rule else held[0].stacks > 1:
        effect = structs.replace(effect, stacks=_count(rule, held))
    if not (names := dict.fromkeys(one.name for one in held if one.name)):
        return effect
    texts = dict.fromkeys(text for text in (*(one.description for one in held), effect.description) if text)
    return structs.replace(effect, label=f"{effect.label}: {', '.join(names)}", description=" ".join(texts))
