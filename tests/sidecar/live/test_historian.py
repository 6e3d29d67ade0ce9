import asyncio
import json
from contextlib import closing
from itertools import count

import pytest
from msgspec import Raw

from rules import Library
from sidecar.campaign.campaign import Campaign
from sidecar.history import index
from sidecar.live import historian
from sidecar.live.historian import AskSummary, Historian, History
from sidecar.storage import database
from sidecar.storage.store import Store
from tests.events import hit, track


@pytest.mark.parametrize("asked", [History(text="absent"), AskSummary("orc")])
async def test_a_long_question_lets_the_event_loop_turn_for_other_campaigns(tmp_path, asked):
    with closing(database.connect(tmp_path / "woundkeeper.db")) as connection:
        store, library = Store.open(connection, "campaign"), Library()
        events = [track(), *[hit(0, note="é" * 200)] * 5000]
        Campaign(store, library).apply(
            [Raw(json.dumps(one | {"id": str(n)})) for n, one in enumerate(events)]
        )
        answering, turns = asyncio.create_task(Historian(store, library).answer(asked)), 0
        while not answering.done():
            await asyncio.sleep(0)
            turns += 1
        await answering
    assert turns > 5


@pytest.mark.parametrize(("busy_for", "seconds"), [(0, 1), (5, 6), (1000, 30)])
async def test_the_index_is_built_in_the_first_lull_or_else_after_a_while(
    tmp_path, monkeypatch, busy_for, seconds
):
    with closing(database.connect(tmp_path / "woundkeeper.db")) as connection:
        store = Store.open(connection, "campaign")
        campaign, ids, waits, sleep = Campaign(store, Library()), count(), [], asyncio.sleep

        def send(*events):
            campaign.apply([Raw(json.dumps(one | {"id": str(next(ids))})) for one in events])

        async def play_on(delay):
            if delay >= 1:
                waits.append(index.reach(store))
                if len(waits) <= busy_for:
                    send(hit(0))
            await sleep(0)

        send(track(), *[hit(0)] * 2 * index.LAG)
        monkeypatch.setattr(asyncio, "sleep", play_on)
        keeping = asyncio.create_task(historian.keep_index(connection))
        while len(waits) <= seconds:
            await sleep(0)
        keeping.cancel()
    assert waits[0] == waits[seconds - 1] < waits[seconds]
