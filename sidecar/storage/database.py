"""Opening and copying the SQLite file. One that is damaged, foreign or too new is refused, untouched."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import finalize

from msgspec import DecodeError

from sidecar import limits, log
from sidecar.errors import Trouble
from sidecar.progress import Progress, part, unwatched
from sidecar.storage import backup_files, schema, soundness, write_ahead
from sidecar.storage.drafts import drafted, flush
from sidecar.storage.soundness import UNREADABLE_ROW, Damaged
from sidecar.storage.write_ahead import beside

BUSY_SECONDS = 0.1
"""Waiting for a lock holds up every campaign, and clients resend what was not stored."""

CHECKED_AT_START = 4 * 2**20
"""A file of more bytes would slow the start. Its rows are verified as they are read, and all soon after."""

_PAGES_A_STEP = 256
_CANNOT_WRITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)

_held: list[Path] = []
"""Files that SQLite may have open in this process. To open and close one beside it would drop its locks."""


class Unsound(Trouble):
    """The data folder's database is damaged. The message says how to rescue or restore it."""


class _Writer(sqlite3.Connection):
    """Counts among the held for as long as it is open."""

    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__(path, **options)
        _held.append(path)
        self._let_go = finalize(self, _held.remove, path)

    def close(self) -> None:
        super().close()
        self._let_go()


def connect(path: Path) -> sqlite3.Connection:
    """Open the database for writing, making it or bringing it up to date if need be."""
    with _explained(path, (sqlite3.Error, OSError)):
        if _is_new(path):
            with drafted(path) as draft, editing(draft):
                pass
        with _opened(path) as found:
            outdated = back_up_if_outdated(path, found)
            if not outdated and path.stat().st_size <= CHECKED_AT_START:
                soundness.check(found)
        database = _Writer(path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")
        try:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = FULL")
            if outdated:
                schema.migrate(database)
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            database.execute("PRAGMA temp_store = MEMORY")  # A hit must not depend on the temporary folder.
        except BaseException:
            database.close()
            raise
    return database


def back_up_if_outdated(path: Path, database: sqlite3.Connection) -> bool:
    """Before its format is brought up to date, keep a copy that the release which wrote it can open."""
    if outdated := schema.format_of(database) < len(schema.MIGRATIONS):
        log.info("backing up the database, to bring its format up to date")
        back_up(path, backup_files.new_path(path, "before-update"))
    return outdated


@contextmanager
def reading(path: Path, *, look_over: bool = True) -> Iterator[sqlite3.Connection]:
    """Read the data folder's database, whether or not a sidecar is running on it."""
    with _explained(path):
        if _is_new(path):
            raise Trouble(f"There are no campaigns in {path.parent}. If yours are elsewhere, give --data.")
        with _opened(path) as database:
            if look_over and path.stat().st_size <= CHECKED_AT_START:
                with one_moment(database):
                    soundness.check(database)
            yield database


@contextmanager
def one_moment(database: sqlite3.Connection) -> Iterator[None]:
    """Whatever is read in this block is of one moment, however play goes on."""
    database.execute("BEGIN")
    try:
        database.execute("SELECT count(*) FROM sqlite_master").fetchone()
        yield
    finally:
        with suppress(sqlite3.ProgrammingError):  # A generator may be closed after its connection.
            database.rollback()


def check(path: Path) -> None:
    """Read all of the data folder's database, if it has one yet, and raise `Trouble` for any fault."""
    if path.exists() or backup_files.backups(path):
        with reading(path, look_over=False) as database, one_moment(database):
            soundness.check(database)


@contextmanager
def reading_backup(path: Path, progress: Progress = unwatched) -> Iterator[sqlite3.Connection]:
    """A copy of a database, which has been read through and found sound. Raises `Damaged`."""
    with noticing_damage(), _opened(path) as database:
        soundness.check(database, progress)
        yield database


def is_sound_backup(path: Path) -> bool:
    """Whether `restore` would take this file."""
    with suppress(Damaged, Trouble, sqlite3.Error, OSError), reading_backup(path):
        return True
    return False


def back_up(path: Path, target: Path, progress: Progress = unwatched) -> None:
    """Copy the database. The copy gets its name only once it has been read back as `restore` would."""
    with reading(path, look_over=False) as source:
        try:
            with noticing_damage(), drafted(target) as draft:
                copy(source, draft, part(progress, 0, 0.3))
                read_back(draft, part(progress, 0.3, 1))
        except (Damaged, sqlite3.Error, OSError) as error:
            with one_moment(source):
                soundness.check(source)
            cause = "the copy did not read back as it was written" if isinstance(error, Damaged) else error
            raise Trouble(
                f"Woundkeeper cannot write {target}: {getattr(cause, 'strerror', cause)}."
            ) from None


def copy(source: sqlite3.Connection, draft: Path, progress: Progress = unwatched) -> None:
    """Copy one moment of a database, which may be in use, into a file that needs no other beside it."""
    with draft.open("r+b") as file:

        def step(_: int, remaining: int, total: int) -> None:
            os.fsync(file.fileno())  # Or a hit's own flush would wait behind the whole file.
            progress(1 - remaining / total)

        with closing(sqlite3.connect(draft)) as target, one_moment(source):
            target.execute("PRAGMA journal_mode = OFF")
            source.backup(target, pages=_PAGES_A_STEP, progress=step)
        file.seek(18)
        file.write(b"\1\1")  # The header's word that there is no `-wal` file.


@contextmanager
def editing(draft: Path) -> Iterator[sqlite3.Connection]:
    """A draft, in the present format. It needs no journal, as a failure throws all of it away."""
    with closing(sqlite3.connect(draft)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        schema.migrate(database)
        yield database
        database.commit()


def read_back(draft: Path, progress: Progress = unwatched) -> None:
    """Raise `Damaged` unless what is on the disk is sound."""
    flush(draft)
    with reading_backup(draft, progress):
        pass


def fold(path: Path) -> None:
    """Leave the database as one file, so that a single rename can replace it.

    The side files of a damaged one are dropped: keep a copy first.
    """
    if beside(path).exists() or beside(path, "-journal").exists():
        with suppress(Damaged, FileNotFoundError), noticing_damage():
            _look_at_files(path)
            with closing(sqlite3.connect(path)) as database:  # The last to close it folds it.
                database.execute("SELECT count(*) FROM sqlite_master").fetchone()
            if beside(path).exists():
                raise Trouble(f"Another program has {path} open, or its disk is full. Nothing was changed.")
    for side in ("-wal", "-shm", "-journal"):
        beside(path, side).unlink(missing_ok=True)


def _is_new(path: Path) -> bool:
    if not path.exists() and backup_files.backups(path):
        raise Damaged("is missing")
    return not path.exists()


def _look_at_files(path: Path) -> None:
    """For damage that SQLite passes over."""
    if not path.stat().st_size:
        raise Damaged("is empty")
    if path not in _held:
        with path.open("rb") as file:
            header = file.read(20)
        if header.startswith(b"SQLite format 3") and header[18:] not in (b"\1\1", b"\2\2"):
            raise Damaged("is damaged at its start")
        if write_ahead.saves_lost(path):
            raise Damaged(f"is damaged: its latest saves, in {beside(path).name}, cannot all be read")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    _look_at_files(path)
    with ExitStack() as stack:
        _held.append(path)
        stack.callback(_held.remove, path)
        database = stack.enter_context(_connected(path))
        found = schema.format_of(database)
        if found < 1 or database.execute("PRAGMA application_id").fetchone() != (schema.APPLICATION_ID,):
            raise Damaged("is not a Woundkeeper database")
        if found > len(schema.MIGRATIONS):
            raise Trouble(f"{path} was written by a newer Woundkeeper: update this one to open it.")
        soundness.check_tables(database)
        schema.read_as_present(database)
        database.execute("PRAGMA query_only = ON")
        soundness.check_campaigns(database)
        yield database


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    saves = beside(path)
    try:
        # Read-only, SQLite leaves its side files behind. Otherwise it folds an existing log into the file.
        database, before = _connection(path, "mode=ro" if saves.exists() else "mode=rw"), None
    except sqlite3.OperationalError as error:
        if _code(error) not in _CANNOT_WRITE:
            raise
        # There is no room for the `-shm` file, so no sidecar has the database open. Do without locks.
        before = path.stat().st_mtime_ns
        if saves.exists() and saves.stat().st_size:
            unlocked = f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none"
            database = _connection(path, unlocked, "PRAGMA locking_mode = EXCLUSIVE")
        else:
            database = _connection(path, "immutable=1")
    with closing(database):
        yield database
    if before and before != path.stat().st_mtime_ns:
        raise Trouble(f"{path} changed while it was being read. Try again.")


def _connection(path: Path, options: str, first: str = "") -> sqlite3.Connection:
    address = path.absolute().as_uri().replace("file://", "file:////", path.drive.startswith("\\\\"))
    database = sqlite3.connect(f"{address}?{options}", uri=True, isolation_level=None)
    try:
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.ROW_BYTES)
        database.execute(first)
        database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except BaseException:
        database.close()
        raise
    return database


def _code(error: sqlite3.Error) -> int | None:
    return error.sqlite_errorcode & 0xFF if hasattr(error, "sqlite_errorcode") else None


def is_damage(error: Exception) -> bool:
    """Whether an error in reading speaks of the file's contents, rather than of its disk or its locks."""
    if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.ProgrammingError):
        # Text that is not UTF-8 has no code, and a header of an unknown format has the general one.
        corrupt = None, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_TOOBIG
        return _code(error) in corrupt or str(error) == "unsupported file format"
    return isinstance(error, DecodeError | UnicodeDecodeError)


@contextmanager
def noticing_damage() -> Iterator[None]:
    """Turn each way in which damage shows itself into `Damaged`."""
    try:
        yield
    except Exception as error:
        if not is_damage(error):
            raise
        known = isinstance(error, sqlite3.Error) and _code(error)
        raise Damaged(f"is damaged ({str(error)[: limits.TEXT]})" if known else UNREADABLE_ROW) from None


@contextmanager
def _explained(path: Path, faults: tuple[type[Exception], ...] = (sqlite3.Error,)) -> Iterator[None]:
    try:
        with noticing_damage():
            yield
    except Damaged as damage:
        raise Unsound(f"{path} {damage}, and Woundkeeper has changed nothing. {_remedy(path)}") from None
    except faults as error:
        cause = getattr(error, "strerror", None) or error
        raise Trouble(f"Woundkeeper cannot use {path}: {cause}.") from None


def _remedy(path: Path) -> str:
    data = f'--data "{path.parent}"'
    sound = next((one for one in backup_files.backups(path) if is_sound_backup(one.path)), None)
    if sound:
        found = f"The newest sound backup is from {sound.made.astimezone():%Y-%m-%d %H:%M}."
    else:
        found = f"There is no sound backup in {backup_files.folder(path)}."
    return (
        f"{found}\nTo save all that can still be read:\n  woundkeeper rescue {data}\n"
        f"To go back to {'that backup' if sound else 'one kept elsewhere'} instead, stop the sidecar, then:\n"
        f"  woundkeeper restore {sound.path.name if sound else 'FILE'} --replace {data}\n"
        "To start afresh, move the whole data folder away."
    )
