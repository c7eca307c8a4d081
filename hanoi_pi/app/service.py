"""The real exhibit's life: start, reload and stop."""

import logging
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from hanoi_pi.app.exhibit import Exhibit
from hanoi_pi.app.page import Page
from hanoi_pi.app.process import Signals, settle_memory
from hanoi_pi.config import places
from hanoi_pi.config.source import SettingsSource
from hanoi_pi.control.local_socket import LastingSocket
from hanoi_pi.control.serial_line import ControlSerial
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.hardware.display import darken
from hanoi_pi.hardware.pins import Buzzer, Lamp
from hanoi_pi.hardware.real_wires import RealWires
from hanoi_pi.hardware.serial_link import open_port
from hanoi_pi.runtime.clock import SystemClock
from hanoi_pi.runtime.reporter import Notifier

log = logging.getLogger("hanoi_pi")


class Service:
    def __init__(self, config: Path | None, falls_back: bool) -> None:
        self._source = SettingsSource(
            config and config.absolute(), falls_back=falls_back, state=places.state_folder()
        )
        self._wires, self._clock = RealWires(), SystemClock()
        self._socket = LastingSocket()
        loaded = self._source.load()
        self._settings, self._fault = loaded.settings, loaded.fault

    def serve(self, signals: Signals) -> None:
        with closing(Notifier()) as notifier:
            try:
                self._serve_one_edition(signals, notifier, first=True)
                while not signals.stopping:
                    self._serve_one_edition(signals, notifier, first=False)
            finally:
                self._socket.release()

    def blank(self) -> None:
        """For after a kill. What cannot be opened cannot be darkened, and is no further fault."""
        settings = self._settings
        darken(settings.display, self._wires)
        for kind, pin in ((Lamp, settings.lamp.pin), (Buzzer, settings.buzzer.pin)):
            if pin is not None:
                with suppress(Exception):
                    kind(pin, self._wires).close()

    def _serve_one_edition(self, signals: Signals, notifier: Notifier, first: bool) -> None:
        """A reload builds the exhibit anew, so that every setting can change."""
        settings = self._settings
        stats_path = settings.stats.path or places.state_folder() / places.STATS_NAME
        with Exhibit(
            settings, self._wires, self._clock, stats_path=stats_path, notifier=notifier
        ) as exhibit:
            exhibit.report(FaultCode.SETTINGS, self._fault)
            if first and exhibit.recorder:
                exhibit.recorder.started(time.time())
            exhibit.start()
            _open_controls(exhibit, self._socket, stats_path)
            settle_memory()
            signals.wake_with(exhibit.halt)
            notifier.ready()
            self._run_until_replaced(exhibit, signals)
            if signals.stopping:
                notifier.send("STOPPING=1")

    def _run_until_replaced(self, exhibit: Exhibit, signals: Signals) -> None:
        """Returns on a stop, or with good new settings. Bad ones leave the exhibit running."""
        while True:
            exhibit.loop.run()
            if signals.stopping:
                return
            signals.reloading = False
            loaded = self._source.load()
            self._fault = loaded.fault
            if loaded.fault and loaded.settings == self._settings:
                exhibit.report(FaultCode.SETTINGS, loaded.fault)
            else:
                self._settings = loaded.settings
                log.info("The settings were reloaded.")
                return


def _open_controls(exhibit: Exhibit, socket: LastingSocket, stats_path: Path) -> None:
    settings, loop = exhibit.settings, exhibit.loop
    socket_path = settings.control.socket or places.runtime_folder() / places.SOCKET_NAME
    exhibit.keep(FaultCode.CONTROL_SOCKET, partial(socket.open, socket_path, loop))
    if url := settings.control.serial_port:
        connect = partial(open_port, url, settings.control.baud)
        line = exhibit.keep(FaultCode.CONTROL_SERIAL, partial(ControlSerial, connect, url, loop))
        loop.announce = lambda event: line.use(lambda port: port.announce(event))
    if address := settings.web.listen:
        page = partial(Page, address, settings, loop, exhibit.screen.view, stats_path)
        exhibit.keep(FaultCode.WEB, page)
