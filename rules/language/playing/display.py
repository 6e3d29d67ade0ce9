"""What a rule file adds to a View."""

from math import floor
from typing import TYPE_CHECKING, Any

from rules.engine.forms import LARGEST
from rules.engine.record import encode
from rules.engine.runner import Runner
from rules.engine.view import View
from rules.language.playing import clock, pools, rolls
from rules.language.playing.appearance import Appearance
from rules.language.script import TURN, Rule

if TYPE_CHECKING:
    from rules.language.playing.play import Play


def look(play: "Play", state: str) -> View:
    """The Body's View, with the file's conditions, penalties, values, actions and deadlines."""
    view = Runner.look(play) if play.body.dead else _living(play, state)
    if play.ruleset.has_values:
        view.values |= _values(play)
    return view


def _living(play: "Play", state: str) -> View:
    marks, holding = play.marks, [1 if test(play) else 0 for test in play.script.shown_if]
    shown = play.ruleset.appearance(state, bytes(holding), encode(marks.conditions))
    lasting = play.body.lasting = {}
    for name, run, times in shown.penalties:
        if (figure := floor(run(play)) * times) < 0:
            lasting[name] = max(lasting.get(name, 0) + figure, -LARGEST)
    view = _of_the_bar(play, state, shown) if play.ruleset.is_file else _of_the_body(play, shown)
    for action, argument, choices in shown.choices:
        view.choices[action] = {argument: [*choices]}
    if shown.runs_out or marks.timers or marks.delays:
        own = clock.deadline(play)
        if own and not (view.deadline and view.deadline.at <= own.at):
            view.deadline = own
    return view


def _of_the_bar(play: "Play", state: str, shown: Appearance) -> View:
    """A game that is only a file has a Body with nothing to show but hit points."""
    body = play.body
    hp, most = body.hit_points()
    return View(
        state,
        hp,
        most,
        [*shown.effects],
        body.lasting,
        {},
        [*shown.own_actions, *body.actions, *shown.condition_actions],
        {},
        play.stat_changes() if body.changed_stats else {},
        body.rolls[:],
        None,
        None,
        shown.counts_turns or _needs_turns(play),
        shown.halved,
        shown.disadvantage,
    )


def _of_the_body(play: "Play", shown: Appearance) -> View:
    view = Runner.look(play)
    for name, figure in play.body.lasting.items():
        view.penalties[name] = view.penalties.get(name, 0) + figure
    own = {effect.key for effect in view.effects}
    view.effects += [effect for effect in shown.effects if effect.key not in own]
    view.actions = [*shown.own_actions, *view.actions, *shown.condition_actions]
    view.needs_turns = view.needs_turns or shown.counts_turns or _needs_turns(play)
    view.halved, view.disadvantage = shown.halved, shown.disadvantage
    return view


def _needs_turns(play: "Play") -> bool:
    for roll in play.script.standing_rolls:
        if rolls.is_owed(play, roll):  # Its file has just changed.
            return True
    for phase in TURN.values():
        for rule in play.script.rules.get(phase, ()):
            if _would_act(play, rule):
                return True
    return False


def _would_act(play: "Play", rule: Rule) -> bool:
    for location in play.ruleset.locations if rule.each else (None,):
        play.facts = {"location": location}
        if (not rule.test or rule.test.run(play)) and any(
            _might(play, step.test) for step in rule.block.steps
        ):
            return True
    return False


def _might(play: "Play", test: Any) -> bool:
    play.work -= test.cost if test else 0
    try:
        return not test or play.work < 0 or bool(test.run(play))
    except ArithmeticError:
        return True


def _values(play: "Play") -> dict[str, Any]:
    hidden = play.ruleset.hidden
    values: dict[str, Any] = {
        name: pools.counter(play, name) for name in play.script.counters if name not in hidden
    }
    for name, most in play.maxima.items():
        if name != pools.HP:
            values |= {name: pools.shown(play, name), f"max_{name}": most}
    if play.points:
        values["locations"] = {name: pools.location_left(play, name) for name in play.points}
        values["location_points"] = play.points.copy()
    return values
