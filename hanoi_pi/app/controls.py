"""The ways in from outside: the control socket, the serial line and the page."""

from collections.abc import Callable
from functools import partial

from hanoi_pi.config import places
from hanoi_pi.config.settings import Address
from hanoi_pi.control.local_socket import ControlSocket
from hanoi_pi.control.remote import Remote, Workbench
from hanoi_pi.control.serial_line import ControlSerial
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.files import TokenError
from hanoi_pi.hardware.interfaces import Device, DeviceError
from hanoi_pi.hardware.serial_link import open_port
from hanoi_pi.runtime.supervisor import Report, Supervised
from hanoi_pi.scenes.view import View


class ServedPage(Device):
    def __init__(
        self,
        address: Address,
        remote: Remote,
        view: Callable[[], View],
        workbench: Workbench | None = None,
    ) -> None:
        from hanoi_pi.web.server import WebServer

        self._remote = remote
        self._server = WebServer(address=address, remote=remote, view=view, workbench=workbench)
        self.follow()
        try:
            self.address = self._server.start()
        except OSError as error:
            raise DeviceError(
                f"The page cannot listen on {address}: {error.strerror or error}.",
                "Stop the program that has this port, or choose another address.",
            ) from None

    def follow(self) -> None:
        """Takes up the settings in force, and reads the token again."""
        self.problem = None
        try:
            self._server.configure(self._remote.setup().settings)
        except TokenError as error:
            remedy = "Put a token in that file, where the exhibit's user can read it."
            self.problem = DeviceError(str(error), remedy)

    def close(self) -> None:
        self._server.close()


class Controls:
    """Those of `run`. Opening one may be slow, so only `announce` is for the loop's thread."""

    def __init__(self, remote: Remote, view: Callable[[], View], report: Report) -> None:
        self._remote, self._view = remote, view
        self._socket = Supervised[ControlSocket](FaultCode.CONTROL_SOCKET, report)
        self._line = Supervised[ControlSerial](FaultCode.CONTROL_SERIAL, report)
        self._page = Supervised[ServedPage](FaultCode.WEB, report)

    def follow(self) -> None:
        """Takes up the settings in force. Each reopens only if its own keys have changed."""
        remote, settings = self._remote, self._remote.setup().settings
        url, baud = settings.control.serial_port, settings.control.baud
        address = settings.web.listen
        path = settings.control.socket or places.runtime_folder() / places.SOCKET_NAME
        self._socket.configure(path, partial(ControlSocket, path, remote))
        line = partial(ControlSerial, partial(open_port, url, baud), url, remote) if url else None
        self._line.configure((url, baud), line)
        page = partial(ServedPage, address, remote, self._view) if address else None
        self._page.configure(address, page)
        self._page.use(ServedPage.follow)
        self.maintain()

    def maintain(self) -> None:
        self._socket.maintain()
        self._line.maintain()
        self._page.maintain(lambda page: page.follow() if page.problem else None)

    def announce(self, event: str) -> None:
        self._line.use(lambda line: line.announce(event))

    def close(self) -> None:
        for control in (self._page, self._line, self._socket):
            control.close()
