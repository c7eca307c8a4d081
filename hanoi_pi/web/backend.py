"""The exhibit behind the page. Every route asks it afresh, and so follows new settings."""

from collections.abc import Callable
from dataclasses import dataclass

from hanoi_pi.config.settings import Settings
from hanoi_pi.control.remote import Remote, Workbench
from hanoi_pi.scenes.view import View


@dataclass
class Backend:
    remote: Remote
    view: Callable[[], View]
    workbench: Workbench | None

    @property
    def settings(self) -> Settings:
        return self.remote.setup().settings
