"""One campaign's rows in the database. Each is sealed as it is written, and verified as it is read."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

from sidecar import limits
from sidecar.errors import Trouble
from sidecar.storage.saved import read_saved
from sidecar.storage.schema import select
from sidecar.storage.seals import BrokenSeal, all_sealed, seal, sealed, verified

SEQ_BITS = 32

NewRow = tuple[int, str, bytearray, str | None, int | None, bytearray | None, bytearray | None, int]
"""The columns of `log`, up to its seal. sqlite3 binds a bytearray much faster than bytes."""


class Row(NamedTuple):
    """One accepted event, with its creature's state afterwards and its entry, all still encoded."""

    seq: int
    event: str
    body: bytes
    creature: str | None
    previous: int | None
    state: bytes | None
    entry: bytes | None
    undone: bool


class Details(NamedTuple):
    """A row of the table `campaign`."""

    key: int
    id: str
    title: str | None
    clock: int
    indexed: int


_LOG, _CAMPAIGN = select("log"), select("campaign")
_ROW, _BATCH = "(?, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?, ?)", 25
_INSERT = f"INSERT INTO log VALUES {_ROW}"
# A failure ends the whole transaction anyway. OR FAIL spares SQLite a journal to take back one statement.
_INSERT_BATCH = f"INSERT OR FAIL INTO log VALUES {', '.join([_ROW] * _BATCH)}"
_MOVE_HEADS = """
    REPLACE INTO creature SELECT ?, creature, place, 1 FROM log
    WHERE place BETWEEN ? AND ? AND creature NOT NULL ORDER BY place
"""


def row_from(stored: tuple[Any, ...]) -> Row:
    """What `select("log")` found, once verified."""
    place, *rest = verified(stored)
    return Row(place % 2**SEQ_BITS, *rest)


def store_id(database: sqlite3.Connection) -> str:
    """The id by which a world knows that this is the database that it was paired with."""
    return str(verified(database.execute(select("store")).fetchone())[0])


class Store:
    """Writes join the open transaction, which `with store.database` commits."""

    def __init__(self, database: sqlite3.Connection, key: int, clock: int) -> None:
        self.database, self.key, self.clock = database, key, clock
        self.origin = key << SEQ_BITS
        """A row's place is this plus its seq."""
        self.end = self.origin + 2**SEQ_BITS

    @classmethod
    def open(cls, database: sqlite3.Connection, campaign: str, clock: int = 0) -> Self:
        """Find a campaign, or start it at this time on the clock."""
        with database:
            return cls.find(database, campaign) or cls.start(database, campaign, None, clock)

    @classmethod
    def find(cls, database: sqlite3.Connection, campaign: str) -> Self | None:
        """The campaign with this id, if there is one."""
        if not (found := database.execute(f"{_CAMPAIGN} WHERE id = ?", (campaign,)).fetchone()):
            return None
        key, _, _, clock, _ = verified(found)
        return cls(database, key, clock)

    @classmethod
    def start(cls, database: sqlite3.Connection, campaign: str, title: str | None, clock: int) -> Self:
        """Add a campaign, unless the folder is at its limit."""
        if database.execute("SELECT count(*) FROM campaign").fetchone()[0] >= limits.CAMPAIGNS:
            raise Trouble(f"This data folder holds {limits.CAMPAIGNS:,} campaigns, which is the limit.")
        query = "INSERT INTO campaign (id, title, clock) VALUES (?, ?, ?)"
        key = database.execute(query, (campaign, title, clock)).lastrowid
        assert key
        database.execute(
            "UPDATE campaign SET seal = ? WHERE key = ?", (seal((key, campaign, title, clock, 0)), key)
        )
        return cls(database, key, clock)

    def last_seq(self, *, entries_only: bool = False) -> int:
        """The number of its latest row, or 0."""
        found = self.database.execute(
            "SELECT place FROM log WHERE place > ? AND place < ? AND (entry NOT NULL OR NOT ?) "
            "ORDER BY place DESC LIMIT 1",
            (self.origin, self.end, entries_only),
        ).fetchone()
        return int(found[0]) - self.origin if found else 0

    def tracked(self) -> list[tuple[str, int, bytes]]:
        """The id, head and state of each tracked creature."""
        return self._heads("tracked")

    def creature(self, id: str) -> tuple[int, bytes] | None:
        """A creature's head and state, tracked or not."""
        return next(((head, state) for _, head, state in self._heads("id = ?", id)), None)

    def _heads(self, condition: str, *values: str) -> list[tuple[str, int, bytes]]:
        query = f"{_LOG} JOIN creature ON place = head WHERE campaign = ? AND {condition}"
        rows = map(verified, self.database.execute(query, (self.key, *values)).fetchall())
        return [(id, place, state) for place, _, _, id, _, state, _, _ in rows]

    def accepted(self, events: list[str | None]) -> dict[str | None, str | None]:
        """Those of these events that are stored, each with its creature."""
        marks = "?," * len(events)
        query = f"SELECT event, creature FROM log WHERE place >> 32 = ? AND event IN ({marks[:-1]})"
        return dict(self.database.execute(query, (self.key, *events)))

    def rows_of(self, event: str) -> list[Row]:
        """The rows that one event made: a change of the clock makes several."""
        query = f"{_LOG} WHERE place >> 32 = ? AND event = ? ORDER BY place"
        return [row_from(row) for row in self.database.execute(query, (self.key, event)).fetchall()]

    def row(self, seq: int) -> Row | None:
        """The row with this number, if there is one."""
        place = min(self.origin + seq, self.end)
        found = self.database.execute(f"{_LOG} WHERE place = ?", (place,)).fetchone()
        return row_from(found) if found else None

    def rows(self) -> Iterator[Row]:
        """Every row, in order."""
        query = f"{_LOG} WHERE place > ? AND place < ? ORDER BY place"
        return map(row_from, self.database.execute(query, (self.origin, self.end)))

    def entries_at(self, places: Sequence[int]) -> list[tuple[int, bytes]]:
        """The seq and entry of each of these rows that has one, in order."""
        query = f"{_LOG} WHERE place IN ({','.join('?' * len(places))}) AND entry NOT NULL ORDER BY place"
        rows = map(verified, self.database.execute(query, places).fetchall())
        return [(row[0] - self.origin, row[6]) for row in rows]

    def back_from(self, place: int | None) -> Iterator[Row]:
        """One creature's rows, newest first."""
        while place and (row := self.row(place - self.origin)):
            yield row
            place = row.previous

    def append(self, rows: list[NewRow], untracked: Iterable[str]) -> None:
        """Add rows, and point each of their creatures at its latest. All but these are then tracked."""
        database, stored = self.database, all_sealed(rows)
        batched = len(rows) - len(rows) % _BATCH
        for first in range(0, batched, _BATCH):
            database.execute(_INSERT_BATCH, [*chain.from_iterable(stored[first : first + _BATCH])])
        database.executemany(_INSERT, stored[batched:])
        database.execute(_MOVE_HEADS, (self.key, rows[0][0], rows[-1][0]))
        for id in untracked:
            database.execute("UPDATE creature SET tracked = 0 WHERE campaign = ? AND id = ?", (self.key, id))

    def fill(self, rows: Iterable[Row]) -> None:
        """Give a new campaign its whole log. Each row's `previous` is worked out here."""
        heads: dict[str | None, int] = {}

        def chained(row: Row) -> tuple[object, ...]:
            place, previous = self.origin + row.seq, heads.get(row.creature)
            if row.creature:
                heads[row.creature] = place
            return sealed(
                place, row.event, row.body, row.creature, previous, row.state, row.entry, int(row.undone)
            )

        self.database.executemany(_INSERT, map(chained, rows))
        for id, head in heads.items():
            (state,) = self.database.execute("SELECT state FROM log WHERE place = ?", (head,)).fetchone()
            self.database.execute(
                "INSERT INTO creature VALUES (?, ?, ?, ?)", (self.key, id, head, read_saved(state).tracked)
            )

    def amend(self, seq: int, entry: bytes | None, undone: bool) -> None:
        """Rewrite a row's entry, for a note or an undo."""
        place = self.origin + seq
        *fixed, _, was_undone = verified(
            self.database.execute(f"{_LOG} WHERE place = ?", (place,)).fetchone()
        )
        self.database.execute(
            "UPDATE log SET entry = CAST(? AS TEXT), undone = ?, seal = ? WHERE place = ?",
            (entry, undone, seal((*fixed, entry, int(undone))), place),
        )
        if undone == was_undone:  # So it is a note, whose words the history index may lack.
            self.database.execute("INSERT OR IGNORE INTO renoted VALUES (?, ?)", sealed(place))

    def details(self) -> Details:
        """The campaign's own row, as it is stored."""
        if not (found := self.database.execute(f"{_CAMPAIGN} WHERE key = ?", (self.key,)).fetchone()):
            raise BrokenSeal
        return Details(*verified(found))

    def set_clock(self, clock: int) -> None:
        """Record the world's time."""
        self._set(self.details()._replace(clock=clock))

    def set_indexed(self, seq: int) -> None:
        """Record that the history index covers the rows below this one."""
        self._set(self.details()._replace(indexed=seq))

    def set_title(self, title: str) -> None:
        """Record the world's name, writing only if it has changed."""
        if (details := self.details()).title != title:
            with self.database:
                self._set(details._replace(title=title))

    def _set(self, details: Details) -> None:
        query = "UPDATE campaign SET title = ?3, clock = ?4, indexed = ?5, seal = ?6 WHERE key = ?1"
        self.database.execute(query, sealed(*details))
