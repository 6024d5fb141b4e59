"""WSGI middleware that keeps optuna-dashboard from doing harm."""

import io
import ipaddress
import json
import re
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from simho_storage.database import Database
from simho_storage.errors import DuplicateError, StorageError
from tuner.core.spec import is_study_name

RENAME = re.compile(r"/*api/studies/(\d{1,9})/rename/*")
MAX_BODY = 100_000


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def guarded(app: WSGIApplication, writers: str) -> WSGIApplication:
    """`writers` is "all", "none" or "local". A page from another site can reach loopback
    under that site's name, so a local writer must also have asked for a local name."""

    def guard(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        reads = environ["REQUEST_METHOD"] in ("GET", "HEAD")
        if reads or writers == "all" or (writers == "local" and _is_local(environ)):
            return app(environ, respond)
        reason = "This dashboard is read-only. Start it with read_only=false to allow changes."
        return _reply(respond, HTTPStatus.FORBIDDEN, {"reason": reason})

    return guard


def renaming_in_place(app: WSGIApplication, database: Database) -> WSGIApplication:
    """The dashboard would copy every trial and delete the original, under the workers' feet."""

    def route(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        match = RENAME.fullmatch(environ["PATH_INFO"])
        if not (match and environ["REQUEST_METHOD"] == "POST"):
            return app(environ, respond)
        study_id, name = int(match[1]), _new_name(environ)
        if not is_study_name(name):
            return _reply(respond, HTTPStatus.BAD_REQUEST, {"reason": "The name is not valid."})
        try:
            if not database.rename(study_id, name):
                return _reply(respond, HTTPStatus.NOT_FOUND, {"reason": "No such study."})
        except DuplicateError:
            return _reply(respond, HTTPStatus.BAD_REQUEST, {"reason": "The name is taken."})
        except StorageError as error:
            return _reply(respond, HTTPStatus.SERVICE_UNAVAILABLE, {"reason": str(error)})
        listing = {"REQUEST_METHOD": "GET", "PATH_INFO": "/api/studies", "wsgi.input": io.BytesIO()}
        body = b"".join(app(environ | listing, lambda *_: io.BytesIO().write))
        summaries = {each["study_id"]: each for each in json.loads(body)["study_summaries"]}
        return _reply(respond, HTTPStatus.CREATED, summaries.get(study_id))

    return route


def _is_local(environ: WSGIEnvironment) -> bool:
    host = f"//{environ.get('HTTP_HOST', '')}"
    try:
        names = [urlsplit(url).hostname for url in (host, environ.get("HTTP_ORIGIN", host))]
    except ValueError:
        return False
    return all(is_loopback(name or "") for name in names)


def _new_name(environ: WSGIEnvironment) -> Any:
    if not environ.get("CONTENT_TYPE", "").startswith("application/json"):
        return None
    try:
        length = min(max(int(environ.get("CONTENT_LENGTH") or 0), 0), MAX_BODY)
        return json.loads(environ["wsgi.input"].read(length))["study_name"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _reply(respond: StartResponse, status: HTTPStatus, content: Any) -> list[bytes]:
    respond(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
    return [json.dumps(content).encode()]
