"""All that a plug-in may import. See docs/plugins.md."""

from hanoi_pi.hardware.plugin_driver import PluginDriver as Driver
from hanoi_pi.scenes.themes import Theme

__all__ = ["Driver", "Theme"]
