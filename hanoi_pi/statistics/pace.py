"""How often the card may be written."""

GAP_SECONDS = 1.0
SUSTAINED_GAP_SECONDS = 15.0
BURST_WRITES = 40
RETRY_SECONDS = 10.0


class Pace:
    """A token bucket: real visits are written at once, and a flood every 15 seconds."""

    def __init__(self, now: float) -> None:
        self._tokens = float(BURST_WRITES)
        self._counted_at = now

    def rest_after_write(self, now: float) -> float:
        earned = (now - self._counted_at) / SUSTAINED_GAP_SECONDS
        self._tokens = min(BURST_WRITES, self._tokens + earned) - 1
        self._counted_at = now
        return max(GAP_SECONDS, (1 - self._tokens) * SUSTAINED_GAP_SECONDS)
