"""Who gets an answer. A web page can aim a visitor's browser at a server on their own machine."""

from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from segue.server.queue import json_response


@dataclass(frozen=True)
class Access:
    hosts: tuple[str, ...] | None = ()
    """The names that the server goes by, besides those of loopback. None allows any."""
    token: str | None = None

    def refusal(self, path: str, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        name = host_name(host)
        if not (self.hosts is None or name in self.hosts or is_loopback(name)):
            return _foreign("host", host)
        if origin is not None and not (
            origin.partition("://")[2].lower() == host.lower()
            or host_name(origin) in (self.hosts or ())
        ):
            return _foreign("origin", origin)
        if (
            self.token
            and path != "/health"
            and not compare_digest(_token_in(headers), self.token.encode())
        ):
            wanted = {"error": "send the server's token, as in Authorization: Bearer TOKEN"}
            response = json_response(wanted, 401, {"WWW-Authenticate": "Bearer"})
            response.headers.append(
                "WWW-Authenticate", 'Basic realm="Segue: the token is the password"'
            )
            return response
        return None


@dataclass(frozen=True)
class Guard:
    """Middleware that refuses before any of the body is read."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_request = scope["type"] == "http"
        refusal = self.access.refusal(scope["path"], Headers(scope=scope)) if is_request else None
        await (refusal or self.app)(scope, receive, send)


def host_name(address: str) -> str:
    """Of a URL or a `Host` header: in lower case and with no port. It is empty if there is none."""
    with suppress(ValueError):
        return (urlsplit(address if "://" in address else f"//{address}").hostname or "").rstrip(
            "."
        )
    return ""


def is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost" or name.endswith(".localhost")


def _foreign(header: str, value: str) -> Response:
    cause = f"the {header} {value[:100]!r} is not allowed; `segue serve --allow-host` names others"
    return json_response({"error": cause}, 403)


def _token_in(headers: Headers) -> bytes:
    """A browser cannot send a bearer token, but it asks its user for a password."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).partition(b":")[2]
    return value.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
