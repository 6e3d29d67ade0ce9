"""The order of play: an event's rules, then all that follows from them, then the clock."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from math import floor
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import msgspec

from rules.engine.body import AnyBody, Cure, Hit, Revival
from rules.engine.errors import NotAllowed
from rules.engine.naming.measures import words
from rules.engine.record import Marks, Record, decode, encode
from rules.engine.rolling.dice import Result, Roll
from rules.engine.rolling.throws import Throw, Ways
from rules.engine.runner import Runner, Standing
from rules.engine.view import View
from rules.language import script as when
from rules.language.playing import blocks, clock, conditions, display, pools, rolls
from rules.language.playing.blocks import StepFailed
from rules.language.script import Block, Rule, Site, Threshold

if TYPE_CHECKING:
    from rules.language.ruleset import FileRuleSet

MOST_WORK = 500_000
"""The parts of formulas and steps that one event may work out."""
UPKEEP, UPKEEP_EACH = 300, 10
"""What any event costs besides, and what a rule, a stat or the like adds just by being there."""
MOST_ROUNDS, MOST_FAILURES = 50, 5
_ROUNDS = tuple(range(MOST_ROUNDS))

_PASSING = ("scar", "fault", "notable", "now", "depth", "reason", "_seen")
_passing = attrgetter(*_PASSING)
_read_marks = msgspec.json.Decoder(Marks).decode


class Play(Runner):
    """One creature under a rule file. Formulas and steps are closures over this."""

    # Formulas read these some 200 times for each hit.
    __slots__ = (
        "_allowed", "_seen", "_spared_at", "_state_in_view", "depth", "facts", "last_site", "marks", "maxima",
        "now", "options", "points", "quiet", "reason", "script", "sheet", "skipped", "work",
    )  # fmt: skip

    ruleset: "FileRuleSet"

    def __init__(self, ruleset: "FileRuleSet", body: AnyBody, record: Record) -> None:
        super().__init__(ruleset, body, record)
        self.script = ruleset.script
        self.marks = record.marks = record.marks or Marks()
        self.options = ruleset.option_defaults | record.options
        self.facts: dict[str, Any] = {}
        """Of the event whose rules are running."""
        self.now = body.now
        """The time of what is happening, which is in the past while the clock is being caught up with."""
        self.work, self.depth, self.quiet = MOST_WORK, 0, False
        self._allowed, self._state_in_view = MOST_WORK, ""
        self.skipped: set[str] = set()
        self.reason = ""
        """Why the steps that are running are, for the rolls that they call for."""
        self.last_site: tuple[str, Site] | None = None
        self._seen: list[Any] | None = None
        self._spared_at: int | None = None
        self.sheet: dict[str, Any] = {}
        self.maxima: dict[str, int] = {}
        self.points: dict[str, int] = {}
        pools.read_sheet(self)
        body.rolls = [roll for roll in body.rolls if rolls.still_known(self, roll)]

    # Events

    def play(self, event: Callable[..., None], args: tuple[Any, ...]) -> None:
        """If a step fails, the event is played again without the steps that it is among."""
        waiting = self.body.rolls[:]
        try:
            self._play(event, args)
        except StepFailed as failure:
            try:
                self._play_again(event, args, failure, self._as_saved(waiting))
            finally:
                self.skipped.clear()

    def _play_again(
        self, event: Callable[..., None], args: tuple[Any, ...], failure: StepFailed, start: "_Snapshot"
    ) -> None:
        faults, spent = [], 0
        while True:
            self.restore(start)
            faults.append(f"{failure.site()} failed: {failure.why}. Its steps were put back.")
            spent += MOST_WORK - self.work
            hopeless = len(faults) >= MOST_FAILURES or spent > 2.5 * MOST_WORK
            self.skipped |= self.script.blocks.keys() if hopeless else {failure.block}
            try:
                self._play(event, args)
                break
            except StepFailed as next_failure:
                failure = next_failure
        self.fault = " ".join(faults)

    def _play(self, event: Callable[..., None], args: tuple[Any, ...]) -> None:
        body = self.body
        self.allow(MOST_WORK)
        self.now, self.depth, self.facts, self.reason = body.now, 0, {}, ""
        self._spared_at = body.hit_points()[0] if self.record.spared else None
        self._seen = None
        if not body.dead:
            if self.script.befores:
                self.note_before()
            self.take_stock()
        event(*args)
        self.conclude()
        self._catch_up()
        if when.ANY_EVENT in self.script.rules:
            self.fire(when.ANY_EVENT)
            self.conclude()
            self._tidy()

    def _catch_up(self) -> None:
        """The clock and then the queue; and again, if a roll that the clock waited for is withdrawn."""
        clock.catch_up(self)
        while self.body.rolls or self.script.standing_rolls:
            held = clock.held_at(self)
            self._tidy()
            if held is None or held == clock.held_at(self):
                return
            clock.catch_up(self)

    def set_up(self, change: Callable[..., None], *args: Any, sparing: bool = True) -> None:
        self.allow(MOST_WORK)
        self.now, self.facts, self._seen = self.body.now, {}, None
        self.record.spared, self._spared_at, self.quiet = sparing, None, True
        try:
            with self.body.sparing(sparing):
                change(*args)
            conditions.forget_unknown(self)
            pools.forget_unknown(self)
            self.conclude()
            self._tidy()
            clock.forgive(self)
        finally:
            self.quiet = False

    def damage(self, hit: Hit) -> None:
        self.record.spared = False
        pools.hit(self, hit)

    def heal(self, cure: Cure) -> None:
        pools.heal(self, cure)

    def turn(self, phase: str) -> None:
        if phase == "start":
            conditions.start_turn(self)
        self.body.turn(phase)
        self.fire(when.TURN[phase], f"at the {phase} of its turn")
        if phase == "end":
            conditions.end_turn(self)

    def rest(self, seconds: int) -> None:
        self.body.rest(seconds)
        self.facts["rest"] = seconds
        self.fire(when.REST)

    def end_combat(self) -> None:
        self.fire(when.FIGHT, "at the end of the fight")
        conditions.end(self, lambda held: held.turns is not None or held.action == when.FIGHT)

    def judge(self, roll: Roll, result: Result) -> Result:
        return rolls.judge(self, roll, result) if roll.rule else result

    def distinct(self, roll: Roll, ways: Ways, timeless: bool) -> Ways:
        if timeless and rolls.times_an_idle_injury(self, roll):
            return ((ways[-1][0], 1),)
        return rolls.distinct(self, roll, ways)

    def effort(self) -> int:
        script = self.script
        parts = self.sheet, self.options, script.by_key, script.derived, script.rolls, script.counters
        upkeep = UPKEEP + UPKEEP_EACH * sum(map(len, parts)) + 2 * len(script.conditions)
        return self._allowed - self.work + upkeep

    def wind_back(self, seconds: int) -> bool:
        if able := super().wind_back(seconds):
            clock.wind_back(self, seconds)
        return able

    def settle(self, roll: Roll, result: Result) -> None:
        if roll.rule:
            rolls.settle(self, roll, result)
        else:
            self.body.settle(roll, result)

    def act(self, action: str, args: Mapping[str, Any]) -> None:
        own = self.script.actions.get(action)
        if self.body.dead or action in self.body.actions:
            super().act(action, args)
        elif not own:
            conditions.act(self, action, args)
            return
        else:
            self.facts |= {f"ask {name}": value for name, value in self.read(action, args).items()}
            label = self.ruleset.label("actions", action)
            if own.test and not own.test.run(self):
                why = own.test.tell(self)
                raise NotAllowed(f"“{label}” cannot be done now{f': {why}' if why else ''}.")
            self.body.say(f"{label}.")
            blocks.run(self, own.block)
        conditions.end(self, lambda held: held.action == action)
        self.fire(f"action {action}")

    def revive(self, revival: Revival) -> None:
        self.marks = self.record.marks = Marks(
            conditions=[one for one in self.marks.conditions if one.for_good]
        )
        self.body.revive(revival)

    def stabilize(self) -> None:
        if not self.ruleset.is_file:
            super().stabilize()
        elif "stable" in self.script.states:
            self.marks.state = "stable"

    def arrive(self, was: Standing, hp: int | None) -> None:
        super().arrive(was, hp)
        self.facts = {
            "share_lost": was.share_lost,
            "was_out": bool(was.means),
            "was_in_danger": was.means == "danger",
        }
        start = self.snapshot()
        try:
            for rule in self.script.rules.get(when.CHANGING_RULES, ()):
                self.apply(rule)
        except StepFailed as failure:
            self.restore(start)
            self.note_fault(failure.site, failure.why)
        entered = [key for key, state in self.script.states.items() if not state.test]
        alike = [
            key for key in entered if key == was.state or was.means == self.ruleset.means(key) == "danger"
        ]
        if alike and not was.means == self.ruleset.means(self.state()) == "danger":
            self.marks.state = alike[0]

    # Rules

    def fire(self, event: str, occasion: str = "") -> None:
        """Run an event's rules in the order of the files. Only a hit's all run before death is looked for."""
        if event in self.script.rules and not self.quiet:
            for rule in self.script.rules[event]:
                self.apply(rule, occasion)
                if event != when.HIT:
                    self._review_life()

    def apply(self, rule: Rule, occasion: str = "") -> None:
        """Run one rule, if its test holds."""
        if not rule.each:
            self.apply_here(rule, occasion)
            return
        for location in self.ruleset.locations:
            self._apply_knowing(rule, {"location": location}, occasion)

    def _apply_knowing(self, rule: Rule, facts: Mapping[str, Any], occasion: str) -> None:
        """These facts are for this rule alone, but what it names with `let` is for the rest of the event."""
        with self.knowing(facts):
            self.apply_here(rule, occasion)
            named = self.named()
        self.facts |= named

    def named(self) -> dict[str, Any]:
        """The facts that steps have set with `let`."""
        return {name: fact for name, fact in self.facts.items() if name.startswith("let ")}

    def apply_here(self, rule: Rule, occasion: str = "") -> None:
        """Run one rule for the location at hand."""
        test = rule.test
        if self.body.dead or (test and not test.run(self)):
            return
        if rule.after:
            clock.delay(self, rule)
        elif not blocks.is_idle(self, rule.block):
            why = test.tell(self) if test else ""
            reason = f"{occasion}, {why}" if occasion and why else occasion or why
            blocks.run(self, rule.block, rule.because or reason)

    @contextmanager
    def knowing(self, facts: Mapping[str, Any]) -> Iterator[None]:
        """Add to the facts for a while."""
        outer = self.facts
        self.facts = {**outer, **facts}
        try:
            yield
        finally:
            self.facts = outer

    def ask_amount(self, block: Block, index: int, throw: Throw) -> None:
        """Queue the dice that a step waits for."""
        rolls.ask_amount(self, block, index, throw)

    def withdraw_rolls(self) -> None:
        """Let no roll wait whose cause has gone."""
        rolls.withdraw(self)

    def set_off(self, event: Callable[..., None], *args: Any) -> None:
        """Play a hit or healing that a step causes, at once and in full, with facts of its own."""
        outer, self.facts = self.facts, {}
        event(self, *args)
        self.conclude()
        self.facts = outer

    def remembered(self, names: frozenset[str] | None) -> dict[str, Any]:
        """These facts, or all of them, as they can be stored."""
        kept = {name: fact for name, fact in self.facts.items() if names is None or name in names}
        return {name: floor(fact) if isinstance(fact, Fraction) else fact for name, fact in kept.items()}

    def note_before(self) -> None:
        """Take down what `before(…)` will be asked for."""
        for fact, run in self.script.befores.items():
            self.facts[fact] = run(self)

    def allow(self, work: int) -> None:
        """Set how much more it may work out."""
        self._allowed += work - self.work
        self.work = work

    def take_stock(self) -> None:
        """Take down how it stands, so that only later changes set off rules."""
        self._seen = self._see()

    def note_fault(self, site: Site, why: object) -> None:
        """Tell the GM of a formula that could not be worked out."""
        self.fault = self.fault or f"{site()} failed: {why}."

    def conclude(self) -> None:
        """Draw what follows: death, the ends of states and conditions, and the rules that changes set off."""
        for _ in _ROUNDS:
            self._review_life()
            if self.body.dead:
                return
            self._release()
            if not self._seen or (now := self._see()) == self._seen or not self._react(self._seen, now):
                return
        assert self.last_site
        raise StepFailed(*self.last_site, "its rules set each other off without end")

    def _review_life(self) -> None:
        if self._spared_at is not None and (self.body.hit_points()[0] or 0) < self._spared_at:
            self.record.spared = False
        if not self.ruleset.is_file:
            self.review()
            return
        for outcome, test in self.script.deaths:
            if test.run(self):
                if not (self.record.spared or self.body.dead):
                    self.body.die(blocks.sentence(test.tell(self), outcome))
                return
        self.record.spared = False

    def _release(self) -> None:
        marks = self.marks
        if marks.state and not self._stays(marks.state):
            marks.state = None
        if marks.counters:
            pools.reset_counters(self)
        if marks.conditions and self.script.ends:
            conditions.end_by_tests(self)

    def _stays(self, key: str) -> bool:
        state = self.script.states.get(key)
        return state is not None and not state.test and (not state.stays or state.stays(self))

    def _see(self) -> list[Any]:
        return [watch(self) for watch in self.script.watches]

    def _react(self, before: list[Any], now: list[Any]) -> bool:
        """Run the rules for what has changed since it was last seen, and say whether any may have run."""
        script, self._seen, crossed, at = self.script, now, False, 0
        for threshold in script.thresholds:
            old, new = before[at], now[at]
            if new < old if threshold.falls else new > old:
                crossed |= self._cross(threshold, old, new)
            at += 1
        if before[at:] == now[at:]:
            return crossed
        if script.watches_state and (old := before[at]) != (new := now[at]):
            self.fire(f"leaving {old}", f"it is no longer {words(old).lower()}")
            self.fire(f"becoming {new}", f"it has become {words(new).lower()}")
        for index, key in enumerate(script.watched, at + script.watches_state):
            if before[index] != now[index]:
                self.fire(f"{'gaining' if now[index] else 'losing'} {key}")
        return True

    def _cross(self, threshold: Threshold, old: Any, new: Any) -> bool:
        """Run its rule for each level between two figures, and say whether there was any."""
        crossed, falls = False, threshold.falls
        for level in threshold.levels:
            at = level(self)
            if old > at >= new if falls else old < at <= new:
                crossed = True
                reason = blocks.crossing(self, threshold, at)
                self._apply_knowing(threshold.rule, {"threshold": floor(at)}, reason)
        return crossed

    def _tidy(self) -> None:
        if not self.body.dead:
            rolls.review(self)
        clock.review(self)

    # What it is like

    def state(self) -> str:
        if self._state_in_view:
            return self._state_in_view
        if self.body.dead:
            return "dead"
        script, held = self.script, self.marks.state
        if held:
            for key, state in script.states.items():
                if state.test(self) if state.test else key == held and self._stays(key):
                    return key
        else:
            for key, test in script.tested:
                if test(self):
                    return key
        return self.body.state()

    def look(self) -> View:
        self.allow(MOST_WORK)
        self.now, self.facts = self.body.now, {}
        state = self._state_in_view = self.state()  # Looking changes nothing, and many formulas read it.
        try:
            return display.look(self, state)
        finally:
            self._state_in_view = ""

    # Trying things out

    def try_out(self, roll: Roll, result: Result) -> None:
        """Settle a roll only to see what comes of it, between a `snapshot` and a `restore`."""
        self.facts = {}
        self.note_before()
        self.take_stock()
        self.decide(roll, result)
        self.conclude()

    def snapshot(self) -> "_Snapshot":
        """All that `restore` needs to put it back as it is now."""
        body = self.body
        own = _passing(self), self.facts.copy()
        stored = encode(body.wounds), encode(self.marks), self.record.spared, self.record.rolls_asked
        return stored, (body.rolls[:], body.dead, body.changed_stats.copy(), len(body.said)), own

    def _as_saved(self, waiting: list[Roll]) -> "_Snapshot":
        """A `snapshot` of it before the event at hand. Few events fail, so none is taken at their start."""
        saved = decode(self.saved)
        stored = encode(saved.wounds), encode(saved.marks), saved.spared, saved.rolls_asked
        passing = None, None, False, self.body.now, 0, "", None
        return stored, (waiting, saved.dead, saved.changed_stats, 0), (passing, {})

    def restore(self, snapshot: "_Snapshot") -> None:
        """Put it back as it was."""
        body, record = self.body, self.record
        (wounds, marks, record.spared, record.rolls_asked), (waiting, body.dead, changed, said), own = (
            snapshot
        )
        for name, value in zip(_PASSING, own[0], strict=True):
            setattr(self, name, value)
        self.facts = own[1].copy()
        body.wounds, body.rolls = msgspec.json.decode(wounds, type=self.ruleset.wounds), waiting[:]
        self.marks = record.marks = _read_marks(marks)
        self.work -= len(marks) // 20 + len(waiting)
        del body.said[said:]
        if changed != body.changed_stats:
            body.changed_stats = changed.copy()
            body.stats = self.ruleset.build_stats(body.figures | changed)
            body.prepare()
            pools.read_sheet(self)
        elif self.ruleset.is_file:
            body.prepare()


_Snapshot = tuple[tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]
