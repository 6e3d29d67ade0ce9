"""Answers a tab's questions about history, without holding up anyone's hits."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from time import perf_counter
from typing import Annotated, TypeVar

from msgspec import Meta, Raw

from rules import Library
from sidecar import log
from sidecar.history import index
from sidecar.history.campaigns import Member, cast
from sidecar.history.query import Query, search
from sidecar.history.summary import Summary, Tally
from sidecar.live.downloads import AskDownload, AskExport, Downloads
from sidecar.live.pacing import let_frames_through
from sidecar.protocol import Frame, Id, read_entry
from sidecar.storage.store import Store

PAGE, LONGEST_PAGE = 100, 1000
CAST_NPCS = 500

_TURN_SECONDS = 0.0003
_GIVE_WAY_SECONDS = 0.02
_LULL_SECONDS, _LONGEST_WAIT_SECONDS = 1, 30

T = TypeVar("T")


class History(Query, tag="history", kw_only=True):
    """Ask for a page of entries, newest first."""

    limit: Annotated[int, Meta(ge=1)] | None = None


class AskSummary(Frame, tag="summary"):
    """Ask what one creature has been through."""

    creature: Id


class AskCast(Frame, tag="cast"):
    """Ask who is or was tracked."""


Question = History | AskSummary | AskCast | AskExport | AskDownload


class Page(Frame):
    """Some entries, and where the next page starts if there is one."""

    entries: list[Raw]
    next: int | None


class Summed(Frame, tag="summary"):
    """The answer to `AskSummary`."""

    creature: str
    summary: Summary


class Cast(Frame):
    """The answer to `AskCast`."""

    creatures: list[Member]


class Historian:
    """One tab's."""

    def __init__(self, store: Store, library: Library) -> None:
        self.store, self.library = store, library
        self.downloads = Downloads(store)

    async def answer(self, asked: Question) -> Frame:
        """Work out the answer in slices, giving way to hits between them."""
        if isinstance(asked, History):
            return await self._page(asked)
        if isinstance(asked, AskSummary):
            return await self._summary(asked.creature)
        if isinstance(asked, AskCast):
            return await self._cast()
        return await self.downloads.answer(asked)

    async def _page(self, asked: History) -> Page:
        limit, found = min(asked.limit or PAGE, LONGEST_PAGE), []
        async with aclosing(_paced(search(self.store, asked, newest_first=True))) as slices:
            async for more in slices:
                found += more
                if len(found) > limit:
                    break
        following = found[limit - 1][0] if len(found) > limit else None
        return Page([Raw(entry) for _, entry in found[:limit]], following)

    async def _summary(self, creature: str) -> Summed:
        tally = Tally(self.library)
        async for found in _paced(search(self.store, Query(creature=creature))):
            for _, entry in found:
                tally.add(read_entry(entry))
        return Summed(creature, tally.summary())

    async def _cast(self) -> Cast:
        members = [member async for member in _paced(cast(self.store))]
        return Cast([one for one in members if not one.npc] + [one for one in members if one.npc][:CAST_NPCS])


async def _paced(slices: Iterable[T]) -> AsyncGenerator[T, None]:
    """Let the event loop turn between slices. In a thread, the work would keep the GIL far longer."""
    began = perf_counter()
    for found in slices:
        yield found
        if perf_counter() - began > _TURN_SECONDS:
            await let_frames_through()
            began = perf_counter()


async def _lull(database: sqlite3.Connection) -> None:
    """Wait for a moment in which nothing is stored. A busy sidecar may have none, so not for ever."""
    for _ in range(_LONGEST_WAIT_SECONDS // _LULL_SECONDS):
        changes = database.total_changes
        await asyncio.sleep(_LULL_SECONDS)
        if changes == database.total_changes:
            return


async def keep_index(database: sqlite3.Connection) -> None:
    """Follow the log for as long as the sidecar runs, in the lulls, and give way when hits arrive."""
    looked = -1
    while True:
        await _lull(database)
        if looked == database.total_changes:
            continue
        looked = database.total_changes
        try:
            for store in index.behind(database):
                for _ in index.catch_up(store):
                    changes = database.total_changes
                    await let_frames_through()
                    if changes != database.total_changes:
                        await asyncio.sleep(_GIVE_WAY_SECONDS)
        except Exception as error:  # Searches stay exact without it, and the next hit brings another try.
            log.warning("history index put off", cause=str(error))
            looked = database.total_changes
