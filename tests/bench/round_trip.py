"""A hit and a blast, timed in turns against the floor: `python -m tests.bench.round_trip`."""

import asyncio
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench.timing import blows, names, timer
from tests.events import D6, track
from tests.harness import Sidecar

GAMES = (D6, {"ruleset": "wound-levels"}, {"ruleset": "gurps", "stats": {"max_hp": 20, "ht": 10}})


async def compare(product, floor, game):
    async with timer(product, game["ruleset"]) as ours, timer(floor) as bare:
        print(game["ruleset"])
        await ours.send([track(one, **game) for one in names(200)])
        for label, creatures, rounds in (("One hit", names(1), 2000), ("A blast on 200", names(200), 100)):
            pairs = [
                (await ours.send(blows(n, creatures)), await bare.send(blows(n, creatures)))
                for n in range(rounds)
            ]
            taken, least = map(median, zip(*pairs, strict=True))
            print(f"  {label}: {taken:.2f} ms; floor {least:.2f} ms; {taken / least:.2f} times")


def measure(game):
    """Both servers start empty: a table left full by another game slows the floor and flatters the ratio."""
    with (
        TemporaryDirectory() as folder,
        Sidecar(Path(folder, "product")) as product,
        Sidecar(Path(folder, "floor"), command=[sys.executable, "-m", "tests.bench.floor"]) as floor,
    ):
        asyncio.run(compare(product, floor, game))


if __name__ == "__main__":
    for game in GAMES:
        measure(game)
