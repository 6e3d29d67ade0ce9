"""The events that a client reports, and what each asks of a creature's rules."""

import re
from datetime import UTC, datetime
from secrets import randbelow
from typing import Annotated, Any, ClassVar, Literal, get_args

import msgspec
from msgspec import Meta, Raw, Struct, field

from rules import BadEvent, Creature, Report
from rules.engine.forms import key
from sidecar import limits
from sidecar.protocol import UNREADABLE, Clock, Entry, Id, Note, Seq, Text

Amount = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Figure = Annotated[int, Meta(ge=-limits.HIT_POINTS, le=limits.HIT_POINTS)]

RULE_FILE = "rule-file"
"""The `change` of the tracks that the sidecar makes itself, when a rule file has been edited."""


def _limit_nesting(value: object, levels: int = limits.NESTING) -> None:
    if isinstance(value, dict | list):
        if not levels:
            raise ValueError(f"its values are nested more than {limits.NESTING} levels deep")
        for inner in value.values() if isinstance(value, dict) else value:
            _limit_nesting(inner, levels - 1)


class Event(Struct, tag=str.lower, kw_only=True, omit_defaults=True, gc=False):
    """What every event has. Its `id` makes a repeat harmless."""

    id: Id
    at: datetime | None = None
    user: Text | None = None
    scene: Text | None = None
    combat: Text | None = None
    round: Figure | None = None
    note: Note | None = None

    always_logged: ClassVar[bool] = False
    """Whether it makes an entry even when nothing comes of it."""

    def detail(self, entry: Entry, report: Report) -> None:
        """Add what history remembers of this kind of event."""


class Happening(Event):
    """An event that one creature's rules settle."""

    creature: Id

    def apply(self, creature: Creature) -> Report:
        """Put it to the rules, which may raise `Rejected`."""
        raise NotImplementedError


class Damage(Happening):
    """A hit."""

    amount: Annotated[int, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
    """The rules refuse one below 0, unless to them it is a bonus."""
    location: Text | None = None
    kind: Text | None = None
    critical: bool | None = None
    source: Text | None = None

    always_logged = True

    def apply(self, creature: Creature) -> Report:
        return creature.damage(self.amount, self.location, self.kind, self.critical is True)

    def detail(self, entry: Entry, report: Report) -> None:
        entry.amount, entry.location, entry.source = self.amount, report.location, self.source
        entry.kind, entry.critical = self.kind, self.critical


class Heal(Happening):
    """Points given back to the living."""

    amount: Amount
    location: Text | None = None
    power: Text | None = None
    kind: Text | None = None
    source: Text | None = None

    always_logged = True

    def apply(self, creature: Creature) -> Report:
        if self.power is not None:
            self.power = key(self.power) or None
            if self.power not in (None, "common", "greater"):
                raise BadEvent("The healing's power must be common or greater.")
        return creature.heal(self.amount, self.location, greater=self.power == "greater", kind=self.kind)

    def detail(self, entry: Entry, report: Report) -> None:
        entry.amount, entry.location, entry.source = self.amount, report.location, self.source
        entry.power, entry.kind = self.power, self.kind


class Act(Happening):
    """The GM takes one of the rule set's actions."""

    action: Text
    args: dict[str, Any] | None = None

    always_logged = True

    def __post_init__(self) -> None:
        _limit_nesting(self.args)

    def apply(self, creature: Creature) -> Report:
        return creature.act(self.action, self.args)

    def detail(self, entry: Entry, report: Report) -> None:
        entry.action = key(self.action)


class Turn(Happening):
    """A creature's turn in a fight starts or ends."""

    phase: Literal["start", "end"]
    repeats: Id | None = None
    """The id under which this turn was first played, if the tracker has come to it again."""
    since: Id | None = None
    """The `Mark` made when the tracker went back over it."""

    def apply(self, creature: Creature) -> Report:
        return creature.turn(self.phase)


class Rest(Happening):
    """A creature has rested. The clock is reported apart."""

    seconds: Annotated[float, Meta(ge=0, le=limits.SECONDS)]

    def apply(self, creature: Creature) -> Report:
        return creature.rest(int(self.seconds))


class CombatEnd(Happening, tag="combat-end"):
    """A creature's fight is over."""

    def apply(self, creature: Creature) -> Report:
        return creature.end_combat()


class Follow(Happening):
    """Something outside Woundkeeper, such as the game system, has decided how a creature is."""

    state: Literal["dead", "alive", "stable"]
    source: Text | None = None

    def apply(self, creature: Creature) -> Report:
        return creature.follow(self.state, self.source or "the tabletop")

    def detail(self, entry: Entry, report: Report) -> None:
        entry.source = self.source


class Decide(Happening):
    """A waiting roll is settled: by the dice given, by the sidecar's own, or by a ruling."""

    roll: Id
    choice: Literal["roll", "pass", "fail"]
    rolled: Figure | None = None

    always_logged = True

    def apply(self, creature: Creature) -> Report:
        if self.choice != "roll":
            return creature.decide(self.roll, self.choice)
        # An offer throws 0, which the rules refuse with their own reason.
        thrown = creature.pending(self.roll).throw().cast(randbelow) if self.rolled is None else self.rolled
        return creature.decide(self.roll, thrown)

    def detail(self, entry: Entry, report: Report) -> None:
        roll, result = report.roll, report.result
        assert roll
        assert result
        entry.roll, entry.dice, entry.target, entry.chance = roll.kind, roll.dice, roll.target, roll.chance
        entry.roll_id = roll.id
        entry.rolled, entry.total, entry.ruled = result.rolled, result.total, result.ruled
        entry.remaining = roll.remaining if (roll.remaining or 1) > 1 else None
        if result.passed is not None:
            entry.outcome = "pass" if result.passed else "fail"


class Track(Event):
    """The facts of a creature's sheet. The first for a creature starts its record."""

    creature: Id
    name: Text
    ruleset: Text
    stats: dict[str, Any]
    options: dict[str, Any] | None = None
    npc: bool | None = None
    hp: Figure | None = None
    lost: Figure | None = None
    original: Id | None = field(default=None, name="from")
    stamp: Text | None = None
    new: bool | None = None
    """Only start tracking: two tabs may both do so, and the slower must not undo a hit in between."""
    bar: Text | None = None
    afresh: bool | None = None
    change: Id | None = None
    """The change of set-up that it is part of."""
    reason: Text | None = None

    def __post_init__(self) -> None:
        _limit_nesting(self.stats)
        _limit_nesting(self.options)

    def detail(self, entry: Entry, report: Report) -> None:
        entry.change = self.change


class Untrack(Event):
    """Stop following a creature. Its wounds and history are kept."""

    creature: Id


class Time(Event):
    """The world's clock has moved, forwards or back."""

    now: Clock
    in_order: bool | None = None
    """What it brings waits for the rolls that fell due before, as if the time had passed in steps."""


class Mark(Event):
    """Changes nothing, but gives this moment an id for a later event to name."""


class Undo(Event):
    """Take back an event, and all that has happened to its creature since."""

    event: Id
    creature: Id | None = None

    always_logged = True


class Annotate(Event):
    """Set or clear the GM's note on an entry."""

    seq: Seq


class Malformed(Struct):
    """Stands in for an event that cannot be read, so that it is refused in its turn."""

    id: str | None = None
    message: str = ""


Happenings = Damage | Heal | Act | Turn | Rest | CombatEnd | Follow | Decide
Known = Happenings | Track | Untrack | Time | Mark | Undo | Annotate
TYPES = {kind: str(kind.__struct_config__.tag) for kind in get_args(Known)}
"""The `type` of each."""
_decode = msgspec.json.Decoder(Known).decode


def read_event(raw: Raw) -> Known | Malformed:
    """Decode one event. It never raises."""
    try:
        event: Known = _decode(raw)
        if event.at:
            event.at = event.at.astimezone(UTC) if event.at.tzinfo else event.at.replace(tzinfo=UTC)
    except OverflowError:
        return Malformed(event.id, _explain("`$.at`"))
    except UNREADABLE as error:
        return Malformed(_id_of(raw), _explain(str(error)))
    return event


class _Named(Struct):
    id: str


def _id_of(raw: Raw) -> str | None:
    try:
        return msgspec.json.decode(raw, type=_Named).id
    except UNREADABLE:
        return None


_WANTED = {
    "type": "track, untrack, damage, heal, act, turn, rest, combat-end, follow, time, mark, decide, "
    "undo or annotate",
    "id creature event roll from repeats since change": f"an id of 1 to {limits.TEXT} characters",
    "amount": f"a whole number from 0 to {limits.AMOUNT:,}",
    "hp lost rolled round seq": "a whole number, of no more than nine digits",
    "note": f"text of at most {limits.NOTE:,} characters",
    "at": "a date and time such as 2026-03-14T19:30:00Z",
    "now": "a number of seconds, of no more than fifteen digits",
    "seconds": "a number from 0 up, of no more than fifteen digits",
    "state": "dead, alive or stable",
    "phase": "start or end",
    "choice": "roll, pass or fail",
    "critical npc afresh": "true or false",
    "stats options args": "a set of names, each with its value",
}


def _explain(fault: str) -> str:
    """Say in a GM's words what the decoder found."""
    found = re.search(r"(missing required field `|`\$\.)(\w+)[^`]*`$", fault)
    if not found:
        return f"That is not an event that Woundkeeper can read ({fault[: limits.TEXT]})."
    name = found[2]
    wanted = next(
        (text for names, text in _WANTED.items() if name in names.split()),
        f"text of at most {limits.TEXT} characters",
    )
    missing = "is missing: it " if "missing" in found[1] else ""
    return f"The event's “{name}” {missing}must be {wanted}."
