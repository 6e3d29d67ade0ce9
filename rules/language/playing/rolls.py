"""A rule file's rolls: asking for them, settling them, and keeping the queue true."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, Any

from msgspec import structs

from rules.engine.body import MOST_ROLLS
from rules.engine.rolling import outcomes, throws
from rules.engine.rolling.dice import Dice, Result, Roll
from rules.engine.rolling.throws import Throw, Ways
from rules.language.playing import blocks, pools
from rules.language.playing.blocks import FAILURES, StepFailed
from rules.language.playing.clock import DUE
from rules.language.script import AMOUNT, HELD, RESUME, Block, Fails, Outcome, RollRule

if TYPE_CHECKING:
    from rules.language.playing.play import Play

STEP, FOLLOWS = "step", "follows"
"""Facts: the step that waits for a roll, and that a roll's own steps are running."""
MOST_WAITING, MOST_TRIED = 500, 120
TRIAL_WORK = 500_000
"""What one event may spend on finding which rolls could kill. Those left untried are taken to."""
_ASKING, _TRYING, _TOTAL_COST, _DEAREST = 100, 100, 20, 300_000
_FIGURES = frozenset(("total", "natural", "margin"))
_DECLINED = Result(False, None, None, False)


def ask(play: "Play", rule: RollRule, holds: bool = False) -> None:
    """Queue a roll, which may hold the hit at hand. One with nothing to throw is settled at once."""
    blocks.spend(play, _ASKING + sum(part.cost for part in (rule.dice, rule.target, rule.read) if part))
    throw = rule.dice.run(play) if rule.dice else None
    target = floor(rule.target.run(play)) if rule.target else None
    if rule.read or (throw and not throw.pools):
        total = floor(rule.read.run(play)) if rule.read else throw.modifier if throw else 0
        passed = None if target is None else total >= target if rule.at_least else total <= target
        _settle_now(play, rule, target, Result(passed, total, total, False), f"{rule.label} reads {total}")
        return
    if rule.payer and rule.cost and rule.payer(play) < floor(rule.cost(play)):
        _settle_now(play, rule, None, _DECLINED, f"it cannot pay for “{rule.label}”")
        return
    about = play.remembered(None if holds else rule.remembers | {DUE})
    if "/" in rule.id:  # As format 1 told clients which injury table a roll is on.
        about["table"] = rule.id.partition("/")[2]
    assumed = {stat: play.sheet[stat] for stat in sorted(rule.stats)}
    defaults = play.body.defaults(**assumed)
    label = f"{rule.label} (default {', '.join(defaults)})" if defaults else rule.label
    roll = _roll(play, rule.id, rule.kind, label, throw, about)
    if throw and target is not None:
        roll = structs.replace(roll, compare=">=" if rule.at_least else "<=", target=target)
        roll = structs.replace(roll, chance=float(_chance(play, rule, roll)))
    if rule.cost:
        roll = structs.replace(roll, cost=floor(rule.cost(play)))
    _queue(play, roll, f"{rule.label} is {'due' if throw else 'offered'}{_price(play, rule, roll)}.", holds)


def _settle_now(play: "Play", rule: RollRule, target: int | None, result: Result, reason: str) -> None:
    with play.knowing(_result_facts(rule, target, result, result.total or 0)):
        _play_outcome(play, rule, reason)
        changed = play.facts
    play.facts |= {name: value for name, value in changed.items() if name not in RESULT_FACTS}


def _price(play: "Play", rule: RollRule, roll: Roll) -> str:
    if not (rule.payer and roll.cost):
        return ""
    name = str(play.ruleset.spec.rolls[rule.id].paid_from).replace("-", "_")
    label = play.ruleset.label("stats" if name in play.sheet else "values", name)
    return f", for {roll.cost} of its {floor(rule.payer(play))} {label}"


def ask_amount(play: "Play", block: Block, index: int, throw: Throw) -> None:
    """Queue the dice of a step. If a hit is yet to land, it waits too."""
    label = block.steps[index].label
    about = play.remembered(None) | {STEP: index}
    _queue(
        play,
        _roll(play, block.key, AMOUNT, label, throw, about),
        f"A roll is due for {label[:1].lower()}{label[1:]}.",
        RESUME in about,
    )


def _roll(play: "Play", rule: str, kind: str, label: str, throw: Throw | None, about: dict[str, Any]) -> Roll:
    if sum(roll.kind == kind for roll in play.body.rolls) >= MOST_ROLLS:
        raise Fails(f"{MOST_ROLLS} “{label}” rolls are waiting for this creature")
    if len(play.body.rolls) >= MOST_WAITING:
        raise Fails(f"{MOST_WAITING} rolls are waiting for this creature")
    follows = bool(throw and play.facts.get(FOLLOWS))
    about.pop(FOLLOWS, None)
    roll = Roll(
        play.body.new_roll_id(), kind, label, "", None, 0, None, None, None, False, follows, None, None
    )
    if not throw:
        return structs.replace(roll, about=about, rule=rule)
    throw.check()
    dice = Throw(throw.pools)
    least, most = dice.bounds()
    return structs.replace(
        roll,
        dice=str(dice),
        modifier=throw.modifier,
        least=least,
        most=most,
        about=about,
        rule=rule,
        pools=() if dice.plain else dice.pools,
    )


def _queue(play: "Play", roll: Roll, due: str, holds: bool) -> None:
    held = play.facts["damage"] if holds else None
    play.body.rolls.append(structs.replace(roll, reason=blocks.sentence(play.reason, due), holds=held))
    play.body.say(f"{due} {roll.needs()}".rstrip())
    if holds:
        play.facts[HELD] = True


def _chance(play: "Play", rule: RollRule, roll: Roll) -> Fraction:
    assert roll.dice
    assert roll.compare
    assert roll.target is not None
    if not (roll.pools or rule.always_pass or rule.always_fail):
        blocks.spend(play, (dice := Dice.parse(roll.dice)).count ** 2 // 10)
        return dice.chance(roll.compare, roll.target - roll.modifier)
    blocks.spend(play, min(throws.effort(roll.throw()) // 4, _DEAREST))
    ways = throws.ways(roll.throw())
    play.work -= 2 * len(ways)
    with play.knowing({}):
        passing = sum(count for rolled, count in ways if _passes(play, rule, roll, rolled))
    return Fraction(passing, sum(count for _, count in ways))


def _passes(play: "Play", rule: RollRule, roll: Roll, rolled: int) -> bool:
    play.facts["natural"] = rolled
    if rule.always_fail and rule.always_fail(play):
        return False
    return bool((rule.always_pass and rule.always_pass(play)) or roll.passes(rolled + roll.modifier))


def judge(play: "Play", roll: Roll, result: Result) -> Result:
    """A result, once dice that always pass or fail have had their say."""
    rule = play.script.rolls.get(roll.rule or "")
    if not rule or result.passed is None or result.rolled is None:
        return result
    with play.knowing(roll.about):
        return structs.replace(result, passed=_passes(play, rule, roll, result.rolled))


RESULT_FACTS = frozenset(("total", "natural", "margin", "passed", "ruled", "result", "result text"))


def _result_facts(rule: RollRule, target: int | None, result: Result, natural: int) -> dict[str, Any]:
    total = result.total or 0
    margin = 0 if target is None else total - target if rule.at_least else target - total
    passed = result.passed is not False
    margin = max(margin, 0) if passed else min(margin, -1)
    return {"total": total, "natural": natural, "margin": margin, "passed": passed, "ruled": result.ruled}


def _facts(rule: RollRule, roll: Roll, result: Result) -> dict[str, Any]:
    natural = result.rolled
    if natural is None:  # A ruling is never the lowest or highest throw.
        natural = (result.total or 0) - roll.modifier
        natural = max(min(natural, (roll.most or 0) - 1), (roll.least or 0) + 1)
    return _result_facts(rule, roll.target, result, natural)


def _outcome(play: "Play", rule: RollRule) -> Outcome:
    if rule.table:
        return rule.table[play.facts["total"]]
    return next((outcome for test, outcome in rule.graded if test(play)), rule.plain[play.facts["passed"]])


def distinct(play: "Play", roll: Roll, ways: Ways) -> Ways:
    """Totals with the same outcome come to the same, unless its steps or a later roll read the figure."""
    rule = play.script.rolls.get(roll.rule or "")
    if not rule or any(other.remembers & _FIGURES for other in play.script.rolls.values()):
        return ways
    alike: dict[object, tuple[int, int]] = {}
    with play.knowing(roll.about):
        for rolled, count in ways:
            result, outcome = _foreseen(play, rule, roll, rolled)
            if play.work < 0:
                return ways
            read = any(step.reads & _FIGURES for step in outcome.block.steps)
            key = rolled if read else (id(outcome), result.passed)
            first, counted = alike.get(key, (rolled, 0))
            alike[key] = first, counted + count
    return tuple(alike.values())


def times_an_idle_injury(play: "Play", roll: Roll) -> bool:
    """Whether it only says how long an injury lasts that no rule looks at."""
    script = play.script
    key = script.blocks[roll.rule].steps[roll.about[STEP]].times if roll.rule and STEP in roll.about else None
    return play.ruleset.is_unread_injury(key)


def _foreseen(play: "Play", rule: RollRule, roll: Roll, rolled: int) -> tuple[Result, Outcome]:
    passed = None if roll.target is None else _passes(play, rule, roll, rolled)
    result = Result(passed, rolled + roll.modifier, rolled, False)
    play.facts |= _facts(rule, roll, result)
    play.work -= _TOTAL_COST
    return result, _outcome(play, rule)


def _play_outcome(play: "Play", rule: RollRule, reason: str = "") -> None:
    outcome = _outcome(play, rule)
    play.facts |= {"result": outcome.name, "result text": outcome.description}
    if outcome.name:
        play.body.say(blocks.sentence(reason, f"{outcome.name}. {outcome.description}".strip()))
    blocks.run(play, outcome.block, "" if outcome.name else reason)


def settle(play: "Play", roll: Roll, result: Result | None) -> None:
    """Run a roll's steps among the facts that it remembers, and then land any hit that it held.

    With no result it has been withdrawn. What is left is the hit, and the steps after one that threw dice.
    """
    outer, rule = play.facts, play.script.rolls.get(roll.rule or "")
    play.facts = outer | roll.about | {FOLLOWS: True}
    play.now = min(roll.about.get(DUE, play.now), play.now)
    if result and rule:
        if result.passed and not _can_pay(play, roll):
            play.body.say(f"It can no longer pay for “{roll.label}”.")
            result = _DECLINED
        play.facts |= _facts(rule, roll, result)
        _play_outcome(play, rule)
    elif STEP in roll.about:
        thrown = result.total if result else None
        blocks.run(play, play.script.blocks[roll.rule or ""], "", play.facts.pop(STEP), thrown)
    facts, named, play.facts = play.facts, play.named(), outer
    if result:  # Settling it is an event, whose later rules may read these.
        play.facts |= named
    if RESUME in facts and not facts.get(HELD) and not play.body.dead:
        play.facts |= {name: fact for name, fact in facts.items() if name not in (FOLLOWS, DUE, STEP)}
        pools.resume(play)


def still_known(play: "Play", roll: Roll) -> bool:
    """Whether the rules in play can settle a stored roll. A table must still take the same dice."""
    if not roll.rule:
        return not play.ruleset.is_file
    if STEP in roll.about:
        return roll.rule in play.script.blocks
    if not (rule := play.script.rolls.get(roll.rule)) or (rule.dice is None) != (roll.dice is None):
        return False
    if not (rule.table and rule.dice and not rule.dice.reads):
        return (rule.target is None) == (roll.target is None)
    return str(Throw(rule.dice.run(None).pools)) == roll.dice


def withdraw(play: "Play") -> None:
    """Take off the queue the rolls whose cause has gone, and the offers that it cannot pay for."""
    body = play.body
    while not body.dead and (gone := next((roll for roll in body.rolls if not _wanted(play, roll)), None)):
        body.rolls = [roll for roll in body.rolls if roll is not gone]
        if not play.quiet and _has_cause(play, gone):
            body.say(f"It can no longer pay for “{gone.label}”.")
            settle(play, gone, _DECLINED)
            play.conclude()
        elif RESUME in gone.about:
            body.say(f"{gone.label} is withdrawn, and the hit lands.")
            settle(play, gone, None)
            play.conclude()
        elif STEP in gone.about and not play.quiet:
            settle(play, gone, None)
            play.conclude()


def review(play: "Play") -> None:
    """Withdraw the rolls whose cause has gone, queue those due `whenever`, and mark those that could kill."""
    body = play.body
    withdraw(play)
    for rule in play.script.standing_rolls:
        if not body.dead and is_owed(play, rule):
            _ask_safely(play, rule)
    if body.rolls and play.warns:
        verdicts: dict[str, bool] = {}
        work = play.work
        play.allow(TRIAL_WORK)
        body.rolls = [_marked(play, roll, verdicts) for roll in body.rolls[:]]
        play.allow(work)


def is_owed(play: "Play", rule: RollRule) -> bool:
    """Whether a roll's `whenever` holds, and none of it waits."""
    return bool(rule.whenever and rule.whenever(play)) and all(one.rule != rule.id for one in play.body.rolls)


def _ask_safely(play: "Play", rule: RollRule) -> None:
    try:
        ask(play, rule)
    except FAILURES as error:
        play.note_fault(rule.site, blocks.cause(error))
    except StepFailed as failure:
        play.note_fault(failure.site, failure.why)


def _wanted(play: "Play", roll: Roll) -> bool:
    # A change of set-up must not land a hit.
    if not roll.rule or (play.quiet and RESUME in roll.about):
        return True
    return _can_pay(play, roll) and _has_cause(play, roll)


def _can_pay(play: "Play", roll: Roll) -> bool:
    rule = play.script.rolls.get(roll.rule or "")
    return not (rule and rule.payer and rule.payer(play) < (roll.cost or 0))


def _has_cause(play: "Play", roll: Roll) -> bool:
    key = roll.rule or ""
    part = play.script.rolls.get(key) or play.script.blocks[key].steps[roll.about[STEP]]
    if not part.stays:
        return True
    with play.knowing(roll.about):
        return bool(part.stays(play))


def _marked(play: "Play", roll: Roll, verdicts: dict[str, bool]) -> Roll:
    if not roll.rule:
        return roll
    alike = repr((roll.rule, roll.dice, roll.modifier, roll.target, roll.about))
    if alike not in verdicts:
        verdicts[alike] = _could_kill(play, roll)
    deadly = verdicts[alike]
    return (
        roll
        if deadly == roll.deadly
        else structs.replace(roll, deadly=deadly, follow_up=roll.follow_up and not deadly)
    )


def _could_kill(play: "Play", roll: Roll) -> bool:
    """Try the ends of each of its outcomes, unless its file says."""
    if play.work < 0:
        return True
    rule = play.script.rolls.get(roll.rule or "")
    if rule and rule.deadly:
        with play.knowing(roll.about):
            return bool(rule.deadly(play))
    start, quiet = play.snapshot(), play.quiet
    results, play.quiet = _worth_trying(play, rule, roll), False
    try:
        for result in results:
            play.work -= _TRYING
            with suppress(StepFailed):
                play.try_out(roll, result)
            dead = play.body.dead
            play.restore(start)
            if dead or play.work < 0:
                return True
    finally:
        play.quiet = quiet
    return False


def _worth_trying(play: "Play", rule: RollRule | None, roll: Roll) -> list[Result]:
    if roll.least is None or roll.most is None:
        return [outcomes.ruling(roll, passed) for passed in (False, True)]
    ends: dict[int, list[Result]] = {}
    with play.knowing(roll.about):
        for rolled in _totals(rule, roll, roll.least, roll.most):
            result, outcome = Result(None, rolled + roll.modifier, rolled, False), None
            if rule:
                result, outcome = _foreseen(play, rule, roll, rolled)
            if not outcome or outcome.block.steps or RESUME in roll.about:
                ends.setdefault(id(outcome), [result])[1:] = [result]
    return [result for pair in ends.values() for result in dict.fromkeys(pair)]


def _totals(rule: RollRule | None, roll: Roll, least: int, most: int) -> list[int]:
    edges: Iterable[float] = ()
    if rule and rule.table:
        edges = rule.table.highs
    elif rule and roll.target is not None:
        edges = (roll.target - 1, roll.target)
    near = {int(edge) - roll.modifier + step for edge in edges if abs(edge) < 10**9 for step in (0, 1)}
    graded = range(least, least + MOST_TRIED) if rule and (rule.graded or rule.always_fail) else ()
    return sorted(rolled for rolled in {least, most, *near, *graded} if least <= rolled <= most)
