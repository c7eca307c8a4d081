"""The emulated exhibit's life, in a browser or a terminal."""

import tempfile
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from hanoi_pi.app.exhibit import Exhibit
from hanoi_pi.app.page import Page
from hanoi_pi.app.process import Signals
from hanoi_pi.cli.errors import BadInput, Failure
from hanoi_pi.config import places
from hanoi_pi.config.settings import Address, Settings
from hanoi_pi.emulator.terminal import TerminalView
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.files import TokenError, read_token
from hanoi_pi.hardware.drivers import at_address
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.runtime.clock import SystemClock

USUAL_ADDRESS = Address("127.0.0.1", 8080)
ANY_FREE_PORT = Address("127.0.0.1", 0)


class Emulation:
    def __init__(self, settings: Settings, address: Address | None, panel_url: str | None) -> None:
        settings = _with_usable_token(settings, address)
        self._real = at_address(settings.display, panel_url) if panel_url else None
        if self._real and not settings.display.has_color:
            # The real panel has colour, and both show one picture.
            settings = replace(settings, display=self._real)
        self._settings, self._address = settings, address
        self._wires = EmulatedWires(settings)

    def run(self, signals: Signals, terminal: bool, opens_browser: bool) -> None:
        with tempfile.TemporaryDirectory(prefix="hanoi-pi-", ignore_cleanup_errors=True) as folder:
            stats_path, clock = Path(folder) / places.STATS_NAME, SystemClock(trusted=True)
            with Exhibit(
                self._settings, self._wires, clock, stats_path=stats_path, real_panel=self._real
            ) as exhibit:
                exhibit.start()
                if self._address or not terminal:
                    self._serve_page(exhibit, stats_path, opens_browser and not terminal)
                signals.wake_with(exhibit.halt)
                if terminal:
                    view = TerminalView(self._wires, exhibit.loop.status, signals.stop)
                    exhibit.on_close(view.close)
                    view.open()
                exhibit.loop.run()

    def _serve_page(self, exhibit: Exhibit, stats_path: Path, opens_browser: bool) -> None:
        serve = partial(
            Page,
            settings=self._settings,
            remote=exhibit.loop,
            view=self._wires.view,
            stats_path=stats_path,
            workbench=self._wires,
        )
        page = None
        if self._address is None:
            with suppress(DeviceError):
                page = serve(USUAL_ADDRESS)
        try:
            page = page or serve(self._address or ANY_FREE_PORT)
        except DeviceError as error:
            raise Failure(f"{error.message} {error.remedy}") from None
        exhibit.on_close(page.close)
        url = f"http://{page.address}/"
        click.echo(f"The exhibit is at {url} (Ctrl-C stops it)")
        if opens_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _with_usable_token(settings: Settings, address: Address | None) -> Settings:
    """A production file names a token that a laptop lacks. On loopback, we can do without."""
    public = address is not None and not address.is_loopback
    if settings.web.token_file is None:
        if public:
            raise BadInput(f"--listen {address} is beyond loopback, which needs web.token_file.")
        return settings
    try:
        read_token(settings.web.token_file)
    except TokenError as error:
        if public:
            raise BadInput(f"{error} --listen {address} needs it.") from None
        click.echo(f"{error} The emulator goes without a token.", err=True)
        return replace(settings, web=replace(settings.web, token_file=None))
    return settings
