"""Running steps in order, within the limits, and giving their reasons."""

from math import floor
from typing import TYPE_CHECKING, Any

from rules.engine.errors import Rejected
from rules.engine.rolling.throws import BadDice
from rules.formulas.formula import Number, Type, figure
from rules.language.script import HELD, Block, Fails, Site, Threshold

if TYPE_CHECKING:
    from rules.language.playing.play import Play

DEEPEST = 12
"""How deep steps may set off further rules at once, as a hit that causes a hit does."""
TOO_MUCH = "it goes past the limit on the steps of one event"
FAILURES = (ArithmeticError, BadDice, Fails, Rejected)
_NUMBER = Type.NUMBER  # Python 3.11 is slow to look up the member of an Enum.


class StepFailed(Exception):
    """Unwinds the whole event, which is then played without this block."""

    def __init__(self, block: str, site: Site, why: str) -> None:
        self.block, self.site, self.why = block, site, why


class _Explained(str):
    """A sentence that has been given a reason."""


def cause(error: Exception) -> str:
    """Why a formula failed, to finish a sentence."""
    return "it divides by zero" if isinstance(error, ZeroDivisionError) else str(error).rstrip(".")


def spend(play: "Play", work: int) -> None:
    """Pay for something slow before doing it, or raise `Fails`."""
    play.work -= work
    if play.work < 0:
        raise Fails(TOO_MUCH)


def sentence(reason: str, outcome: str) -> str:
    """“Reason: Outcome”, or the outcome alone."""
    return f"{reason[:1].upper()}{reason[1:]}: {outcome}" if reason else outcome


def crossing(play: "Play", threshold: Threshold, level: Number) -> str:
    """The reason for which a threshold's rule runs."""
    stated, now = threshold.figure.stated(play), threshold.figure.run(play)
    return stated if now == level else f"{stated}, past {figure(level)}"


def is_idle(play: "Play", block: Block) -> bool:
    """Whether its steps only take away what the creature does not have. Past the limit, `run` must say so."""
    for needed in block.needs:
        play.work -= 1
        if play.work < 0 or needed(play):
            return False
    return bool(block.needs)


def run(play: "Play", block: Block, reason: str = "", start: int = 0, thrown: int | None = None) -> None:
    """Carry out steps until one must wait for dice. To go on from that one, give what was `thrown`."""
    steps = block.steps
    if not steps or block.key in play.skipped:
        return
    body, step, outer = play.body, steps[0], play.reason
    first = len(body.said)
    play.depth += 1
    play.reason = reason or outer
    play.work -= block.cost
    play.last_site = block.key, step.site
    try:
        for step in steps[start:]:
            # Most steps look through its conditions, and any may repeat its own words.
            play.work -= (len(play.marks.conditions) + len(step.text)) // 4
            if play.work < 0 or play.depth > DEEPEST:
                raise Fails(TOO_MUCH)
            if body.dead or not (_take_if if step.test else _take)(play, block, start, thrown):
                break
            start, thrown = start + 1, None
    except FAILURES as error:
        raise StepFailed(block.key, step.site, cause(error)) from None
    play.depth -= 1
    play.reason = outer
    if len(body.said) > first:
        play.notable = True
        if reason:
            _explain(play, first, reason)


def _explain(play: "Play", first: int, reason: str) -> None:
    """Put a reason before the first thing that it led to, joining it to any that is there."""
    said = play.body.said
    if not reason or len(said) <= first:
        return
    if not isinstance(said[first], _Explained):
        said[first] = sentence(reason, said[first])
    elif not said[first].lower().startswith(reason.lower()):
        said[first] = f"{reason[0].upper()}{reason[1:]}, and {said[first][0].lower()}{said[first][1:]}"
    said[first] = _Explained(said[first])


def _take_if(play: "Play", block: Block, index: int, thrown: int | None) -> bool:
    """As `_take`, for a step with a test. That is then its reason."""
    test = block.steps[index].test
    if not (test and test.run(play)):
        return True
    reason, first, outer = test.tell(play) if thrown is None else "", len(play.body.said), play.reason
    play.reason = reason or outer
    goes_on = _take(play, block, index, thrown)
    play.reason = outer
    _explain(play, first, reason)
    return goes_on


def _take(play: "Play", block: Block, index: int, thrown: int | None) -> bool:
    """Return whether the next step may follow."""
    step = block.steps[index]
    value: Any = thrown
    if (amount := step.amount) and thrown is None:
        value = amount.run(play)
        if amount.type is _NUMBER:
            value = floor(value)
        elif step.label and amount.type is Type.DICE:
            if value.pools:
                play.ask_amount(block, index, value)
                return False
            value = value.modifier
    step.act(play, value)
    return not play.facts.get(HELD)
