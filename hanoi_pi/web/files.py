"""The page's files. They are read once, so serving them never waits for the card."""

from base64 import b64encode
from functools import partial
from hashlib import sha256
from importlib.resources import files

from aiohttp import web

from hanoi_pi.control.remote import Remote
from hanoi_pi.web.messages import named_languages

CONTENT_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
PAGES = {"/": "index.html", "/stage": "stage.html"}
FOLDER = files(__package__) / "static"
BOOT = (FOLDER / "boot.js").read_text(encoding="utf-8")
BOOT_HASH = f"sha256-{b64encode(sha256(BOOT.encode()).digest()).decode()}"
"""By this the browser knows the one script that may stand inside a page."""


def file_routes(remote: Remote) -> list[web.RouteDef]:
    pages = [
        web.get(path, partial(_serve_page, (FOLDER / name).read_text(encoding="utf-8"), remote))
        for path, name in PAGES.items()
    ]
    return pages + [
        web.get(f"/static/{file.name}", partial(_serve, file.read_bytes(), content_type))
        for file in FOLDER.iterdir()
        if (content_type := CONTENT_TYPES.get(file.name.rpartition(".")[2]))
    ]


async def _serve_page(html: str, remote: Remote, request: web.Request) -> web.Response:
    named = " ".join(named_languages(remote.setup().settings))
    html = html.replace('data-named=""', f'data-named="{named}"')
    return await _serve(
        html.replace("</script>", f"{BOOT}</script>").encode(), "text/html", request
    )


async def _serve(body: bytes, content_type: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8")
