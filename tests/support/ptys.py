"""A real pseudo-terminal behind a stable name, as a USB adapter is behind /dev/serial/by-id."""

import os
from contextlib import suppress

from tests.support.processes import eventually


class Adapter:
    def __init__(self, link):
        self.link = link
        self.heard = b""
        self._ends = ()

    def plug(self):
        import tty

        self._ends = far, near = os.openpty()
        tty.setraw(near)
        os.set_blocking(far, False)
        self.heard = b""
        self.link.symlink_to(os.ttyname(near))

    def unplug(self):
        self.link.unlink(missing_ok=True)
        ends, self._ends = self._ends, ()
        for end in ends:
            os.close(end)

    def listen(self):
        with suppress(BlockingIOError):
            while True:
                self.heard += os.read(self._ends[0], 65536)
        return self.heard

    def say(self, data):
        def pushed():
            nonlocal data
            with suppress(BlockingIOError):
                while data:
                    data = data[os.write(self._ends[0], data) :]
            return not data

        eventually(pushed)
