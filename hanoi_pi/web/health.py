"""What makes an exhibit unhealthy."""

from hanoi_pi.control.remote import Vitals
from hanoi_pi.exhibit.faults import DEVICE_FAULTS


def ailments(vitals: Vitals) -> list[str]:
    stalled = [] if vitals.drawing else ["loop: The exhibit is not drawing. Restart it."]
    return stalled + [
        f"{fault['code']}: {fault['message']} {fault['remedy']}"
        for fault in vitals.status["faults"]
        if fault["code"] in DEVICE_FAULTS
    ]
