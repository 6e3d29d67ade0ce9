"""Stats, options and arguments: described for forms, and read as people type them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from rules.engine.rolling.dice import DiceCode, signed

LARGEST = 1_000_000
LONGEST_TEXT = 200
LONGEST_LIST = 200

S = TypeVar("S", bound=Struct)
FieldType = Literal[
    "integer", "boolean", "text", "choice", "dice", "die", "integers", "dice-map", "integer-map"
]


class Choice(Struct, frozen=True):
    """One of the answers that a field offers."""

    id: str
    label: str


class Field(Struct, frozen=True, omit_defaults=True):
    """One thing that a GM fills in. `min` and `max` bound its numbers, and `length` fixes a list's."""

    id: str
    label: str
    type: FieldType
    required: bool
    default: Any
    hint: str
    choices: list[Choice] | None = None
    min: int | None = None
    max: int | None = None
    length: int | None = None


class Misread(ValueError):
    """A field is missing or unreadable. The message names it."""


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The id that a typed name stands for: "Left Arm" and "left_arm" are both left-arm."""
    return "-".join(name.lower().replace("_", " ").replace("-", " ").split())


def fields_of(
    shape: type[Struct], label: Callable[[str], str], choices: Callable[[str], list[Choice] | None]
) -> list[Field]:
    """Describe a struct's fields. Their annotations give the types, bounds and hints."""
    return [_field(field, label(field.name), choices(field.name)) for field in _inspected(shape)]


@cache
def _inspected(shape: type[Struct]) -> tuple[inspect.Field, ...]:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    return info.fields


def _field(field: inspect.Field, label: str, choices: list[Choice] | None) -> Field:
    kind, hint, length = field.type, "", None
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        if isinstance(kind, inspect.Metadata):
            hint = (kind.extra_json_schema or {}).get("description", hint)
            kind = kind.type
        else:
            kind = kind.types[0]
    name: FieldType
    match kind:
        case inspect.ListType():
            name, length, kind = "integers", kind.max_length, kind.item_type
        case inspect.DictType():
            kind = kind.value_type
            name = "integer-map" if isinstance(kind, inspect.IntType) else "dice-map"
        case inspect.IntType():
            name = "integer"
        case inspect.BoolType():
            name = "boolean"
        case inspect.StructType():
            name = "dice"
        case _:
            name = "choice" if choices else "text"
    low, high = (kind.ge, kind.le) if isinstance(kind, inspect.IntType) else (None, None)
    if field.default_factory is not msgspec.NODEFAULT:
        default = field.default_factory()
    else:
        default = None if field.required else field.default
    return Field(field.name, label, name, field.required, default, hint, choices, low, high, length)


def read(fields: Sequence[Field], typed: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that were filled in, in their plain form. Other names are ignored."""
    given = {key(name): value for name, value in typed.items() if not _blank(value)}
    figures = {}
    for field in fields:
        value = given.get(key(field.id))
        if value is None:
            if field.required:
                raise Misread(f"{_named(field)} is missing or blank: it must be {_wanted(field)}.")
            continue
        try:
            figures[field.id] = _READERS[field.type](value, field)
        except (ValueError, msgspec.ValidationError):
            shown = str(value)[:60]
            raise Misread(f"{_named(field)} must be {_wanted(field)}, not “{shown}”.") from None
    return figures


def build(shape: type[S], fields: Sequence[Field], figures: Mapping[str, Any]) -> S:
    """Make the struct that a rule works with from what `read` returned."""
    values = {field.id: field.default for field in fields if field.default is not None} | dict(figures)
    for field in fields:
        if field.id in values and field.type == "dice":
            values[field.id] = DiceCode.parse(values[field.id])
        elif field.id in values and field.type == "dice-map":
            values[field.id] = {name: DiceCode.parse(code) for name, code in values[field.id].items()}
    return shape(**{name: values[name] for name in shape.__struct_fields__ if name in values})


def _blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _named(field: Field) -> str:
    return f"{field.label} ({field.id})"


def _bounds(field: Field) -> tuple[int, int]:
    return -LARGEST if field.min is None else field.min, LARGEST if field.max is None else field.max


def _wanted(field: Field) -> str:
    low, high = map(signed, _bounds(field))
    names = ", ".join(choice.id for choice in field.choices or ())
    many = f"{field.length} " if field.length else ""
    return {
        "integer": f"a whole number from {low} to {high}",
        "boolean": "true or false",
        "text": f"text of at most {LONGEST_TEXT} characters",
        "choice": f"one of {names}",
        "dice": "a dice code such as 3D+1, from 1D to 100D with 0 to 2 pips",
        "die": "a die such as d8, or dice such as 2d6+1",
        "integers": f"a list of {many}whole numbers from {low} to {high}",
        "dice-map": "a list of names with dice codes, such as “sword 5D, swim 1D+2”",
        "integer-map": f"a list of names ({names}), each with a whole number from {low} to {high}",
    }[field.type]


def _integer(value: Any, field: Field) -> int:
    if isinstance(value, str):
        if not (found := re.fullmatch(r"(?:\+|([-−–]))?\s*(\d+)(?:\.0*)?", _text(value, field))):
            raise ValueError(value)
        value = -int(found[2]) if found[1] else int(found[2])
    low, high = _bounds(field)
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        raise ValueError(value)
    return int(value)


def _boolean(value: Any, _: Field) -> bool:
    word = key(str(value))
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(value)
    return word in ("true", "yes", "on", "1")


def _text(value: Any, _: Field) -> str:
    text: str = msgspec.convert(value, Annotated[str, Meta(max_length=LONGEST_TEXT)])
    return text.strip()


def _choice(value: Any, field: Field) -> str:
    wanted = key(_text(value, field))
    for choice in field.choices or ():
        if wanted in (choice.id, key(choice.label)):
            return choice.id
    raise ValueError(value)


def _dice(value: Any, field: Field) -> str:
    return str(DiceCode.parse(_text(value, field)))


def _die(value: Any, field: Field) -> str:
    """Sheets give a die as its sides alone, and the D6 System leaves the sides out."""
    text = re.sub(r"\s", "", _text(str(value), field)).lower().replace("−", "-")
    found = re.fullmatch(r"(?:(\d{0,2})d)?(\d{0,3})([+-]\d{1,4})?", text)
    if (
        not found
        or not (found[1] or found[2])
        or found[1] in ("0", "00")
        or not 2 <= int(found[2] or 6) <= 100
    ):
        raise ValueError(value)
    count, plus = int(found[1] or 1), int(found[3] or 0)
    return f"{count if count > 1 else ''}d{int(found[2] or 6)}{f'{plus:+}' if plus else ''}"


def _integers(value: Any, field: Field) -> list[int]:
    items = re.findall(r"[^\s,;\[\]]+", value) if isinstance(value, str) else value
    items = msgspec.convert(items, Annotated[list[Any], Meta(min_length=1, max_length=LONGEST_LIST)])
    if field.length not in (None, len(items)):
        raise ValueError(value)
    return [_integer(item, field) for item in items]


def _pairs(value: Any, field: Field) -> dict[str, Any]:
    if isinstance(value, str):
        value = dict(_pair(_text(part, field)) for part in re.split(r"[,;\n]", value) if part.strip())
    pairs = msgspec.convert(value, Annotated[dict[str, Any], Meta(max_length=LONGEST_LIST)])
    return {_text(name, field): figure for name, figure in pairs.items() if not _blank(figure)}


def _pair(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?)[\s:=]+(\d[\dDd+\s]*)", text)
    if not found:
        raise ValueError(text)
    return found[1], found[2]


def _dice_map(value: Any, field: Field) -> dict[str, str]:
    return {name: _dice(code, field) for name, code in _pairs(value, field).items()}


def _integer_map(value: Any, field: Field) -> dict[str, int]:
    return {_choice(name, field): _integer(figure, field) for name, figure in _pairs(value, field).items()}


_READERS: dict[FieldType, Callable[[Any, Field], Any]] = {
    "integer": _integer,
    "boolean": _boolean,
    "text": _text,
    "choice": _choice,
    "dice": _dice,
    "die": _die,
    "integers": _integers,
    "dice-map": _dice_map,
    "integer-map": _integer_map,
}
