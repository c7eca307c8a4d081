"""The Unicorn HAT HD takes a whole frame in one transfer, after a command byte."""

from hanoi_pi.emulator.models import Chips


class UnicornHatHdBoard(Chips):
    def receive(self, transfer: bytes) -> None:
        if transfer[:1] == b"\x72" and len(transfer) == 1 + len(self.levels()):
            super().receive(transfer[1:])


MODEL = UnicornHatHdBoard
