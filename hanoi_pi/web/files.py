"""The page's files, and what it is told about the exhibit."""

from functools import partial
from importlib.resources import files

from aiohttp import web

from hanoi_pi import __version__
from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.workbench import Workbench

CONTENT_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
STAFF_SCRIPT = b'<script type="module" src="static/main.js"></script>'
EMULATOR_FILES = (
    b'<link rel="stylesheet" href="static/emulator/workbench.css">'
    b'<script type="module" src="static/emulator/main.js"></script>'
)


def describe_setup(settings: Settings, workbench: Workbench | None) -> dict[str, object]:
    return {
        "version": __version__,
        "title": settings.show.title,
        "driver": settings.display.driver,
        "discs": settings.puzzle.discs,
        "buttons": list(workbench.buttons if workbench else settings.buttons.pins),
        "locked": settings.web.token_file is not None,
        "workbench": workbench
        and {"devices": list(workbench.devices), "canScramble": workbench.can_scramble},
    }


class Page:
    """The files are read once, so serving them never waits for the card."""

    def __init__(self, language: str, *, emulated: bool) -> None:
        self._language = language
        self._emulated = emulated

    def routes(self) -> list[web.RouteDef]:
        package = files(__package__)
        index = (package / "static/index.html").read_bytes()
        index = index.replace(b'<html lang="en">', f'<html lang="{self._language}">'.encode())
        folders = ["static"]
        if self._emulated:
            index = index.replace(STAFF_SCRIPT, EMULATOR_FILES)
            folders.append("static/emulator")
        routes = [web.get("/", partial(_serve, index, "text/html"))]
        for folder in folders:
            for file in (package / folder).iterdir():
                if content_type := CONTENT_TYPES.get(file.name.rpartition(".")[2]):
                    handler = partial(_serve, file.read_bytes(), content_type)
                    routes.append(web.get(f"/{folder}/{file.name}", handler))
        return routes


async def _serve(body: bytes, content_type: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8")
