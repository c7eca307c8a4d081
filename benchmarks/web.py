"""What the page costs `hanoi-pi run`, with nobody watching and with 50 pages open, 10 stalled.

The pages are WebSocket clients in this process. Linux only; run with `python -m benchmarks.web`.
"""

import asyncio
import os
import socket
import time
from contextlib import ExitStack, closing

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import Running, eventually
from tests.web.clients import Site, Tab

READERS, STALLED = 40, 10
# The show is 31 moves of 0.4 s. Its rounds together outlast the time for which a page may stall.
SHOW_SECONDS, ROUNDS = 12.4, 5
SETTINGS = """
[puzzle]
discs = 5
[show]
seconds_per_move = 0.4
attract = "still"
[display]
width = {width}
height = {height}
[web]
listen = "127.0.0.1:{port}"
"""


def sample(site):
    families = text_string_to_metric_families(site.get("/metrics").text)
    values = {found.name: found.value for family in families for found in family.samples}
    return values | {"at": time.monotonic()}


def report(label, before, after, more=""):
    def rate(name):
        return (after[name] - before[name]) / (after["at"] - before["at"])

    print(
        f"  {label:<22} {after['process_resident_memory_bytes'] / 2**20:5.1f} MiB"
        f" {100 * rate('process_cpu_seconds_total'):5.1f}% CPU"
        f" {rate('hanoi_frames_total'):5.1f} frames/s {after['process_open_fds']:4.0f} files{more}",
        flush=True,
    )


def time_a_show(label, site):
    before = sample(site)
    site.command("START")
    began = time.monotonic()
    time.sleep(SHOW_SECONDS - 0.2)
    eventually(lambda: site.status()["mode"] != "show")
    taken = time.monotonic() - began
    report(label, before, sample(site), f"  show {taken:.2f} s")
    site.command("STOP")


async def watch(session, site, frames):
    async with session.ws_connect(f"{site.url}ws") as page:
        async for message in page:
            frames[0] += message.type is aiohttp.WSMsgType.BINARY
    raise ConnectionError("a page that reads was dropped")


async def crowd(site):
    frames, began = [0], time.monotonic()
    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        readers = [group.create_task(watch(session, site, frames)) for _ in range(READERS)]
        with ExitStack() as stalled:
            for number in range(ROUNDS):
                # The server drops stalled pages, so new ones take their places.
                if number % 2 == 0:
                    stalled.close()
                    for _ in range(STALLED):
                        tab = stalled.enter_context(closing(Tab(site)))
                        tab.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                await asyncio.to_thread(time_a_show, f"50 pages, show {number + 1}", site)
        for reader in readers:
            reader.cancel()
    print(
        f"  each reading page got {frames[0] / READERS / (time.monotonic() - began):.1f} frames/s"
    )


def measure(width, height):
    print(f"{width}x{height} MAX7219")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        site = Site(probe.getsockname()[1])
    settings = SETTINGS.format(width=width, height=height, port=site.port)
    with Running(settings, env={"SPI_LOG": os.devnull}):
        eventually(site.is_up)
        before = sample(site)
        time.sleep(10)
        report("no page, still", before, sample(site))
        time_a_show("no page, show", site)
        asyncio.run(crowd(site))


if __name__ == "__main__":
    measure(32, 8)
    measure(128, 32)
