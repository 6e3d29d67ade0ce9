"""What the clock brings: rules that run every so long or so long after, and conditions that run out."""

from collections import Counter
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from msgspec import json, structs

from rules.engine.naming.measures import span
from rules.engine.record import Delay, Marks
from rules.engine.view import Deadline
from rules.formulas import drift
from rules.language.playing import blocks, conditions, repeats
from rules.language.script import Rule, Timer

if TYPE_CHECKING:
    from rules.language.playing.play import Play

DUE = "due"
"""The fact that holds the time at which the clock called for a roll."""
LONGEST, MOST_DELAYS, TICK_COST, MOST_TOLD = 10**14, 100, 10, 6
TICKS_FIRST = 8
"""How many things happen one by one before it is worth looking for a repeat."""

_encode = json.Encoder(enc_hook=lambda figure: repr(drift.parts(figure))).encode


class _Due(NamedTuple):
    at: int
    label: str
    timer: Timer | None = None
    location: str | None = None
    delay: Delay | None = None


def seconds(time: float) -> int:
    """A length of time as the clock counts it."""
    return max(1, min(ceil(time), LONGEST))


def timers_of(timers: list[Timer], locations: list[str]) -> list[tuple[Timer, str | None, str]]:
    """Each timer, once for each location that it runs at, with its key in a creature's marks."""
    return [
        (timer, location, _key(timer, location))
        for timer in timers
        for location in (locations if timer.rule.each else (None,))
    ]


def _key(timer: Timer, location: str | None) -> str:
    return f"{timer.rule.key} {location}" if location else timer.rule.key


def review(play: "Play") -> None:
    """Start the timers whose tests have come to hold, and stop the others."""
    marks = play.marks
    if play.body.dead or not (play.script.clocks or marks.timers or marks.paused or marks.delays):
        return
    running, paused, outer = {}, {}, play.facts
    for timer, location, key in play.script.clocks:
        if location:
            play.facts = {"location": location}
        if (test := timer.rule.test) and not test.run(play):
            if timer.since and (start := marks.timers.get(key, marks.paused.get(key))) is not None:
                paused[key] = start
        elif key in marks.timers:
            running[key] = marks.timers[key]
        elif (start := _resumed(play, timer, marks.paused.get(key))) is not None:
            running[key] = start
        else:
            paused[key] = marks.paused[key]
    marks.timers, marks.paused = running, paused
    if marks.delays:
        marks.delays = [one for one in marks.delays if _wanted(play, one)]
    play.facts = outer


def _resumed(play: "Play", timer: Timer, start: int | None) -> int | None:
    """When a timer whose test has come to hold counts from, unless it has had its one time."""
    if start is None:
        return play.now
    if timer.repeats:  # It keeps time with the last hit, but owes nothing for its pause.
        return max(start, play.now - (play.now - start) % seconds(timer.period(play)))
    return start if timer.since and play.now < start + seconds(timer.period(play)) else None


def _wanted(play: "Play", delayed: Delay) -> bool:
    rule, play.facts = play.script.by_key.get(delayed.rule), delayed.facts
    return rule is not None and rule.after is not None and (not rule.stays or rule.stays(play))


def restart(play: "Play", event: str, location: str | None) -> None:
    """A hit or healing starts again the timers that count from one."""
    for timer, own, key in play.script.clocks:
        if event in timer.since and own in (None, location):
            play.marks.timers.pop(key, None)
            play.marks.paused[key] = play.now


def forgive(play: "Play") -> None:
    """Start again each timer that a change of set-up has shortened into the past, so that nothing is owed."""
    for due in _coming(play) if play.marks.timers and not play.body.dead else ():
        if due.timer and due.at <= play.now:
            play.marks.timers[_key(due.timer, due.location)] = play.now


def wind_back(play: "Play", by: int) -> None:
    """Make all the times that a file's rules remember this much earlier."""
    marks = play.marks
    marks.timers = {key: at - by for key, at in marks.timers.items()}
    marks.paused = {key: at - by for key, at in marks.paused.items()}
    for held in marks.conditions:
        held.at = None if held.at is None else held.at - by
    for delayed in marks.delays:
        delayed.at -= by
    play.body.rolls = [
        structs.replace(roll, about=roll.about | {DUE: roll.about[DUE] - by})
        if roll.rule and DUE in roll.about
        else roll
        for roll in play.body.rolls
    ]


def delay(play: "Play", rule: Rule) -> None:
    """Put a rule's steps off until its `after` has passed."""
    assert rule.after
    if rule.block.key in play.skipped:
        return
    if len(play.marks.delays) >= MOST_DELAYS:
        raise blocks.StepFailed(rule.block.key, rule.site, f"{MOST_DELAYS} rules are already put off")
    wait = seconds(rule.after(play))
    play.marks.delays.append(Delay(rule.key, play.now + wait, play.remembered(rule.remembers), wait))
    play.body.say(
        blocks.sentence(rule.test.tell(play) if rule.test else "", f"{rule.label} is due in {span(wait)}.")
    )


def _waits(marks: Marks) -> bool:
    """Whether anything at all is on the clock."""
    for held in marks.conditions:
        if held.at is not None:
            return True
    return bool(marks.timers or marks.delays)


def held_at(play: "Play") -> int | None:
    """The last time at which the clock called for a roll that is still waiting."""
    return max((roll.about[DUE] for roll in play.body.rolls if roll.rule and DUE in roll.about), default=None)


def _is_free(at: int, length: int | None, held: int | None) -> bool:
    return held is None or length is None or at - length > held


def _coming(play: "Play") -> list[_Due]:
    """What began before a roll that the clock called for waits for that roll, so that the order is kept."""
    marks, coming, outer, held = play.marks, [], play.facts, held_at(play)
    for timer, location, key in play.script.clocks if marks.timers else ():
        if key in marks.timers and (held is None or marks.timers[key] > held):
            play.facts = {"location": location}
            coming.append(
                _Due(marks.timers[key] + seconds(timer.period(play)), timer.rule.label, timer, location)
            )
    play.facts = outer
    play.work -= 8 * len(coming) + len(marks.conditions) + len(play.body.rolls)
    known = play.script.by_key
    coming += [
        _Due(one.at, known[one.rule].label, delay=one)
        for one in marks.delays
        if one.rule in known and _is_free(one.at, one.length, held)
    ]
    return coming + [
        _Due(one.at, f"{conditions.label(play.ruleset, one)} {'heals' if one.scar else 'ends'}")
        for one in marks.conditions
        if one.at is not None and _is_free(one.at, one.length, held)
    ]


def deadline(play: "Play") -> Deadline | None:
    """The next time at which something falls due."""
    if not (due := min(_coming(play), key=lambda one: one.at, default=None)):
        return None
    rule = due.timer.rule if due.timer else due.delay and play.script.by_key[due.delay.rule]
    return Deadline(
        due.at, due.label, bool(rule and any(step.roll or step.label for step in rule.block.steps))
    )


def catch_up(play: "Play") -> None:
    """Let all that is due happen, each thing at its own time."""
    now = play.body.now
    review(play)
    if _waits(play.marks):
        told, outer, ticks = Counter[str](), play.facts, TICKS_FIRST
        while (said := _advance(play, now, ticks)).total() == ticks:
            told.update(said)
            periods = [
                one.at - play.marks.timers[_key(one.timer, one.location)]
                for one in _coming(play)
                if one.timer and one.timer.repeats
            ]
            ticks = TICKS_FIRST if repeats.skip(play, periods, partial(_advance, play), told) else ticks * 2
        play.facts = outer
        play.body.said += _summed_up(told + said)
    play.now = now


def _advance(play: "Play", until: int, most: int | None = None) -> Counter[str]:
    """Return what was said of each thing that happened. A timer that changes nothing is wound on."""
    told, idle, said = Counter[str](), set[tuple[str, str | None]](), play.body.said
    while most != 0 and not play.body.dead and (coming := [one for one in _coming(play) if one.at <= until]):
        due, first = min(coming, key=lambda one: one.at), len(said)
        if _is_idle(play, due, idle):
            busy = min((one.at - 1 for one in coming if not _is_idle(play, one, idle)), default=until)
            for one in coming:
                if one is due or one.at <= busy:
                    _wind_on(play, one, busy)
            continue
        if _happen(play, due):
            idle.clear()
        elif due.timer:
            idle.add((due.timer.rule.key, due.location))
        told[" ".join(said[first:])] += 1
        del said[first:]
        most = most and most - 1
    return told


def _is_idle(play: "Play", due: _Due, idle: set[tuple[str, str | None]]) -> bool:
    if not (timer := due.timer):
        return False
    return (timer.rule.key, due.location) in idle or (timer.repeats and timer.rule.block.key in play.skipped)


def _wind_on(play: "Play", due: _Due, until: int) -> None:
    assert due.timer
    key = _key(due.timer, due.location)
    period = due.at - play.marks.timers[key]
    play.marks.timers[key] = due.at + max(until - due.at, 0) // period * period


def _happen(play: "Play", due: _Due) -> bool:
    """Return whether anything but the timer itself has changed."""
    marks, play.now = play.marks, due.at
    play.facts = {"location": due.location}
    play.note_before()
    play.work -= TICK_COST
    before = None
    if due.timer:
        key, rule = _key(due.timer, due.location), due.timer.rule
        period = due.at - marks.timers[key]
        if due.timer.repeats:
            marks.timers[key] = due.at
        else:
            marks.paused[key] = marks.timers.pop(key)
        before = _condition(play)
        play.facts[DUE] = due.at
        blocks.run(play, rule.block, rule.because or f"after {span(period)}")
    elif due.delay:
        marks.delays.remove(due.delay)
        play.facts |= due.delay.facts | {DUE: due.at}
        rule = play.script.by_key[due.delay.rule]
        blocks.run(play, rule.block, rule.because or f"“{rule.label}” falls due")
    else:
        held = held_at(play)
        conditions.end(
            play,
            lambda one: one.at is not None and one.at <= due.at and _is_free(one.at, one.length, held),
            "has run its course",
        )
    play.facts.pop(DUE, None)
    play.conclude()
    play.withdraw_rolls()
    changed = before != _condition(play)
    review(play)
    return changed


def _condition(play: "Play") -> bytes:
    body, marks = play.body, play.marks
    figures = marks.state, marks.conditions, marks.counters, marks.tracks, marks.locations, marks.delays
    return _encode([body.wounds, body.changed_stats, len(body.rolls), marks.timers, marks.paused, *figures])


def _summed_up(told: Counter[str]) -> list[str]:
    lines = [f"{text} ({count} times.)" if count > 1 else text for text, count in told.items() if text]
    half = MOST_TOLD // 2
    return lines if len(lines) <= MOST_TOLD else [*lines[:half], "And so on.", *lines[-half:]]
