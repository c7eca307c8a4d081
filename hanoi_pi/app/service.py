"""The real exhibit, with its control socket, serial line and page."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from hanoi_pi.app.controls import ServedPage
from hanoi_pi.app.exhibit import Exhibit
from hanoi_pi.app.keeper import Keeper
from hanoi_pi.app.process import Signals, settle_memory
from hanoi_pi.config import places
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import SettingsSource
from hanoi_pi.control.local_socket import ControlSocket
from hanoi_pi.control.serial_line import ControlSerial
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.hardware.display import darken
from hanoi_pi.hardware.pins import Buzzer, Lamp
from hanoi_pi.hardware.real_wires import RealWires
from hanoi_pi.hardware.serial_link import open_port
from hanoi_pi.runtime.clock import SystemClock
from hanoi_pi.runtime.reporter import Notifier
from hanoi_pi.runtime.supervisor import Supervised


class Service(Exhibit):
    def __init__(self, source: SettingsSource) -> None:
        """Raises SettingsError, unless the source falls back."""
        keeper, self._notifier = Keeper(source), Notifier()
        super().__init__(keeper, RealWires(), SystemClock(), self._notifier)
        self._socket = Supervised[ControlSocket](FaultCode.CONTROL_SOCKET, None, self.loop.post)
        self._line = Supervised[ControlSerial](FaultCode.CONTROL_SERIAL, None, self.loop.post)
        self._page = Supervised[ServedPage](FaultCode.WEB, None, self.loop.post)
        for part in (self._notifier, self._socket, self._line, self._page):
            self.on_close(part.close)
        self.loop.announce = lambda event: self._line.use(lambda port: port.announce(event))

    def serve(self, signals: Signals) -> None:
        with self:
            if self.recorder:
                self.recorder.started(time.time())
            self.start()
            self._follow()
            settle_memory()
            self.loop.chores.append(partial(self.worker.ask, self._keep_controls_open))
            signals.connect(self.loop.halt, self.ask_reload)
            self.loop.run()
            self._notifier.send("STOPPING=1")

    def _stats_path(self, settings: Settings) -> Path:
        return settings.stats.path or places.state_folder() / places.STATS_NAME

    def _follow(self) -> None:
        settings = self.settings
        loop, url, baud = self.loop, settings.control.serial_port, settings.control.baud
        path = settings.control.socket or places.runtime_folder() / places.SOCKET_NAME
        self._socket.configure(path, partial(ControlSocket, path, loop))
        line = partial(ControlSerial, partial(open_port, url, baud), url, loop) if url else None
        self._line.configure((url, baud), line)
        address = settings.web.listen
        page = partial(ServedPage, address, loop, self.screen.view) if address else None
        self._page.configure(address, page)
        self._page.use(ServedPage.follow)
        self._keep_controls_open()
        self._notifier.ready()

    def _keep_controls_open(self) -> None:
        for control in (self._socket, self._line, self._page):
            control.maintain()


def blank(settings: Settings) -> None:
    """For after a kill. What cannot be opened cannot be darkened, and is no further fault."""
    wires = RealWires()
    darken(settings.display, wires)
    for kind, pin in ((Lamp, settings.lamp.pin), (Buzzer, settings.buzzer.pin)):
        if pin is not None:
            with suppress(Exception):
                kind(pin, wires).close()
