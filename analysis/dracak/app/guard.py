"""Lets through only what the app's own page asks for. Any site that the browser has open can send to 127.0.0.1."""

from urllib.parse import parse_qs

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Vue compiles its templates in the page, which takes unsafe-eval. Nothing may be fetched from anywhere else.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; object-src 'none'; base-uri 'none'"


class Guard:
    """Only a page whose address holds `frame_key` may be shown inside another, as a notebook does."""

    def __init__(self, app: ASGIApp, port: int, frame_key: str) -> None:
        self.app, self._frame_key = app, frame_key
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif self._is_ours(scope):
            await self.app(scope, receive, lambda message: send(self._with_headers(message, scope)))
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse("dracak answers only its own page.", 403)(scope, receive, send)

    def _is_ours(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        # A host name of somebody else's that was pointed at 127.0.0.1 would pass for the page's own origin.
        if (host := headers.get("host")) not in self._hosts:
            return False
        is_a_visit = scope.get("method") == "GET" and headers.get("sec-fetch-mode") == "navigate"
        is_from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return headers.get("origin", f"http://{host}") == f"http://{host}" and (is_a_visit or not is_from_elsewhere)

    def _with_headers(self, message: Message, scope: Scope) -> Message:
        if message["type"] == "http.response.start":
            may_be_framed = parse_qs(scope["query_string"].decode("latin-1")).get("frame") == [self._frame_key]
            headers = MutableHeaders(scope=message)
            headers["Content-Security-Policy"] = _POLICY + "; frame-ancestors 'none'" * (not may_be_framed)
            headers["X-Content-Type-Options"] = "nosniff"
            headers["Referrer-Policy"] = "same-origin"
        return message
