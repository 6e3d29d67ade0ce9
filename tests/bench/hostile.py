"""Rule files made to be slow, within every limit: `python -m tests.bench.hostile [NAME]...`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.commands import measure


def lines(pattern, count):
    return "".join(pattern.replace("#", str(number)) + "\n" for number in range(count))


def rule(do, when="hit", more=""):
    return f'[[rules]]\nwhen = "{when}"\ndo = {do!r}\n{more}\n'


def heavy(name):
    """The formula `big`, which reads a name some 2,000 times."""
    return (
        f'[formulas]\nf = "{"+".join([name] * 30)}"\ng = "{"+".join("f" * 8)}"\nbig = "{"+".join("g" * 8)}"\n'
    )


def table(name, rows, then=""):
    row = '{ roll = 1#, name = "Hurt #", do = "gain scar named result" },'
    results = "".join(
        row.replace("1#", str(number + 1)).replace("#", f"{name}{number}") for number in range(rows)
    )
    return f'[rolls.{name}]\ndice = "1d{rows}"\nresults = [{results}]\n{then}\n'


def thrown(dice, times=100):
    """So many rolls, each with dice of its own."""
    roll = (
        f'[rolls.r]\ndice = "{dice}"\nat_least = 100\nalways_pass = "natural == 7"\nfail = "add total to m"\n'
    )
    return "[counters]\nn = {}\nm = {}\n" + roll + rule(["add 1 to n", "roll r"] * 25) * (times // 25)


SCAR = "[conditions]\nscar = { scar = true }\n"
PLACES = "[locations]\n" + lines("l# = { points = 5 }", 50)
HELD = "[conditions]\n" + lines("c# = { stacks = 9 }", 500)
GAINS = "".join(rule([f"gain c{50 * group + one}" for one in range(50)]) for group in range(10))
COUNTS = "[counters]\nn = {}\n"

FILES = {
    "three-d100-tables": SCAR
    + "".join(table(name, 100) for name in "abc")
    + rule(["roll a", "roll b", "roll c"]),
    "many-waiting-rolls": COUNTS
    + lines('[rolls.r#]\ndice = "1d20 + n"\nat_least = 9\nfail = "add 1 to n"\nwhile = "hp > 0"', 190)
    + lines(rule("roll r# 100 times"), 190),
    "a-full-queue": COUNTS
    + lines('[rolls.r#]\ndice = "1d20 + n"\nat_least = 9\nfail = "add total to n"\nwhile = "hp > 0"', 5)
    + lines(rule("roll r# 100 times"), 5),
    "many-unlike-rolls": SCAR
    + COUNTS
    + "".join(table(f"t{number}", 200).replace('"1d200"', '"1d200 + min(n, 0)"') for number in range(40))
    + lines(rule(["add 1 to n", "roll t# 20 times"]), 40),
    "withdrawn-rolls": lines(
        '[rolls.r#]\ndice = "1d20"\nat_least = 9\nfail = "die"\nwhile = "# < 9 or hp > 99"', 20
    )
    + lines(rule("roll r# 100 times"), 20),
    "costly-trials": heavy("hp")
    + COUNTS
    + lines('[rolls.r#]\ndice = "1d100"\nat_least = 9\nfail = "damage 1"', 100)
    + lines(rule("roll r#", more='if = "damage > 1"'), 100)
    + lines(rule("add 1 to n", more='if = "big > #"'), 10),
    "tests-at-each-location": heavy("hp")
    + PLACES
    + lines(rule("die", more='each = "location"\nif = "big < 0 - #"'), 70),
    "timers-at-each-location": PLACES
    + COUNTS
    + lines(rule("add 1 to n", "every 1# seconds", 'each = "location"'), 5),
    "reading-conditions": heavy("c7") + HELD + GAINS + lines(rule("die", more='if = "big < 0 - #"'), 70),
    "short-tests-of-conditions": HELD
    + "absent = {}\n"
    + PLACES
    + GAINS
    + rule("die", more='each = "location"\nif = "absent or absent"') * 400,
    "losing-what-it-lacks": HELD
    + "absent = {}\n"
    + PLACES
    + GAINS
    + rule("lose absent", more='each = "location"') * 600,
    "reading-the-queue": heavy("waiting(r0)")
    + lines('[rolls.r#]\ndice = "1d20"\nat_least = 9\nfail = "die"', 20)
    + lines(rule("roll r# 100 times"), 20)
    + lines(rule("die", more='if = "big < 0 - #"'), 70),
    "reading-the-state": heavy("hp")
    + '[states.odd]\nif = "big < 0"\n'
    + lines(rule("die", more=f'if = "{" or ".join(["odd"] * 12)} or hp > 9#9"'), 60),
    "long-sums": thrown("(172 - n)d100"),
    "one-long-sum": thrown("(172 - n)d100", 0)
    + rule(["roll r", "add 1 to n"])
    + rule("roll r", "start of turn"),
    "many-small-dice": thrown("(999 - n)d3"),
    "exploding-dice": thrown("(200 - n)d2x"),
    "exploding-d100s": thrown("4d100x + n"),
    "kept-dice": thrown("(40 - n)d10kh10", 25),
    "kept-d20s": thrown("(20 - n)d20kh10 + 4d100kl3", 25),
    "best-of-large-dice": thrown("best(2d20x, 9d6x) + n", 25),
    "long-formulas": "".join(
        rule([f"heal {'(' * 400}{9 * one + two}{')' * 400}" for two in range(9)]) for one in range(13)
    ),
    "many-steps": COUNTS
    + "".join(rule([f"add {rule_ * 50 + one} to n" for one in range(50)]) for rule_ in range(295)),
    "many-conditions": "[conditions]\n" + lines('c# = { if = "hp < 9#", penalties = { checks = -1 } }', 4990),
    "endless-turns": COUNTS
    + '[rolls.r]\ndice = "1d1000"\nat_least = 500\npass = "add total to n"\nfail = "subtract total from n"\n'
    + rule("roll r", "start of turn"),
    "a-wide-circle": "[counters]\nn = { max = 400, start = 200 }\n"
    + '[rolls.r]\ndice = "1d19 - 10"\ndo = ["add total to n", "die if n == 0"]\n'
    + rule("roll r", "start of turn", 'if = "n < 400"'),
    "ticks-that-cannot-be-skipped": COUNTS + lines(rule("set n to mod(n * n + 1#, 9973)", "every second"), 6),
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or FILES:
            path = Path(folder, name, f"{name}.toml")
            path.parent.mkdir()
            path.write_text(f'id = "{name}"\nname = "Slow"\nextends = "wound-levels"\n{FILES[name]}', "utf-8")
            print(name, flush=True)
            for label, arguments in (
                ("Loading, a hit and a day", ("tests.bench.one_day", path)),
                ("Odds", ("sidecar", "odds", path, "--damage", 2, "--hours", 24, "--data", folder)),
            ):
                cost, said = measure(*arguments)
                answer = next(
                    (line for line in said.splitlines() if line.startswith("Chance of")), said[-300:]
                )
                print(f"  {label}: {cost}. {answer}", flush=True)
