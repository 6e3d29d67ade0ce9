"""A checksum in the last column of each stored row. SQLite has none, and a flipped bit can be valid JSON."""

from collections.abc import Sequence
from operator import add
from typing import Any
from zlib import crc32

import msgspec

UNSEALED = "unsealed"
"""Stands in for the seal when a database of format 1 is read."""

_pack = msgspec.msgpack.Encoder().encode


class BrokenSeal(msgspec.DecodeError):
    """A row is not as it was written."""

    def __init__(self) -> None:
        super().__init__("a row does not match its checksum")


def seal(values: Sequence[object]) -> int:
    """CRC-32 of a row's other columns, as a MessagePack array. Stored rows depend on this never changing."""
    return crc32(_pack(values))


def sealed(*values: object) -> tuple[object, ...]:
    """A row that is ready to store."""
    return (*values, crc32(_pack(values)))


def all_sealed(rows: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """Many rows, ready to store."""
    return [*map(add, rows, zip(map(crc32, map(_pack, rows))))]


def verified(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """A stored row without its seal, or else `BrokenSeal`."""
    values = row[:-1]
    if row[-1] != crc32(_pack(values)) and row[-1] != UNSEALED:
        raise BrokenSeal
    return values
