"""The running sidecar: it listens, looks after itself each second, and stops cleanly."""

import asyncio
import errno
import gc
import logging
import signal
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address

from msgspec import Struct
from websockets.asyncio.server import Server, ServerConnection, serve

from rules import Creature
from rules.loading.library import DEFAULT
from sidecar import limits, log
from sidecar.errors import Trouble
from sidecar.live.hub import Hub
from sidecar.safekeeping.recovery import tidy
from sidecar.storage.data_folder import DataFolder
from sidecar.web import address, eventloop, routes
from sidecar.web.running import Running


class Listening(Struct):
    """Where the sidecar listens, and for which pages."""

    host: str
    port: int
    tls: ssl.SSLContext | None
    origins: list[str]


Announce = Callable[[str, str], None]
"""Told the site, such as http://127.0.0.1:30117, and the secret, once connections are accepted."""


def run(folder: DataFolder, listening: Listening, announce: Announce, *, for_repair: bool = False) -> None:
    """Serve a data folder until told to stop, then back it up.

    With `for_repair`, a database that will not open does not end it, since the home page can mend that.
    """
    with folder.claim():
        tidy(folder)
        running = Running(folder, for_repair)
        gc.freeze()  # All that is loaded by now stays, so the collector need never look at it.
        gc.set_threshold(20_000, 3, 3)  # More objects than a blast makes, yet quick to look through.
        eventloop.run(_serve(running, listening, announce))
        if not running.fault:
            running.watch.stop()


async def _serve(running: Running, listening: Listening, announce: Announce) -> None:
    loop = asyncio.get_running_loop()
    for number in _stop_signals():  # Not `loop.add_signal_handler`, which Windows lacks.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(running.stop.set))
    running.let_tabs_in()
    try:
        async with await _listen(running, listening) as server:
            site = _site(server, listening)
            with address.noted(running.folder, site):
                announce(site, running.hub.gate.secret)
                await asyncio.to_thread(log.info, "listening", data=str(running.folder.path))
                chores = asyncio.create_task(_chores(running.hub, running.folder))
                await running.stop.wait()
                chores.cancel()
    finally:
        await running.close_database("The sidecar is stopping.")
    log.info("stopped")


def _site(server: Server, listening: Listening) -> str:
    bound, port = server.sockets[0].getsockname()[:2]
    if not listening.tls and not ip_address(bound).is_loopback:
        log.warning(
            "Other computers can connect, and the secret crosses the network unencrypted. "
            "Give --tls-cert and --tls-key, or leave out --host."
        )
    host = "127.0.0.1" if ip_address(bound).is_unspecified else listening.host
    return f"http{'s' if listening.tls else ''}://{f'[{host}]' if ':' in host else host}:{port}"


def _stop_signals() -> list[int]:
    if sys.platform == "win32":
        own = [signal.SIGBREAK]
    else:  # A terminal that closes, unless `nohup` has said to outlive it.
        own = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]
    return [signal.SIGINT, signal.SIGTERM, *own]


async def _attend(running: Running, socket: ServerConnection) -> None:
    assert socket.request
    if routes.route_of(socket.request) == routes.CALL_ROUTE:
        from sidecar.web.pages import switchboard  # Loaded when first asked for, so that the start is quick.

        await switchboard.attend(socket, running)
    else:
        await running.hub.attend(socket)


async def _listen(running: Running, listening: Listening) -> Server:
    # Its tracebacks are of other programs' failed handshakes, which a GM can do nothing about.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    try:
        return await serve(
            partial(_attend, running),
            listening.host,
            listening.port,
            ssl=listening.tls,
            process_request=routes.Web(listening.origins, secure=listening.tls is not None),
            compression=None,
            server_header=None,
            max_size=limits.FRAME_BYTES,
            open_timeout=limits.HELLO_SECONDS,
            close_timeout=1,
            backlog=limits.WAITING_FOR_HELLO,
        )
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Trouble(
                f"Port {listening.port} is taken: stop the program that has it, or give another with --port."
            ) from None
        raise Trouble(f"Woundkeeper cannot listen on {listening.host}:{listening.port}: {error}.") from None


async def _chores(hub: Hub, folder: DataFolder) -> None:
    await asyncio.sleep(0.25)
    # The rules' grammar is slow to load. Now that the start is over, the first hit need not wait for it.
    await asyncio.to_thread(Creature, hub.library[DEFAULT], {"max_hp": 1})
    while True:
        await asyncio.sleep(1)
        try:
            await hub.tidy()
            with suppress(Trouble):
                if (secret := folder.secret()) != hub.gate.secret:
                    await hub.gate.replace_secret(secret)
        except Exception as error:
            log.error("housekeeping failed", exc_info=error)
