"""The emulated exhibit in real time, in a browser or a terminal."""

import logging
import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hanoi_pi.app.page import ServedPage
from hanoi_pi.app.process import Signals
from hanoi_pi.app.virtual import EmulatedExhibit
from hanoi_pi.config.look import look_for
from hanoi_pi.config.problems import Problem, SettingsError
from hanoi_pi.config.reading import samples
from hanoi_pi.config.settings import Address, Settings, WebSettings
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.control.remote import Setup
from hanoi_pi.emulator.terminal import TerminalView
from hanoi_pi.exhibit.commands import Command, Verb
from hanoi_pi.files import TokenError, read_token
from hanoi_pi.hardware.drivers import at_address
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.settings import DisplaySettings

USUAL_ADDRESS = Address("127.0.0.1", 8080)
ANY_FREE_PORT = Address("127.0.0.1", 0)
LONGEST_SAVE_MS = 200
# A shared folder, or a link that now leads elsewhere, sends no event.
LOOK_ANYWAY_MS = 300

log = logging.getLogger("hanoi_pi")


class Emulation(EmulatedExhibit):
    def __init__(
        self, source: SettingsSource, stats_path: Path, address: Address | None, panel: str | None
    ) -> None:
        """Raises SettingsError, TokenError if `address` lacks its token, or ValueError."""
        self._address, self._panel_url = address, panel
        self._page: ServedPage | None = None
        self._token_file: Path | None = None
        self._samples = {} if source.config else samples()
        self._seen = _stamp(source.config)
        loaded = self._adapted(source.load())
        if self._is_public:
            if loaded.settings.web.token_file is None:
                raise TokenError("That is beyond loopback, which needs web.token_file.")
            read_token(loaded.settings.web.token_file)
        super().__init__(source, loaded, None, stats_path)

    def serve_page(self) -> Address:
        """Raises DeviceError."""
        serve = partial(ServedPage, remote=self.loop, view=self.wires.view, workbench=self.wires)
        page = None
        if self._address is None:
            with suppress(DeviceError):
                page = serve(USUAL_ADDRESS)
        self._page = page = page or serve(self._address or ANY_FREE_PORT)
        self.on_close(page.close)
        return page.address

    def run(self, signals: Signals, in_terminal: bool) -> None:
        signals.connect(self.loop.halt)
        self.worker.start()
        if not self._samples and (file := self.source.config):
            closing = threading.Event()
            watcher = threading.Thread(target=self._watch, args=(file, closing), name="watcher")
            watcher.start()
            self.on_close(watcher.join)
            self.on_close(closing.set)
        if in_terminal:
            view = TerminalView(self.wires, self.loop.status, signals.stop)
            self.on_close(view.close)
            view.open()
        self.loop.run()

    def _real_panel(self, settings: Settings) -> DisplaySettings | None:
        return at_address(settings.display, self._panel_url) if self._panel_url else None

    @property
    def _is_public(self) -> bool:
        return self._address is not None and not self._address.is_loopback

    def _follow(self) -> None:
        if self._page:
            self._page.follow()

    def _described(self, loaded: Loaded, version: int) -> Setup:
        chosen = loaded.file.stem if self._samples and loaded.file else None
        setup = super()._described(loaded, version)
        return replace(setup, samples=tuple(self._samples), sample=chosen)

    def _carry_out(self, command: Command) -> Loaded:
        if command.verb is not Verb.SAMPLE:
            return super()._carry_out(command)
        name = command.text.lower()
        if name and name not in self._samples:
            raise SettingsError("", [Problem(f"no such sample; use {', '.join(self._samples)}")])
        self.source.config = self._samples.get(name)
        self.source.change({"ALL": None})
        return self.source.load()

    def _adapted(self, loaded: Loaded) -> Loaded:
        settings = replace(loaded.settings, web=self._usable(loaded.settings.web))
        if (real := self._real_panel(settings)) and not settings.display.has_color:
            # The real panel has colour, and both show one picture.
            settings = replace(settings, display=real)
            return replace(loaded, settings=settings, look=look_for(settings))
        return replace(loaded, settings=settings)

    def _usable(self, web: WebSettings) -> WebSettings:
        """A production file names a token that a laptop lacks. On loopback, we can do without."""
        if self._is_public:
            # No save or sample may unlock a page that others can reach.
            self._token_file = web.token_file or self._token_file
            return replace(web, token_file=self._token_file)
        try:
            if web.token_file:
                read_token(web.token_file)
        except TokenError as error:
            if web.token_file != self._token_file:
                log.warning("%s The emulator goes without a token.", error)
            self._token_file = web.token_file
            return replace(web, token_file=None)
        return web

    def _watch(self, file: Path, closing: threading.Event) -> None:
        """Watches the folder, since many editors save by replacing the file."""
        from watchfiles import watch

        for _ in watch(
            file.resolve().parent,
            watch_filter=None,
            debounce=LONGEST_SAVE_MS,
            stop_event=closing,
            rust_timeout=LOOK_ANYWAY_MS,
            yield_on_timeout=True,
            recursive=False,
        ):
            if self._seen != (stamp := _stamp(file)):
                self._seen = stamp
                self.ask_reload()


def _stamp(file: Path | None) -> tuple[int, int, int] | None:
    with suppress(OSError):
        if file:
            found = file.stat()
            return found.st_ino, found.st_size, found.st_mtime_ns
    return None
