"""Puts events to a Body, and draws its View. A rule file's own rules extend this."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rules.engine import forms
from rules.engine.body import AnyBody, Cure, Hit, Revival
from rules.engine.errors import BadEvent, NotAllowed
from rules.engine.record import Record
from rules.engine.rolling.dice import Result, Roll
from rules.engine.rolling.outcomes import told
from rules.engine.rolling.throws import Ways
from rules.engine.view import View

if TYPE_CHECKING:
    from rules.engine.ruleset import RuleSet


class Standing(Struct, frozen=True):
    """How a creature stood under the rules that it is leaving, in terms that any rules can take."""

    state: str
    means: str | None
    share_lost: Fraction
    hp: int | None
    max_hp: int | None


class Runner:
    """One creature's Body and record, between `Creature` and the rules."""

    __slots__ = ("body", "fault", "notable", "record", "ruleset", "saved", "scar", "warns")

    def __init__(self, ruleset: "RuleSet", body: AnyBody, record: Record) -> None:
        self.ruleset, self.body, self.record = ruleset, body, record
        self.saved = b""
        """Its record, encoded, as the last event left it."""
        self.scar: str | None = None
        """The lasting injury that the last event left."""
        self.fault: str | None = None
        """Which rule failed during the last event, and why."""
        self.notable = False
        """Whether a rule file's steps had anything to say of the last event."""
        self.warns = True
        """Whether to find out which waiting rolls could kill. The odds have no use for that."""

    def play(self, event: Callable[..., None], args: tuple[Any, ...]) -> None:
        """Run one of the events below, and all that follows from it."""
        before = self.body.hit_points()[0] if self.record.spared else None
        event(*args)
        if before is not None and (self.body.hit_points()[0] or 0) < before:
            self.record.spared = False
        self.review()

    def set_up(self, change: Callable[..., None], *args: Any, sparing: bool = True) -> None:
        """Make a change that is no part of the game, so that it sets off no rule and kills nobody."""
        self.record.spared = sparing
        with self.body.sparing(sparing):
            change(*args)
        self.review()
        if self.record.spared and self.body.needs_turns():  # Or its next turn would kill it.
            self.stabilize()
            self.review()

    def review(self) -> None:
        """Let the Body draw its conclusions, and catch up with the clock."""
        body = self.body
        self._review()
        if not body.dead and (deadline := body.deadline()) and deadline.at <= body.now:
            body.fall_due()
            self._review()

    def _review(self) -> None:
        if self.body.dead:
            self.record.spared = False
        elif self.record.spared:
            with self.body.sparing(True) as deaths:
                self.body.review()
            self.record.spared = bool(deaths)
        else:
            self.body.review()

    def damage(self, hit: Hit) -> None:
        """A hit on the living."""
        self.record.spared = False
        self.body.damage(hit)

    def heal(self, cure: Cure) -> None:
        """A cure for the living."""
        self.body.heal(cure)

    def turn(self, phase: str) -> None:
        """Its turn starts or ends."""
        self.body.turn(phase)

    def rest(self, seconds: int) -> None:
        """It has rested."""
        self.body.rest(seconds)

    def end_combat(self) -> None:
        """Its fight is over. A Body makes nothing of that."""

    def judge(self, roll: Roll, result: Result) -> Result:
        """A result, with any dice that always pass or fail taken into account."""
        return result

    def distinct(self, roll: Roll, ways: Ways, timeless: bool) -> Ways:
        """A roll's totals, with those that come to the same counted as one. `timeless`: no time will pass."""
        return ways

    def effort(self) -> int:
        """The parts of a rule file that have been worked out for this creature."""
        return 0

    def wind_back(self, seconds: int) -> bool:
        """Make every time that it remembers this much earlier, if its Body says which those are."""
        wounds = self.body.wounds
        for name in self.body.clock_fields or ():
            if (time := getattr(wounds, name)) is not None:
                setattr(wounds, name, time - seconds)
        return self.body.clock_fields is not None

    def decide(self, roll: Roll, result: Result) -> None:
        """Take a roll off the queue, and settle it."""
        self.body.rolls = [other for other in self.body.rolls if other is not roll]
        self.body.say(told(roll, result))
        self.record.spared &= result.passed is not False
        self.settle(roll, result)

    def settle(self, roll: Roll, result: Result) -> None:
        """Apply a roll's result."""
        self.body.settle(roll, result)

    def act(self, action: str, args: Mapping[str, Any]) -> None:
        """Take an action that the rule set has, or raise `Rejected`."""
        given = self.arguments(action, args)
        getattr(self.body, self.body.actions[action].method)(*given)

    def arguments(self, action: str, args: Mapping[str, Any]) -> list[Any]:
        """What to call one of the Body's actions with, if it is allowed now."""
        found = self.body.actions.get(action)
        if self.body.dead and not (found and found.when_dead):
            raise NotAllowed(f"“{self.ruleset.label('actions', action)}” cannot be done for the dead.")
        if not found:
            raise NotAllowed("It has nothing that this would change.")
        given = self.read(action, args)
        if refusal := self.body.refusal(action):
            raise NotAllowed(refusal)
        return [forms.build(found.args, self.ruleset.args[action], given)] if found.args else []

    def read(self, action: str, args: Mapping[str, Any]) -> dict[str, Any]:
        """An action's arguments in their plain form."""
        try:
            return forms.read(self.ruleset.args[action], args)
        except forms.Misread as error:
            raise BadEvent(str(error)) from None

    def revive(self, revival: Revival) -> None:
        """Clear its wounds, and bring it back if it is dead."""
        self.body.revive(revival)

    def stabilize(self) -> None:
        """End its dying, if its rules have a way to."""
        body = self.body
        if (found := body.actions.get(body.stabilizer)) and not (found.args or body.refusal(body.stabilizer)):
            getattr(body, found.method)()

    def correct(self, hp: int | None) -> None:
        """Set its hit points, with no hit or cure."""
        if hp is not None and (most := self.body.hit_points()[1]) is not None:
            self.body.set_hp(min(hp, most))

    def take_in(self, was: Standing, hp: int | None) -> None:
        """Let it `arrive`. One that was out of the fight and in no danger stays so."""
        self.set_up(self.arrive, was, hp)
        is_safe = self.ruleset.means(self.state()) == "out" and not self.body.needs_turns()
        if was.means == "out" and not is_safe and (self.body.hit_points()[0] or 0) <= 0:
            self.set_up(self.stabilize)

    def arrive(self, was: Standing, hp: int | None) -> None:
        """Give a fresh creature the nearest wounds to those that it had under other rules."""
        most = self.body.hit_points()[1]
        if most is None:
            self.body.arrive(was.share_lost, was.means)
        elif hp is None:
            self.correct(was.hp if was.max_hp == most else ceil(most * (1 - was.share_lost)))
        else:
            self.correct(hp)

    def look(self) -> View:
        """What can be seen of it now. The dead show only their death and what can be done for them."""
        body, ruleset = self.body, self.ruleset
        hp, max_hp = body.hit_points()
        changes = self.stat_changes() if body.changed_stats else {}
        if body.dead:
            actions = [
                name for name, found in body.actions.items() if found.when_dead and not body.refusal(name)
            ]
            effects = [ruleset.effects["dead"]]
            return View(
                "dead",
                hp,
                max_hp,
                effects,
                {},
                body.values(),
                actions,
                {},
                changes,
                body.rolls[:],
                None,
                None,
            )
        state = self.state()
        effects, actions = [] if state == "unhurt" else [ruleset.effects[state]], []
        for key in body.effects():
            effects.append(ruleset.effects[key])
        for name in body.actions:
            if not body.refusal(name):
                actions.append(name)
        choices = body.open_choices()
        return View(
            state,
            hp,
            max_hp,
            effects,
            body.penalties(),
            body.values(),
            actions,
            {
                name: {arg: ruleset.labelled(ids) for arg, ids in args.items()}
                for name, args in choices.items()
            }
            if choices
            else {},
            changes,
            body.rolls[:],
            body.deadline(),
            body.recovery(),
            body.needs_turns(),
        )

    def stat_changes(self) -> dict[str, Any]:
        """The stats that the rules have changed, and that the sheet has yet to follow."""
        body = self.body
        return {stat: new for stat, new in body.changed_stats.items() if new != body.figures.get(stat)}

    def state(self) -> str:
        """The key of its present state."""
        return "dead" if self.body.dead else self.body.state()
