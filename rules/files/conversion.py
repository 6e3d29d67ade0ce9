"""Turn what a GM typed in a rule file into structs, and say exactly where it is wrong."""

from collections.abc import Iterable
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct, inspect, structs

from rules.engine.errors import BadRuleFile, Mistakes
from rules.engine.forms import LARGEST
from rules.engine.naming.names import inside, numbered, pick
from rules.files.overlay import Document


class _Reading(Struct, frozen=True):
    """How values of one shape are read. Looking into annotations is slow, so it is done once for each."""

    shape: Any
    kind: Any
    """Of a union's first member: `dict`, `list`, `Literal`, `Any`, or else None."""
    of: tuple[Any, ...]
    section: type[Struct] | None
    takes_false: bool
    """Anywhere else, false removes what the parent file has."""


def convert(value: Any, shape: Any, where: str = "") -> Any:
    """`msgspec.convert`, key by key: its own errors give neither a table's key nor the nearest name."""
    return _read(value, _reading(shape), where)


def _read(value: Any, reading: _Reading, where: str) -> Any:
    kind, section = reading.kind, reading.section if isinstance(value, dict) else None
    if section:
        value = _fields(value, section, where)
    elif kind is dict and isinstance(value, dict):
        of = _reading(reading.of[1])
        kept = {name: item for name, item in value.items() if item is not False or of.takes_false}
        value = dict(
            zip(kept, _all((item, of, inside(where, name)) for name, item in kept.items()), strict=True)
        )
    elif kind is list:
        value = _items(value if isinstance(value, list) else [value], _reading(reading.of[0]), where)
    elif kind is Literal and isinstance(value, str):
        value = pick(value, map(str, reading.of), where, "choice")
    elif kind is not Any and isinstance(value, str):
        value = value.strip()
        value = f"-{value[1:]}" if value[:1] == "−" and value[1:].isdecimal() else value
    try:
        return msgspec.convert(value, reading.shape, strict=False)
    except msgspec.ValidationError as error:
        if section:
            raise BadRuleFile(where, f"{str(error).rstrip('.')}.") from None
        raise BadRuleFile(
            where, f"it must be {_wanted(inspect.type_info(reading.shape), value)}, not {shown(value)}."
        ) from None


def shown(value: Any) -> str:
    """A typed value as a message quotes it, cut short."""
    if isinstance(value, dict | list):
        return "a section" if isinstance(value, dict) else f"a list of {len(value)}"
    return str(value).lower() if isinstance(value, bool) else f"“{str(value)[:60]}”"


def _members(shape: Any) -> list[Any]:
    """The types that a shape allows, without their constraints."""
    if get_origin(shape) is Annotated:
        return _members(get_args(shape)[0])
    if get_origin(shape) in (Union, UnionType):
        return [member for one in get_args(shape) for member in _members(one)]
    return [shape]


_readings: dict[int, _Reading] = {}
"""By identity: some shapes cannot be hashed, and unions that differ in order are equal."""


def _reading(shape: Any) -> _Reading:
    if not (reading := _readings.get(id(shape))):
        first, *_ = members = _members(shape)
        sections = (one for one in members if isinstance(one, type) and issubclass(one, Struct))
        kind, takes_false = Any if first is Any else get_origin(first), bool in members or shape is Any
        if len(_readings) > 1000:  # Those that callers write out are new each time.
            _readings.clear()
        reading = _Reading(shape, kind, get_args(first), next(sections, None), takes_false)
        _readings[id(shape)] = reading
    return reading


def _all(jobs: Iterable[tuple[Any, _Reading, str]]) -> list[Any]:
    """Convert each, and raise the mistakes of all."""
    mistakes, converted = Mistakes(), []
    for job in jobs:
        try:
            converted.append(_read(*job))
        except BadRuleFile as error:
            mistakes.note(error)
    mistakes.check()
    return converted


@cache
def _fields_of(shape: type[Struct]) -> dict[str, structs.FieldInfo]:
    return {field.encode_name: field for field in structs.fields(shape)}


@cache
def _required(shape: type[Struct]) -> list[str]:
    return [name for name, field in _fields_of(shape).items() if field.required]


def _fields(typed: Document, shape: type[Struct], where: str) -> Document:
    fields, values, mistakes = _fields_of(shape), {}, Mistakes()
    for name, value in typed.items():
        try:
            field = fields.get(name) or fields[pick(name, fields, inside(where, name), "key")]
            reading = _reading(field.type)
            if value is not False or reading.takes_false or field.required:
                values[field.encode_name] = _read(value, reading, inside(where, name))
        except BadRuleFile as error:
            mistakes.note(error)
    mistakes.check()
    for name in _required(shape):
        if name not in values:
            raise BadRuleFile(
                inside(where, name), f"it is missing. Give {_wanted(inspect.type_info(fields[name].type))}."
            )
    return values


def _items(items: list[Any], reading: _Reading, where: str) -> list[Any]:
    return _all(
        (item, reading, numbered(where, index, item.get("name") if isinstance(item, dict) else None))
        for index, item in enumerate(items)
    )


def _wanted(kind: inspect.Type, given: Any = None) -> str:
    """A limit that nobody meets in real use is named only to one who has gone past it."""
    match kind:
        case inspect.Metadata():
            return (kind.extra or {}).get("wanted") or _wanted(kind.type, given)
        case inspect.UnionType():
            kinds = [one for one in kind.types if not isinstance(one, inspect.NoneType)]
            return ", or ".join(_wanted(one, given) for one in kinds)
        case inspect.IntType():
            huge = len(str(given)) >= len(str(LARGEST))
            low, high = (end if huge or abs(end or 0) < LARGEST else None for end in (kind.ge, kind.le))
            return f"a whole number{_range(low, high)}"
        case inspect.StrType():
            size = _range(kind.min_length, kind.max_length) if isinstance(given, str) else ""
            return f'text in "quotes" (length{size})' if size else 'text in "quotes"'
        case inspect.ListType():
            return (
                f"a list (length{size})" if (size := _range(kind.min_length, kind.max_length)) else "a list"
            )
        case inspect.LiteralType():
            return f"one of: {', '.join(map(str, kind.values))}"
        case inspect.BoolType():
            return "true or false"
        case inspect.StructType():
            names = [field.encode_name for field in kind.fields]
            return f"a [section], or keys in braces as in {{ {names[0]} = … }} (it takes {', '.join(names)})"
        case inspect.DictType() if isinstance(given, dict):
            return f"a section of up to {kind.max_length} keys"
        case _:
            return "a [section], or names in braces as in { name = … }"


def _range(low: int | None, high: int | None) -> str:
    if low is None or high is None:
        return f" {low} or more" if low is not None else f" up to {high}" if high is not None else ""
    return f" {low}" if low == high else f" from {low} to {high}"
