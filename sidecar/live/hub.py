"""Seats each connection at its campaign's table, and answers its frames in order."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from math import floor
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from rules import Creature, Library, Rejected
from sidecar import __version__, limits, log
from sidecar.campaign.campaign import Campaign
from sidecar.campaign.rehearsal import rehearsing
from sidecar.errors import Trouble
from sidecar.live.descriptions import Catalogue, note_combined
from sidecar.live.gate import TOO_MANY, Gate, Refused, read_hello
from sidecar.live.historian import Historian, Question
from sidecar.live.pacing import in_turns
from sidecar.live.tabs import Tab, Table
from sidecar.protocol import (
    PROTOCOL,
    UNREADABLE,
    AskCheck,
    AskPreview,
    AskRehearsal,
    Changed,
    Check,
    Claim,
    Error,
    Events,
    Frame,
    Held,
    Hello,
    Leader,
    Notice,
    Rehearsal,
    RollTables,
    Rulesets,
    Update,
    Welcome,
    encode,
)
from sidecar.storage.database import is_damage
from sidecar.storage.store import Store, store_id

Play = Events | Claim | AskPreview | AskRehearsal
Request = Play | AskCheck | RollTables | Question
_decode = msgspec.json.Decoder(Request).decode

STORAGE_FAULTS = (sqlite3.Error, msgspec.DecodeError)
"""The database cannot be used, or a row in it cannot be read."""


class Hub:
    """A campaign is in memory while it has a tab."""

    def __init__(self, library: Library, secret: str, on_damage: Callable[[], None]) -> None:
        self.library, self._on_damage = library, on_damage
        self.notices: list[Notice] = []
        self.database: sqlite3.Connection | None = None
        self.closed_because = ""
        """What a tab is told while there is no database."""
        self.gate = Gate(secret)
        self.tables: dict[str, Table] = {}
        self.roll_tables: RollTables | None = None
        """The last to have been handed over, until the workshop takes them."""
        self._shut: dict[str | None, str] = {}
        self._store_id = self._restored = ""
        self._catalogue = Catalogue(library)

    def open(self, database: sqlite3.Connection, restored: str = "") -> None:
        """Serve this database's campaigns, until `close`. `restored` is new with each restore."""
        self.database, self._store_id, self._restored = database, store_id(database), restored

    async def close(self, because: str) -> None:
        """Show every tab out, and close the database."""
        database, self.database, self.closed_because = self.database, None, because
        await asyncio.gather(*(table.clear(because) for table in self.tables.values()))
        if database:
            database.close()

    @asynccontextmanager
    async def shut(self, campaign: str | None, because: str) -> AsyncIterator[None]:
        """Keep one campaign's tabs out, and so the campaign out of memory. With None, every campaign's."""
        self._shut[campaign] = because
        try:
            tables = [table for id, table in self.tables.items() if campaign in (id, None)]
            await asyncio.gather(*(table.clear(because) for table in tables))
            yield
        finally:
            del self._shut[campaign]

    async def attend(self, socket: ServerConnection) -> None:
        """Serve one connection to its end."""
        try:
            await self._seat(socket, await self.gate.admit(socket, read_hello))
        except Refused as refused:
            await socket.close(refused.code, refused.reason)
        except ConnectionClosed:
            pass
        except Exception as error:
            log.error("connection failed", exc_info=error)
            await socket.close(CloseCode.INTERNAL_ERROR)

    async def tidy(self) -> None:
        """Called each second."""
        self.gate.forget_old_guesses()
        if self.library.reload():
            self._catalogue = Catalogue(self.library)
            await asyncio.gather(*map(self._new_rules, self.tables.values()))

    def give_notice(self, notices: list[Notice]) -> None:
        """Tell every tab, now and as it joins, of all that stands."""
        self.notices = notices
        for table in self.tables.values():
            table.tell(Leader(table.leader, notices))

    async def _seat(self, socket: ServerConnection, hello: Hello) -> None:
        async with self._refusing(socket):
            table = self.tables[hello.campaign] = self._table(hello)
        tab, historian = Tab(socket, hello), Historian(table.campaign.store, self.library)
        table.present.add(tab)
        try:
            async with self._refusing(socket), table.turn:
                await in_turns(table.campaign.roster.loading())
                await in_turns(table.campaign.storing_refits())
                welcome = self._welcome(table, tab, hello.rulesets or [])
            await tab.send(welcome)
            log.info("connected", campaign=hello.title or hello.campaign, user=hello.user)
            while True:
                await tab.send(await self._answer(table, tab, historian, await socket.recv()))
                table.campaign.answered()
                await asyncio.sleep(0)  # A client with many frames waiting takes turns with the others.
        finally:
            await table.leave(tab)
            if not table.present:
                del self.tables[hello.campaign]
            await historian.downloads.close()
            tab.gone.set()

    @asynccontextmanager
    async def _refusing(self, socket: ServerConnection) -> AsyncIterator[None]:
        try:
            yield
        except STORAGE_FAULTS as error:
            await socket.send(encode(self._storage_error(error)), text=True)
            raise Refused(CloseCode.TRY_AGAIN_LATER, "The sidecar cannot use its database.") from None
        except Trouble as trouble:
            raise Refused(TOO_MANY, str(trouble)) from None

    def _welcome(self, table: Table, tab: Tab, wanted: list[str]) -> Welcome:
        campaign, views = table.campaign, table.campaign.roster.views()
        self._describe(table, [*wanted, *(view.ruleset for view in views)])
        seq = campaign.store.last_seq(entries_only=True)
        table.join(tab)
        return Welcome(
            PROTOCOL,
            __version__,
            self._store_id,
            seq,
            tab is table.lead,
            table.leader,
            campaign.clock,
            self._catalogue.rulesets(table.combined),
            self.library.problems,
            views,
            self.notices,
            self._catalogue.add_ons,
            f"{self._restored}/{campaign.store.key}",
        )

    def _table(self, hello: Hello) -> Table:
        shut = self._shut.get(hello.campaign) or self._shut.get(None)
        if shut or not self.database:
            raise Refused(CloseCode.TRY_AGAIN_LATER, shut or self.closed_because)
        table = self.tables.get(hello.campaign) or Table(
            Campaign(
                Store.open(self.database, hello.campaign, floor(hello.clock or 0)), self.library, loaded=False
            )
        )
        if len(table.present) >= limits.TABS:
            raise Trouble(f"This campaign has {limits.TABS} connections, which is the limit.")
        if hello.title:
            with suppress(sqlite3.Error):  # The next hello brings the title again.
                table.campaign.store.set_title(hello.title)
        return table

    async def _answer(self, table: Table, tab: Tab, historian: Historian, raw: str | bytes) -> Frame:
        if not isinstance(raw, str):
            return Error("bad-frame", "Frames must be text messages.")
        try:
            frame: Request = _decode(raw)
        except UNREADABLE as error:
            return Error("bad-frame", f"The sidecar cannot read that frame: {str(error)[: limits.TEXT]}.")
        try:
            if isinstance(frame, Play):
                async with table.turn:
                    answer = await _play(table, tab, frame)
                    if isinstance(answer, Update):
                        self._describe(table, [view.ruleset for view in answer.creatures])
                    return answer
            if isinstance(frame, AskCheck):
                async with table.turn:
                    return self._check(table, frame)
            if isinstance(frame, RollTables):
                self.roll_tables = frame
                return Held()
            return await historian.answer(frame)
        except STORAGE_FAULTS as error:
            return self._storage_error(error)

    def _storage_error(self, error: Exception) -> Error:
        log.error("storage failed", cause=str(error))
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if is_damage(error):
            code = sqlite3.SQLITE_CORRUPT
            self._on_damage()
        return Error("storage", f"The sidecar cannot save: {_CAUSES.get(code, error)}. Nothing was changed.")

    def _check(self, table: Table, asked: AskCheck) -> Check:
        """Try the options on a creature, the sample if need be, since some are judged only with stats."""
        description: dict[str, Any] | UnsetType = UNSET
        try:
            ruleset = self.library.find(asked.ruleset)
            self._describe(table, [ruleset.id])
            description = ruleset.describe() if ruleset.id in table.combined else UNSET
            stats = ruleset.file.sample.stats if asked.stats is None else asked.stats
            Creature(ruleset, stats, options=asked.options)
        except Rejected as refusal:
            return Check(str(refusal), description)
        return Check(None, description)

    def _describe(self, table: Table, ids: list[str]) -> None:
        """Tell a table's tabs of any of these rule sets that they have not heard of."""
        if note_combined(table.combined, ids) and table.tabs:
            self._tell_rules(table)

    def _tell_rules(self, table: Table) -> None:
        rulesets, views = self._catalogue.rulesets(table.combined), table.campaign.roster.views()
        table.tell(Rulesets(rulesets, self.library.problems, views, self._catalogue.add_ons))

    async def _new_rules(self, table: Table) -> None:
        campaign = table.campaign
        async with table.turn:
            changed = await in_turns(campaign.roster.reopening(campaign.clock))
            entries = await in_turns(campaign.storing_refits())
            self._tell_rules(table)
            if changed:
                table.tell(Changed(changed, entries, campaign.clock))


async def _play(table: Table, tab: Tab, frame: Play) -> Frame:
    campaign = table.campaign
    if isinstance(frame, Claim):
        return table.claim(tab)
    if isinstance(frame, AskPreview):
        return campaign.preview(frame.creature, frame.event)
    if isinstance(frame, AskRehearsal):
        return Rehearsal(await in_turns(rehearsing(campaign.roster, frame.events, campaign.clock)))
    update = await in_turns(campaign.applying(frame.events, tab.user))
    if len(table.tabs) > 1 and (news := campaign.news()):
        table.tell(news, but=tab)
    return update


_CAUSES = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_BUSY: "another program has locked its database",
    sqlite3.SQLITE_READONLY: "its data folder has become read-only",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_CORRUPT: "its database is damaged; run `woundkeeper doctor`",
}
