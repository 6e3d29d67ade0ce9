"""The rule sets on hand: built in, plugged in, and from the GM's folder."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from msgspec import Struct

from rules.engine.body import AnyBody
from rules.engine.errors import BadRuleFile, UnknownRuleset
from rules.engine.naming.measures import words
from rules.engine.naming.names import loose, match, pick
from rules.engine.ruleset import RuleSet
from rules.language.ruleset import FileRuleSet
from rules.loading.extending import Built, build, combine, found, heading
from rules.loading.hidden_mistakes import every_mistake
from rules.loading.rule_folder import Folder, Unreadable, is_reserved, read_file, read_folder
from rules.loading.starter import EXAMPLES, copy, nearest_ruleset, write_starter

DEFAULT = "wound-levels"
MOST_COMBINED = 200
SHIPPED = Path(__file__).parent.with_name("sets")
ENTRY_POINTS = "woundkeeper.rulesets"


class Problem(Struct, frozen=True):
    """Why a rule file, or a plug-in, is not in use as it stands."""

    file: str
    message: str


class Library(Mapping[str, RuleSet]):
    """Rule sets by id, the default first.

    A file that breaks keeps its last good version. For that to outlast the process, store `last_good`
    and pass it to the next Library. An id such as “gurps+massive-damage” is that rule set with those add-ons.
    """

    def __init__(
        self, folder: Path | str | None = None, last_good: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self.folder = None if folder is None else Path(folder)
        self.problems: list[Problem] = []
        self._installed = dict(_built_in())
        self._broken_plug_ins: list[Problem] = []
        self._plug_in()
        self._house: dict[str, Built] = {}
        self._combined: dict[str, Built] = {}
        for file, lineage in (last_good or {}).items():
            with suppress(Exception):
                self._house[file] = _rebuilt(lineage, self._installed)
        self._stock(read_folder(self.folder) if self.folder else {})

    @property
    def add_ons(self) -> dict[str, RuleSet]:
        """The add-ons by id, each laid over the rule set that it is tried on."""
        return {built.ruleset.id: built.ruleset for built in self._on_hand.values() if built.add_on}

    @property
    def combined(self) -> list[RuleSet]:
        """The rule sets with add-ons that have been asked for by id."""
        return [built.ruleset for built in self._combined.values()]

    @property
    def last_good(self) -> dict[str, list[str]]:
        """By file name, the texts behind each house rule set in use."""
        return {file: list(built.lineage) for file, built in self._house.items()}

    def reload(self) -> bool:
        """Read the folder again, and say whether any rule set or problem changed.

        A rule set whose files are unchanged stays the same object.
        """
        texts = read_folder(self.folder) if self.folder else {}
        if texts == self._texts:
            return False
        before = self._rulesets, self.add_ons, self.problems
        self._stock(texts)
        return before != (self._rulesets, self.add_ons, self.problems)

    def find(self, name: str) -> RuleSet:
        """The rule set with this id, in any letter case."""
        if ruleset := self._rulesets.get(name):
            return ruleset
        return self._built(name).ruleset

    def _built(self, name: str) -> Built:
        built = self._on_hand.get(loose(name)) or self._combined.get(loose(name))
        if built and not built.add_on:
            return built
        base, *uses = name.split("+")
        if uses and (parent := self._on_hand.get(loose(base))) and not parent.add_on:
            return self._combine(parent, uses)
        advice = nearest_ruleset(name, self)
        if built:
            advice = f"That is an add-on: lay it over a rule set, as in “{DEFAULT}+{built.ruleset.id}”."
        raise UnknownRuleset(f"There is no rule set “{name[:60]}”. {advice}")

    def _combine(self, parent: Built, uses: Sequence[str]) -> Built:
        names = "those add-ons"
        try:
            add_ons = [self._on_hand[loose(pick(id, self.add_ons, "", "add-on"))] for id in uses]
            names = " and ".join(one.ruleset.name for one in add_ons)
            built = combine(parent, add_ons)
        except BadRuleFile as error:
            why = error.mistakes[0].wrong
            raise UnknownRuleset(f"{parent.ruleset.name} cannot take {names}: {why}") from None
        if len(self._combined) >= MOST_COMBINED:
            del self._combined[next(iter(self._combined))]
        return self._combined.setdefault(loose(built.ruleset.id), built)

    def check(self, path: Path | str, text: str | None = None) -> RuleSet:
        """Read a rule file from anywhere, or raise `BadRuleFile`. What it extends may lie beside it.

        With `text`, that is read in place of whatever the file holds.
        """
        path = Path(path)
        written = read_file(path) if text is None else text
        read = partial(self._read, path, read_folder(path.parent))
        try:
            return read(written)
        except BadRuleFile as error:
            if isinstance(written, str):
                error.mistakes = every_mistake(error.mistakes, written, read)
            raise

    def _read(self, path: Path, beside: Mapping[str, str | Unreadable], text: str | Unreadable) -> RuleSet:
        texts = {**beside, path.name: text}
        if self.folder and path.parent.resolve() == self.folder.resolve():
            sound = {file: built for file, built in self._house.items() if file not in self._faults}
            folder = Folder(texts, self._installed, sound)
        else:
            house = {loose(built.ruleset.id): built for built in self._house.values()}
            folder = Folder(texts, self._installed, {}, behind=house, favourite=path.name)
        in_use = folder.in_use()
        if path.name in folder.faults:
            raise folder.faults[path.name]
        return in_use[path.name].ruleset

    def starter(self, id: str, *, extends: str | None = None, example: str | None = None) -> str:
        """The text of a new rule file: a short one that extends a rule set, or a copy of one that ships."""
        id = heading({"id": id}, "id")
        if taken := match(id, [*self, *self.add_ons]):
            raise BadRuleFile("", f"There is already a rule set “{taken}”. Choose another id.")
        if example:
            return _copy_of(example, id)
        if (built := self._on_hand.get(loose(extends or DEFAULT))) and built.add_on:
            parent = built.ruleset.file.extends or DEFAULT
            return write_starter(id, built.ruleset, parent, [built.ruleset.id])
        ruleset = self._built(extends or DEFAULT).ruleset
        parent, *uses = [ruleset.id] if built else ruleset.id.split("+")
        return write_starter(id, ruleset, parent, uses)

    def _stock(self, texts: Mapping[str, str | Unreadable]) -> None:
        folder = Folder(texts, self._installed, self._house)
        self._texts, self._house, self._faults = texts, folder.in_use(), folder.faults
        self._on_hand = self._installed | {loose(built.ruleset.id): built for built in self._house.values()}
        self._rulesets: dict[str, RuleSet] = {
            built.ruleset.id: built.ruleset for built in self._on_hand.values() if not built.add_on
        }
        self.problems = self._broken_plug_ins + [
            self._problem(file, str(fault)) for file, fault in sorted(folder.faults.items())
        ]
        asked, self._combined = self._combined, {}
        for key, built in asked.items():
            parts = [self._on_hand.get(loose(id)) for id in built.ruleset.id.split("+")]
            if all(part and part.ruleset.sources[-1] in built.ruleset.sources for part in parts):
                self._combined[key] = built

    def _problem(self, file: str, fault: str) -> Problem:
        message = f"{fault} Its last good version stays in use." if file in self._house else fault
        # A file's name need not be valid text, and all that is sent to a tab must be.
        return Problem(*(text.encode(errors="replace").decode() for text in (file, message)))

    def _plug_in(self) -> None:
        for point in entry_points(group=ENTRY_POINTS):
            try:
                body = point.load()
                built = _install(body, Path(inspect.getfile(body)).with_suffix(".toml"))
                built.ruleset.describe()
                if (other := self._installed.get(loose(built.ruleset.id))) and is_reserved(other):
                    raise BadRuleFile("id", f"“{built.ruleset.id}” is already taken.")
                self._installed[loose(built.ruleset.id)] = built
            except (Exception, SystemExit) as error:  # Other people's code may raise anything.
                message = f"This plug-in could not be loaded. {type(error).__name__}: {error}"
                self._broken_plug_ins.append(Problem(point.value, message))

    def __getitem__(self, name: str) -> RuleSet:
        if name not in self._rulesets and "+" in name:
            with suppress(UnknownRuleset):
                return self.find(name)
        return self._rulesets[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rulesets)

    def __len__(self) -> int:
        return len(self._rulesets)


def examples() -> dict[str, RuleSet]:
    """The house rules that ship as examples, by id."""
    return dict(_examples())


def _examples() -> dict[str, FileRuleSet]:
    in_use = Folder(read_folder(EXAMPLES), _built_in(), {}).in_use()
    return {built.ruleset.id: built.ruleset for built in in_use.values()}


def _copy_of(name: str, id: str) -> str:
    """A copy of a game or an add-on needs a name of its own too, since both are then on offer."""
    if built := _built_in().get(loose(name)):
        if not built.ruleset.is_file:
            advice = f"Build on it with --extends {built.ruleset.id}."
            raise BadRuleFile(
                "", f"{built.ruleset.name} is written in Python, so it cannot be copied. {advice}"
            )
        return copy(built.ruleset, id=id, name=words(id))
    on_offer = _examples()
    files = [one.ruleset.id for one in _built_in().values() if one.ruleset.is_file]
    return copy(on_offer[pick(name, [*on_offer, *files], "", "example")], id=id)


@cache
def _built_in() -> dict[str, Built]:
    def shipped(path: Path) -> Built:
        return build(path.read_text(encoding="utf-8"), lambda _, id: games[id], shipped=True)

    games = {path.stem: shipped(path) for path in sorted((SHIPPED / "games").glob("*.toml"))}
    every = [_install(import_module(f"rules.sets.{path.stem}").BODY, path) for path in SHIPPED.glob("*.toml")]
    every += [*games.values(), *map(shipped, (SHIPPED / "add-ons").glob("*.toml"))]
    every.sort(key=lambda built: (built.ruleset.id != DEFAULT, built.ruleset.id))
    return {loose(built.ruleset.id): built for built in every}


def _rebuilt(lineage: Sequence[str], installed: Mapping[str, Built]) -> Built:
    known = dict(installed)
    for text in lineage:
        built = build(text, lambda _, id: known[loose(id)])
        known[loose(built.ruleset.id)] = built
    return built


def _install(body: type[AnyBody], path: Path) -> Built:
    return found(body, path.read_text(encoding="utf-8-sig"))
