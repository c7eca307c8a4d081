"""Who may read, and who may control."""

import hashlib
import hmac
import ipaddress
import re
import socket

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from hanoi_pi.config.settings import WebSettings
from hanoi_pi.files import read_token

HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")


def answer(line: str, status: int = 200) -> web.Response:
    body = f"{line}\n".encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/plain", charset="utf-8")


class Guard:
    def __init__(self, listening_as: str) -> None:
        self.locked = True
        self._digest = b""
        own = socket.gethostname()
        short = own.partition(".")[0]
        self._own_names = ("localhost", own, short, f"{short}.local", listening_as)
        self._names = {name.lower().rstrip(".") for name in self._own_names}

    def configure(self, settings: WebSettings) -> None:
        """After a TokenError the former token stays in force. With none, nobody gets in."""
        self._names = {name.lower().rstrip(".") for name in self._own_names + settings.hostnames}
        self.locked = settings.token_file is not None
        self._digest = _digest(read_token(settings.token_file)) if settings.token_file else b""

    def accepts(self, token: str) -> bool:
        return not self.locked or hmac.compare_digest(self._digest, _digest(token))

    def accepts_bearer(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        return self.accepts(token.strip() if scheme.lower() == "bearer" else "")

    @web.middleware
    async def refuse_strangers(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get(hdrs.HOST, "localhost").lower()
        origin = request.headers.get(hdrs.ORIGIN)
        response: web.StreamResponse
        if not self._is_ours(host):
            response = answer("ERR unknown host name; use the address, or set web.hostnames", 403)
        elif origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            response = answer("ERR another site's page may not use the exhibit", 403)
        else:
            try:
                response = await handler(request)
            except web.HTTPException as refusal:
                refusal.force_close()
                raise
        response.force_close()
        return response

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at us, but it cannot be an address of ours."""
        match = HOST.fullmatch(host)
        if not match:
            return False
        name = match["v6"] or match["name"].rstrip(".")
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name in self._names
        return True


def _digest(token: str) -> bytes:
    """Digests are compared, so that not even the token's length shows in the time taken."""
    return hashlib.sha256(token.encode(errors="surrogatepass")).digest()
