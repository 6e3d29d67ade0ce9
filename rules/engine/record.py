"""A creature as it is stored."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from rules.engine.rolling.dice import Roll
from rules.engine.view import Effect

FORMAT = 2


class Scar(Struct, frozen=True):
    """A lasting injury's own copy of how it shows, for when the rules in play do not know it."""

    effect: Effect
    penalties: dict[str, int]


class Held(Struct, omit_defaults=True):
    """A condition that a step has given. It ends with the first of its ends that comes, if it has any."""

    key: str
    stacks: int = 1
    name: str = ""
    """What sets it apart from others of its key, such as a table's result."""
    description: str = ""
    location: str | None = None
    for_good: bool = False
    at: int | None = None
    turns: int | None = None
    """How many of its turns are yet to start. It ends at the `phase` of the last."""
    phase: str = "end"
    test: str | None = None
    action: str | None = None
    rolling: bool = False
    """Whether the dice have yet to say how long it lasts."""
    scar: Scar | None = None
    length: int | None = None
    """How long before `at` it began."""


class Delay(Struct):
    """A rule whose steps are put off, with the facts of the event that set it off."""

    rule: str
    at: int
    facts: dict[str, Any]
    length: int | None = None
    """How long before `at` it was put off."""


class Marks(Struct, omit_defaults=True):
    """All that a rule file's own rules remember of a creature."""

    state: str | None = None
    """The state that a step has put it in."""
    conditions: list[Held] = []
    counters: dict[str, int] = {}
    tracks: dict[str, int] = {}
    """The damage on each, as for `locations`."""
    locations: dict[str, int] = {}
    timers: dict[str, int] = {}
    """When each running timer started, or last went off."""
    paused: dict[str, int] = {}
    """The same, for timers that are not running but have a past that matters."""
    delays: list[Delay] = []


class Record(Struct, omit_defaults=True):
    """All that is kept of a creature between events. `wounds` belongs to its Body."""

    format: int
    ruleset: str
    stats: dict[str, Any]
    wounds: Any
    options: dict[str, Any] = {}
    npc: bool = False
    dead: bool = False
    changed_stats: dict[str, Any] = {}
    rolls: list[Roll] = []
    rolls_asked: int = 0
    marks: Marks | None = None
    basis: str | None = None
    """The rule set at the bottom of `ruleset`, if that is another."""
    edition: str | None = None
    """Of the house rule files that it was stored under."""
    bar: str | None = None
    """The client's name for where its hit points are read."""
    spared: bool = False
    """Its rules would have it dead, but only because of a change of set-up."""
    former: dict[str, Raw] = {}
    """Its records under earlier set-ups, for as long as nothing has happened to it since."""
    injuries: dict[str, Any] = {}
    """Only in format 1."""


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Record).decode
