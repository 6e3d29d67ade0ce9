"""Conditions: gaining them, how many stacks a creature has, and each way in which they end."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from rules.engine.errors import BadEvent, NotAllowed
from rules.engine.forms import Choice
from rules.engine.naming.measures import span
from rules.engine.naming.names import loose
from rules.engine.record import Held
from rules.formulas.formula import Run
from rules.language.playing import blocks
from rules.language.script import (
    ADD_INJURY,
    CONDITION,
    END_CONDITION,
    FIGHT,
    INJURY,
    TREAT_INJURY,
    Fails,
    Script,
)

if TYPE_CHECKING:
    from rules.language.playing.play import Play
    from rules.language.ruleset import FileRuleSet

MOST_HELD, MOST_STACKS = 500, 1000

_kind = attrgetter("name", "location", "for_good", "phase", "test", "action", "rolling")


def stacks(play: "Play", key: str) -> int:
    """How many stacks it has of a condition: 0 or 1 for one that does not stack."""
    rule, held = play.script.conditions[key], 0
    play.work -= len(play.marks.conditions) // 4
    for one in play.marks.conditions:
        if one.key == key:
            held += one.stacks
    if held:
        return min(held, rule.most or 1)
    if rule.test and rule.test(play):
        return 1
    if key in play.ruleset.given_by_states:
        state = play.script.states.get(play.state())
        return int(state is not None and key in state.gives)
    return int(key in play.ruleset.body_effects and not play.body.dead and key in play.body.effects())


def holder_of(key: str) -> Run:
    """The test of whether a step has given it a condition."""

    def holds(play: "Play") -> bool:
        held = play.marks.conditions
        play.work -= len(held) // 4
        for one in held:  # noqa: SIM110 (a generator takes three times as long)
            if one.key == key:
                return True
        return False

    return holds


def label(ruleset: "FileRuleSet", held: Held) -> str:
    """What a condition is called, with what sets this one apart."""
    effect = ruleset.effects.get(held.key) or (held.scar and held.scar.effect)
    name = effect.label if effect else held.key
    return f"{name} ({held.name})" if held.name else name


def gain(play: "Play", new: Held) -> None:
    """Give it a condition. One that it has already, with the same kind of end, lasts until the later end."""
    rule, held = play.script.conditions[new.key], play.marks.conditions
    new.scar, new.length = rule.scar, _length(play, new)
    twin = None if new.rolling else _twin(held, new, bool(rule.most))
    if twin is None:
        if len(held) >= MOST_HELD:
            raise Fails(f"a creature can hold {MOST_HELD} conditions")
        held.append(new)
    elif rule.most:
        twin.stacks = min(twin.stacks + new.stacks, rule.most)
    elif new.at is None and new.turns is None and not new.scar:
        return
    else:
        _prolong(twin, new)
    count = f" {stacks(play, new.key)}" if rule.most else ""
    cost = play.ruleset.file.penalty_text(rule.scar.penalties) if rule.scar else ""
    verb, lasts = "Suffers" if rule.scar else "Gains", _lasts(play, new)
    play.body.say(f"{verb} {label(play.ruleset, new)}{count}{f' ({cost})' if cost else ''}{lasts}.")
    if rule.scar:
        play.scar = new.name or rule.effect.label


def _length(play: "Play", held: Held) -> int | None:
    """The injuries of format 1 have none, since they heal on time whatever rolls are waiting."""
    is_older = play.script.conditions[held.key].scar and play.ruleset.older_charts
    return None if held.at is None or is_older else held.at - play.now


def _prolong(twin: Held, new: Held) -> None:
    if new.at is not None and twin.at is not None and new.at > twin.at:
        twin.at, twin.length = new.at, new.length
    twin.turns = None if new.turns is None else max(new.turns, twin.turns or 0)


def _twin(held: list[Held], new: Held, stacking: bool) -> Held | None:
    """Each stack keeps its own end, so only those that end together are joined."""
    for one in held:
        if one.key != new.key or _kind(one) != _kind(new):
            continue
        if (one.at, one.turns) == (new.at, new.turns):
            return one
        if not stacking and (one.at is None, one.turns is None) == (new.at is None, new.turns is None):
            return one
    return None


def _lasts(play: "Play", held: Held) -> str:
    ends: tuple[Any, ...] = (
        held.for_good and "for good",
        held.at is not None and f"for {span(held.at - play.now)}",
        held.turns == 1 and f"until the {held.phase} of its next turn",
        (held.turns or 0) > 1 and f"for {held.turns} turns",
        held.action == TREAT_INJURY and "until treated",
        held.action == FIGHT and "until the end of the fight",
    )
    lasts = " or ".join(filter(None, ends))
    return f", which lasts {lasts}" if lasts else ""


def time_it(play: "Play", key: str, seconds: int | None, turns: int | None) -> None:
    """The dice have said how long a condition lasts."""
    held = next(one for one in play.marks.conditions if one.key == key and one.rolling)
    held.rolling, held.at, held.turns = False, None if seconds is None else play.now + seconds, turns
    held.length = _length(play, held)
    play.body.say(f"{label(play.ruleset, held)}{_lasts(play, held).removeprefix(', which')}.")
    others = [one for one in play.marks.conditions if one is not held]
    if not play.script.conditions[key].most and (twin := _twin(others, held, False)):
        _prolong(twin, held)
        play.marks.conditions = others


def take_stacks(play: "Play", key: str, count: int) -> None:
    """Take stacks away, the oldest first."""
    before = stacks(play, key)
    count += sum(one.stacks for one in play.marks.conditions if one.key == key) - before
    for held in play.marks.conditions:
        if held.key == key and count > 0:
            count, held.stacks = count - held.stacks, held.stacks - count
    play.marks.conditions = [one for one in play.marks.conditions if one.stacks > 0]
    if (now := stacks(play, key)) != before:
        name = play.ruleset.effects[key].label
        play.body.say(f"{name} falls to {now}." if now else f"{name} ends.")


def end(play: "Play", ends: Callable[[Held], object], how: str = "ends") -> None:
    """End those that it holds for which this is true."""
    if not play.body.dead and (over := [one for one in play.marks.conditions if ends(one)]):
        play.marks.conditions = [one for one in play.marks.conditions if not any(one is it for it in over)]
        for name in dict.fromkeys(label(play.ruleset, one) for one in over):
            play.body.say(f"{name} {how}.")


def end_by_tests(play: "Play") -> None:
    """End those that last until a test holds, where it does."""

    def holds(held: Held) -> bool:
        if not (held.test and (test := play.script.ends.get(held.test))):
            return False
        with play.knowing({"location": held.location}):
            return bool(test(play))

    end(play, holds)


def start_turn(play: "Play") -> None:
    """Count one more of its turns."""
    for held in play.marks.conditions:
        held.turns = held.turns and held.turns - 1
    end(play, lambda held: held.turns == 0 and held.phase == "start")


def end_turn(play: "Play") -> None:
    """End those whose last turn this was."""
    end(play, lambda held: held.turns == 0)


def forget_unknown(play: "Play") -> None:
    """Drop the conditions that the rules in play do not know, apart from scars."""
    known = play.script.conditions
    for held in play.marks.conditions:
        held.scar = known[held.key].scar or held.scar if held.key in known else held.scar
    end(play, lambda held: held.key not in known and not held.scar)


def open_to(ruleset: "FileRuleSet", conditions: list[Held], action: str) -> list[Choice]:
    """What one of the GM's actions on conditions can be used on now."""
    if action == ADD_INJURY:
        return [Choice(key, one.effect.label) for key, one in ruleset.script.conditions.items() if one.gain]
    choices = {}
    for held in conditions:
        if _reaches(ruleset.script, action, held):
            choice = Choice(_id(held), label(ruleset, held))
            choices[choice.id] = choice
    return list(choices.values())


def _reaches(script: Script, action: str, held: Held) -> bool:
    if action == END_CONDITION:
        return not held.scar and _may_be_ended(script, held)
    return held.action == action if action == TREAT_INJURY else held.scar is not None


def _may_be_ended(script: Script, held: Held) -> bool:
    """Those that would run out anyway, and those whose end the rule file has lost."""
    lost = held.test is not None and held.test not in script.ends
    return lost or held.rolling or held.action == FIGHT or held.at is not None or held.turns is not None


def _id(held: Held) -> str:
    return f"{held.key}-{loose(held.name)}" if held.name else held.key


def act(play: "Play", action: str, args: Mapping[str, Any]) -> None:
    """Add, treat or remove an injury, or end a condition early, at the GM's word."""
    name = str(args.get(CONDITION if action == END_CONDITION else INJURY))
    if not (choices := open_to(play.ruleset, play.marks.conditions, action)):
        raise NotAllowed(
            f"It has no {CONDITION if action == END_CONDITION else 'lasting injury'} that this would change."
        )
    found = next((one.id for one in choices if loose(name) in (loose(one.id), loose(one.label))), None)
    if not found:
        raise BadEvent(f"Choose one of these: {', '.join(one.label for one in choices)}.")
    if action == ADD_INJURY:
        gained = play.script.conditions[found].gain
        assert gained
        blocks.run(play, gained)
    else:
        how = {TREAT_INJURY: "is treated", END_CONDITION: "ends"}.get(action, "is gone")
        end(play, lambda held: _id(held) == found and _reaches(play.script, action, held), how)
