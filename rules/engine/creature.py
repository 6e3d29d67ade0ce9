"""A creature under a rule set: what every rule set has in common, and all-or-nothing events."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct, structs

from rules.engine import forms
from rules.engine.body import AnyBody, Cure, Hit
from rules.engine.errors import BadEvent, BadStats, Dead, StaleRoll
from rules.engine.record import FORMAT, Record, decode, encode
from rules.engine.rolling import outcomes
from rules.engine.rolling.dice import Result, Roll, signed
from rules.engine.ruleset import RuleSet
from rules.engine.runner import Standing
from rules.engine.view import View


class Report(Struct):
    """What an event came to. `text` gives the reason, with its numbers."""

    text: str = ""
    location: str | None = None
    roll: Roll | None = None
    result: Result | None = None
    scar: str | None = None
    fault: str | None = None
    """If a rule failed: its line, and why. The event counts without that rule."""
    notable: bool = False
    """Whether it belongs in the history even if the creature looks the same, as a rule's note does."""


def withdrawals(before: Sequence[Roll], after: Sequence[Roll]) -> list[str]:
    """A sentence for each roll that a change of set-up has taken off the queue."""
    waiting = {roll.id for roll in after}
    gone = [roll for roll in before if roll.id not in waiting]
    told = dict.fromkeys(f"“{roll.label}” is withdrawn: the rules no longer ask for it." for roll in gone)
    return [
        *told,
        *(f"A hit of {roll.holds} waited for it: enter that again." for roll in gone if roll.holds),
    ]


class Creature:
    """Each event returns a `Report`, or raises `Rejected` and changes nothing.

    Events happen at the time in `now`. Rolls are numbered from 1 unless `roll_id` makes their ids.
    `bar` names where `hp` was read, for `refit`.
    """

    _stored: bytes

    def __init__(
        self,
        ruleset: RuleSet,
        stats: Mapping[str, Any],
        *,
        options: Mapping[str, Any] | None = None,
        npc: bool = False,
        hp: int | None = None,
        now: int = 0,
        roll_id: Callable[[], str] | None = None,
        bar: str | None = None,
    ) -> None:
        self.ruleset, self.now, self._roll_id = ruleset, now, roll_id
        record = Record(FORMAT, ruleset.id, dict(stats), {}, dict(options or {}), npc)
        self._open(structs.replace(record, basis=ruleset.basis, bar=bar))
        self._run(lambda: self.runner.set_up(self.runner.correct, hp, sparing=False))

    @classmethod
    def load(
        cls,
        ruleset: RuleSet,
        stored: bytes,
        *,
        stats: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        now: int = 0,
        roll_id: Callable[[], str] | None = None,
    ) -> Self:
        """Bring back what `dump` returned. Raises `BadStats` if the rule set no longer fits it.

        `stats` and `options` then stand in for the stored ones, so that its wounds can be kept.
        """
        creature = cls.__new__(cls)
        creature.ruleset, creature.now, creature._roll_id = ruleset, now, roll_id
        record = decode(stored)
        if stats is None:
            creature._open(record)
            creature._stored = stored
        else:
            record.stats, record.options = dict(stats), dict(options or {})
            creature._open(record)
        return creature

    def dump(self) -> bytes:
        """All that must be stored for `load` to bring it back, waiting rolls included."""
        return self._stored

    def view(self) -> View:
        """Its present condition. Later events leave the returned View as it is."""
        return self._view

    def track(
        self,
        stats: Mapping[str, Any],
        *,
        options: Mapping[str, Any] | None = None,
        npc: bool = False,
        hp: int | None = None,
    ) -> Report:
        """Replace the facts from its sheet, and keep its wounds. This never kills or revives it."""
        return self._run(self._track, stats, options or {}, npc, hp)

    def arrive(self, was: Standing, hp: int | None) -> Report:
        """For `refit`: take on the nearest wounds to those that it had under other rules."""
        return self._run(self.runner.take_in, was, hp)

    def damage(
        self, amount: int, location: str | None = None, kind: str | None = None, critical: bool = False
    ) -> Report:
        """Hit it. A hit on the dead is accepted, and changes nothing."""
        location = self._locate(amount, location, self._body.least_hit)
        report = self._play(self._damage, Hit(amount, location, kind, critical))
        report.location = location
        return report

    def heal(
        self, amount: int, location: str | None = None, *, greater: bool = False, kind: str | None = None
    ) -> Report:
        """Give it back points. Raises `Dead` for the dead, whom only `revive` brings back."""
        location = self._locate(amount, location)
        if self._body.dead:
            raise Dead("Healing does nothing for the dead. Use Revive to bring it back.")
        report = self._play(self._heal, Cure(amount, location, greater, kind))
        report.location = location
        return report

    def act(self, action: str, args: Mapping[str, Any] | None = None) -> Report:
        """Take one of the actions that its View lists."""
        runner, name = self.runner, forms.key(action)
        if name not in self.ruleset.args:
            known = ", ".join(self.ruleset.args)
            raise BadEvent(f"{self.ruleset.name} has no action “{action}”. It has {known}.")
        if name == "revive":
            given = runner.arguments(name, args or {})
            return self._play_as(lambda: runner.set_up(runner.revive, *given, sparing=False))
        return self._play(runner.act, name, args or {})

    def follow(self, state: Literal["dead", "alive", "stable"], source: str) -> Report:
        """Go along with what has been decided outside these rules. Coming back to life keeps its wounds."""
        body, before = self._body, self._view.state
        if state == "dead" and not body.dead:
            report = self._play(body.die, "It is dead.")
        elif state == "alive" and body.dead:
            report = self._play_as(self.runner.set_up, setattr, body, "dead", False)
        elif state == "stable" and self.ruleset.means(before) in ("out", "danger"):
            report = self._play(self.runner.stabilize)
        else:
            return Report()
        report.text = f"Marked {state} by {source}. {report.text}".strip()
        return report

    def turn(self, phase: Literal["start", "end"]) -> Report:
        """Its turn in a fight starts or ends. The dead ignore it."""
        return Report() if self._body.dead else self._play(self.runner.turn, phase)

    def rest(self, seconds: int) -> Report:
        """It has rested for so long. This does not move the clock."""
        return Report() if self._body.dead else self._play(self.runner.rest, seconds)

    def end_combat(self) -> Report:
        """Its fight is over, which ends whatever lasts for turns."""
        return Report() if self._body.dead else self._play(self.runner.end_combat)

    def time(self, now: int, *, in_order: bool = False) -> Report:
        """Set the clock, and let whatever is due by then happen: `in_order`, not before earlier rolls."""
        self.now, self._body.in_order = now, in_order
        deadline = self._view.deadline
        return self._play(lambda: None) if deadline and deadline.at <= now else Report()

    def pending(self, roll: str) -> Roll:
        """The waiting roll with this id, or else `StaleRoll`."""
        for waiting in self._body.rolls:
            if waiting.id == roll:
                return waiting
        raise StaleRoll("That roll has already been settled or withdrawn.")

    def decide(self, roll: str, outcome: int | Literal["pass", "fail"]) -> Report:
        """Settle a roll with what its dice show, before the modifier, or with the GM's ruling."""
        waiting = self.pending(roll)
        result = (
            outcomes.ruling(waiting, outcome == "pass")
            if isinstance(outcome, str)
            else outcomes.throw(waiting, outcome)
        )
        result = self.runner.judge(waiting, result)
        report = self._play(self.runner.decide, waiting, result)
        report.roll, report.result = waiting, result
        return report

    def reissue_rolls(self) -> None:
        """Give its pending rolls new ids, as a copy of it needs."""
        self._body.rolls = [structs.replace(roll, id=self._next_roll_id()) for roll in self._body.rolls]
        self._record.former = {}
        self._save()

    def branch(self) -> Self:
        """A copy to try an event on, made without reading its sheet or drawing its View again."""
        twin = copy(self)
        twin._embody(decode(self._stored))
        twin.runner.saved = self.runner.saved
        return twin

    def wind_back(self, seconds: int) -> None:
        """For `odds`: where its rules allow, make it as if all had happened this much earlier."""
        if self.runner.wind_back(seconds):
            self.now = self._body.now = self.now - seconds
            self._save()

    def _open(self, record: Record) -> None:
        ruleset = self.ruleset
        record.stats, record.options = ruleset.read_stats(record.stats), ruleset.read_options(record.options)
        self._embody(record)
        self._save()

    def _embody(self, record: Record) -> None:
        ruleset = self.ruleset
        ruleset.upgrade(record)
        try:
            wounds = msgspec.convert(record.wounds, ruleset.wounds)
        except msgspec.ValidationError:
            wounds = None
        if wounds is None or record.format > FORMAT or (record.basis or record.ruleset) != ruleset.basis:
            raise BadStats(f"Its wounds were recorded under other rules than {ruleset.name} now has.")
        record.ruleset, record.basis = ruleset.id, None if ruleset.basis == ruleset.id else ruleset.basis
        record.edition = ruleset.edition
        options = ruleset.build_options(record.options)
        body: AnyBody = ruleset.body(ruleset, record.stats, options, wounds, record.npc, self._next_roll_id)
        body.now, body.dead, body.rolls = self.now, record.dead, record.rolls
        body.changed_stats = record.changed_stats
        if body.changed_stats:
            body.stats = ruleset.build_stats(record.stats | body.changed_stats)
        body.prepare()
        self._record, self._body = record, body
        self.runner = ruleset.runner(body, record)

    def _next_roll_id(self) -> str:
        if self._roll_id:
            return self._roll_id()
        self._record.rolls_asked += 1
        return str(self._record.rolls_asked)

    def _play(self, event: Callable[..., None], *args: Any) -> Report:
        if self._record.former:
            return self._play_as(self.runner.play, event, args)
        return self._run(self.runner.play, event, args)

    def _play_as(self, run: Callable[..., None], *args: Any) -> Report:
        """Once the game has changed it, an earlier set-up's record is out of date."""
        if not self._record.former:
            return self._run(run, *args)
        before = encode(self._record)
        report = self._run(run, *args)
        if self._stored != before:
            self._record.former = {}
            self._stored = encode(self._record)
        return report

    def _run(self, run: Callable[..., None], *args: Any) -> Report:
        before, stored = self._view, self._stored
        self._body.now = self.now
        try:
            run(*args)
            self._save()
        except Exception:
            self._open(decode(stored))
            raise
        view, said = self._view, self._body.said
        if view.hp is not None and (view.hp != before.hp or view.max_hp != before.max_hp):
            said.append(f"{self.ruleset.effects[view.state].label}, at {signed(view.hp)} of {view.max_hp}.")
        elif view.state != before.state:
            now = f"Now {self.ruleset.effects[view.state].label}."
            last = next((sentence for sentence in reversed(said) if "Now " in sentence), "")
            said += [] if last.endswith(now) else [now]
        runner = self.runner
        report = Report(" ".join([*said, runner.fault] if runner.fault else said))
        if runner.notable or runner.fault:
            report.scar, report.fault, report.notable = runner.scar, runner.fault, True
            runner.scar, runner.fault, runner.notable = None, None, False
        said.clear()
        return report

    def _save(self) -> None:
        body, record = self._body, self._record
        record.wounds, record.dead, record.rolls = body.wounds, body.dead, body.rolls
        record.changed_stats = body.changed_stats
        self._view = self.runner.look()
        self._stored = self.runner.saved = encode(record)

    def _track(self, stats: Mapping[str, Any], options: Mapping[str, Any], npc: bool, hp: int | None) -> None:
        record = decode(self._stored)
        sheet = self.ruleset.read_stats(stats)
        record.changed_stats = {
            stat: figure
            for stat, figure in record.changed_stats.items()
            if stat not in sheet or sheet[stat] == record.stats.get(stat)
        }
        record.stats, record.options, record.npc = sheet, dict(options), npc
        waiting = self._view.rolls
        self._open(record)
        self.runner.set_up(self.runner.correct, hp)
        self._body.said += withdrawals(waiting, self._body.rolls)

    def _locate(self, amount: int, location: str | None, least: int = 0) -> str | None:
        if not least <= amount <= forms.LARGEST:
            raise BadEvent(f"The “amount” must be a whole number from {signed(least)} to {forms.LARGEST:,}.")
        if not (field := self.ruleset.location):
            return location
        try:
            found: str | None = forms.read([field], {"location": location}).get("location", field.default)
        except forms.Misread as error:
            raise BadEvent(str(error)) from None
        return found

    def _damage(self, hit: Hit) -> None:
        body = self._body
        if body.dead:
            body.say(f"A hit of {hit.amount} changes nothing: it is already dead.")
        elif hit.amount or not body.bar:
            self.runner.damage(hit)
        else:
            body.say("A hit for no damage.")

    def _heal(self, cure: Cure) -> None:
        if cure.amount or not self._body.bar:
            self.runner.heal(cure)
        else:
            self._body.say("Healed by nothing.")
