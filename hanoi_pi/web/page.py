"""The page's files, and what it is told about the exhibit."""

from functools import partial
from importlib.resources import files

from aiohttp import web

from hanoi_pi import __version__
from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.workbench import Workbench

CONTENT_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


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
        self._folders = ["static", "static/emulator"] if emulated else ["static"]

    def routes(self) -> list[web.RouteDef]:
        package = files(__package__)
        index = (package / "static/index.html").read_bytes()
        index = index.replace(b'<html lang="en">', f'<html lang="{self._language}">'.encode())
        routes = [web.get("/", partial(_serve, index, "text/html"))]
        for folder in self._folders:
            for file in (package / folder).iterdir():
                if content_type := CONTENT_TYPES.get(file.name.rpartition(".")[2]):
                    handler = partial(_serve, file.read_bytes(), content_type)
                    routes.append(web.get(f"/{folder}/{file.name}", handler))
        return routes


async def _serve(body: bytes, content_type: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8")
