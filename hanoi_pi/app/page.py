"""The page, as something that an exhibit can keep open."""

from collections.abc import Callable
from pathlib import Path

from hanoi_pi.config.settings import Address, Settings
from hanoi_pi.control.remote import Remote
from hanoi_pi.emulator.workbench import Workbench
from hanoi_pi.files import TokenError
from hanoi_pi.hardware.interfaces import Device, DeviceError
from hanoi_pi.scenes.view import View


class Page(Device):
    def __init__(
        self,
        address: Address,
        settings: Settings,
        remote: Remote,
        view: Callable[[], View],
        stats_path: Path,
        workbench: Workbench | None = None,
    ) -> None:
        from hanoi_pi.web.server import WebServer

        try:
            self._server = WebServer(address=address, remote=remote, view=view, workbench=workbench)
            self._server.configure(settings)
            self.address = self._server.start()
        except TokenError as error:
            remedy = "Put a token in that file, where the exhibit's user can read it."
            raise DeviceError(f"{error} The page stays off.", remedy) from None
        except OSError as error:
            raise DeviceError(
                f"The page cannot listen on {address}: {error.strerror or error}.",
                "Stop the program that has this port, or choose another address.",
            ) from None

    def close(self) -> None:
        self._server.close()
