"""The page, as a device that can fail and be opened again."""

from collections.abc import Callable

from hanoi_pi.config.settings import Address
from hanoi_pi.control.remote import Remote
from hanoi_pi.emulator.workbench import Workbench
from hanoi_pi.files import TokenError
from hanoi_pi.hardware.interfaces import Device, DeviceError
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

    @property
    def problem(self) -> DeviceError | None:
        if self._token_trouble:
            self.follow()
        return self._token_trouble

    def follow(self) -> None:
        """Takes up the settings in force, and reads the token again."""
        self._token_trouble: DeviceError | None = None
        try:
            self._server.configure(self._remote.setup().settings)
        except TokenError as error:
            remedy = "Put a token in that file, where the exhibit's user can read it."
            self._token_trouble = DeviceError(str(error), remedy)

    def close(self) -> None:
        self._server.close()
