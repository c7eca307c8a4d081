"""The emulated exhibit in real time, in a browser or a terminal."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hanoi_pi.app.page import ServedPage
from hanoi_pi.app.process import Signals
from hanoi_pi.app.virtual import EmulatedExhibit
from hanoi_pi.config.look import look_for
from hanoi_pi.config.settings import Address, Settings
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.emulator.terminal import TerminalView
from hanoi_pi.files import TokenError, read_token
from hanoi_pi.hardware.drivers import at_address
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.settings import DisplaySettings

USUAL_ADDRESS = Address("127.0.0.1", 8080)
ANY_FREE_PORT = Address("127.0.0.1", 0)

log = logging.getLogger("hanoi_pi")


class Emulation(EmulatedExhibit):
    def __init__(
        self, source: SettingsSource, stats_path: Path, address: Address | None, panel: str | None
    ) -> None:
        """Raises SettingsError, and TokenError if `address` needs a token that is not there."""
        self._address, self._panel_url = address, panel
        super().__init__(source, self._for_a_laptop(source.load()), None, stats_path)

    def serve_page(self) -> Address:
        """Raises DeviceError."""
        serve = partial(ServedPage, remote=self.loop, view=self.wires.view, workbench=self.wires)
        page = None
        if self._address is None:
            with suppress(DeviceError):
                page = serve(USUAL_ADDRESS)
        page = page or serve(self._address or ANY_FREE_PORT)
        self.on_close(page.close)
        return page.address

    def run(self, signals: Signals, in_terminal: bool) -> None:
        signals.connect(self.loop.halt)
        if in_terminal:
            view = TerminalView(self.wires, self.loop.status, signals.stop)
            self.on_close(view.close)
            view.open()
        self.loop.run()

    def _real_panel(self, settings: Settings) -> DisplaySettings | None:
        return at_address(settings.display, self._panel_url) if self._panel_url else None

    def _for_a_laptop(self, loaded: Loaded) -> Loaded:
        settings = self._with_usable_token(loaded.settings)
        if (real := self._real_panel(settings)) and not settings.display.has_color:
            # The real panel has colour, and both show one picture.
            settings = replace(settings, display=real)
            return replace(loaded, settings=settings, look=look_for(settings))
        return replace(loaded, settings=settings)

    def _with_usable_token(self, settings: Settings) -> Settings:
        """A production file names a token that a laptop lacks. On loopback, we can do without."""
        public = self._address is not None and not self._address.is_loopback
        if settings.web.token_file is None:
            if public:
                raise TokenError("That is beyond loopback, which needs web.token_file.")
            return settings
        try:
            read_token(settings.web.token_file)
        except TokenError as error:
            if public:
                raise
            log.warning("%s The emulator goes without a token.", error)
            return replace(settings, web=replace(settings.web, token_file=None))
        return settings
