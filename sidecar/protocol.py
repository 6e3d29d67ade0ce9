"""The frames of protocol version 1, and the Views and Entries that they carry."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

import rules
from sidecar import limits

PROTOCOL = 1
UNTRACKED = "untracked"

Id = Annotated[str, Meta(min_length=1, max_length=limits.TEXT)]
Text = Annotated[str, Meta(max_length=limits.TEXT)]
Note = Annotated[str, Meta(max_length=limits.NOTE)]
Clock = Annotated[float, Meta(ge=-limits.SECONDS, le=limits.SECONDS)]
Seq = Annotated[int, Meta(ge=0, le=2**53)]

UNREADABLE = (msgspec.DecodeError, RecursionError)
"""What decoding raises, for JSON that is malformed, of the wrong shape, or nested without end."""

encode = msgspec.json.Encoder().encode


class View(rules.View):
    """What the rules see of a creature, and who it is."""

    id: str = ""
    name: str = ""
    ruleset: str = ""
    npc: bool = False
    revision: int = 0
    stamp: str | None = None
    frozen: str | None = None


class Entry(Struct, omit_defaults=True, gc=False):
    """One line of history."""

    seq: int
    event: str
    type: str
    creature: str
    name: str
    at: datetime
    clock: int
    user: str | None
    text: str
    undone: bool
    ruleset: str
    npc: bool
    state_before: str
    state_after: str
    state_label: str
    hp: int | None = None
    max_hp: int | None = None
    scar: str | None = None
    scene: str | None = None
    combat: str | None = None
    round: int | None = None
    note: str | None = None
    amount: int | None = None
    location: str | None = None
    kind: str | None = None
    critical: bool | None = None
    power: str | None = None
    source: str | None = None
    action: str | None = None
    roll: str | None = None
    dice: str | None = None
    rolled: int | None = None
    total: int | None = None
    target: int | None = None
    chance: float | None = None
    remaining: int | None = None
    outcome: Literal["pass", "fail"] | None = None
    ruled: bool | None = None
    undid_from: int | None = None
    roll_id: str | None = None
    fault: str | None = None
    change: str | None = None


read_entry = msgspec.json.Decoder(Entry).decode


class Frame(Struct, tag=str.lower):
    """Its `type` is its class's name."""


# From a client


class Hello(Frame):
    """A connection's first frame: who it is, and for which campaign."""

    protocol: int
    campaign: Id
    secret: str | None = None
    user: Text | None = None
    title: Text | None = None
    clock: Clock | None = None
    observer: bool | None = None
    rulesets: list[Text] | None = None


class Events(Frame):
    """What has happened at the table, in order."""

    events: Annotated[list[Raw], Meta(max_length=limits.EVENTS_IN_FRAME)]
    """Left unread here, so that a malformed event does not stop the rest."""


class Claim(Frame):
    """Make this tab the one that writes to Foundry."""


class AskPreview(Frame, tag="preview"):
    """Ask what an undo would take back."""

    creature: Id
    event: Id | None = None


class AskCheck(Frame, tag="check"):
    """Ask whether a rule set takes these options, and these stats or else its sample's."""

    ruleset: Text
    options: dict[str, Any] | None = None
    stats: dict[str, Any] | None = None


class AskRehearsal(Frame, tag="rehearse"):
    """Ask what these `track` events would do."""

    events: Annotated[list[Raw], Meta(max_length=limits.EVENTS_IN_FRAME)]


class RollTables(Frame, tag="roll-tables"):
    """A RollTable's export, and any that it leads to, for the workshop to lay over `ruleset`."""

    tables: Annotated[list[str], Meta(min_length=1)]
    ruleset: Text


# From the sidecar. Entries are sent as they are stored, already encoded.


class Notice(Struct):
    """Something that the GM must be shown for as long as it stands."""

    code: Literal["damage", "backups"]
    message: str


class AddOn(Struct):
    """Rules that can be laid over a rule set, by joining their ids with “+”."""

    id: str
    name: str
    about: str


class Welcome(Frame):
    """The answer to a hello: all that a tab needs to start."""

    protocol: int
    version: str
    store: str
    seq: int
    lead: bool
    leader: str | None
    clock: int
    rulesets: Raw
    problems: list[rules.Problem]
    creatures: list[View]
    notices: list[Notice]
    add_ons: list[AddOn]
    branch: str


class Rejection(Struct):
    """Why one event was turned down."""

    id: str | None
    code: str
    message: str


class Update(Frame):
    """The answer to `Events`, sent once they are on disk."""

    accepted: list[str]
    rejected: list[Rejection]
    creatures: list[View]
    entries: list[Raw]
    clock: int


class Changed(Frame):
    """What another tab's events, or a changed rule file, have altered."""

    creatures: list[View]
    entries: list[Raw]
    clock: int


class Lead(Frame, omit_defaults=True):
    """Whether this tab leads. One that takes over is given every View."""

    lead: bool
    leader: str | None
    creatures: list[View] | None = None


class Leader(Frame, omit_defaults=True):
    """The lead has passed between other tabs, or the notices have changed."""

    leader: str | None
    notices: list[Notice] | None = None
    """Not a frame of their own, which the first release's module would take for an answer."""


class Preview(Frame):
    """The entries that an undo would strike and the View that it would leave, or why it cannot be done."""

    creature: str
    event: str | None
    entries: list[Raw]
    view: View | None
    refusal: str | None


class Rehearsed(Struct):
    """One creature before and after a change of set-up. `text` is its entry's, if it would make one."""

    creature: str
    name: str
    before: View | None
    after: View | None
    text: str
    refusal: str | None


class Rehearsal(Frame):
    """The answer to `AskRehearsal`, in the same order."""

    creatures: list[Rehearsed]


class Check(Frame):
    """Why the options do not fit, if they do not."""

    refusal: str | None
    description: dict[str, Any] | UnsetType = UNSET
    """Of a rule set with add-ons."""


class Held(Frame):
    """The answer to `RollTables`: they wait for the next workshop page to open."""


class Rulesets(Frame):
    """The rule files have changed, or add-ons have been laid over a rule set."""

    rulesets: Raw
    problems: list[rules.Problem]
    creatures: list[View]
    add_ons: list[AddOn]


class Error(Frame):
    """A whole frame could not be read or stored, and nothing was changed."""

    code: Literal["bad-frame", "storage"]
    message: str
