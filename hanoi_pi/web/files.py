"""The page's files. They are read once, so serving them never waits for the card."""

from functools import partial
from importlib.resources import files

from aiohttp import web

from hanoi_pi.web.backend import Backend

CONTENT_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def file_routes(backend: Backend) -> list[web.RouteDef]:
    folder = files(__package__) / "static"
    index = (folder / "index.html").read_text(encoding="utf-8")

    async def serve_index(request: web.Request) -> web.Response:
        language = f'<html lang="{backend.settings.show.languages[0]}">'
        return web.Response(
            text=index.replace('<html lang="en">', language), content_type="text/html"
        )

    return [web.get("/", serve_index)] + [
        web.get(f"/static/{file.name}", partial(_serve, file.read_bytes(), content_type))
        for file in folder.iterdir()
        if (content_type := CONTENT_TYPES.get(file.name.rpartition(".")[2]))
    ]


async def _serve(body: bytes, content_type: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8")
