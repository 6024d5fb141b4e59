"""optuna-dashboard's CSV download, with users' text kept as text."""

import re
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from tuner.tables.writing import as_text

CELL = re.compile(r'"((?:[^"]++|"")*+)"|[^,\r\n]+')
NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]\d+)?", re.ASCII)
"""As Python writes a negative one."""


def without_formulas(app: WSGIApplication) -> WSGIApplication:
    def serve(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        def note(
            status: str, headers: list[tuple[str, str]], *error: object
        ) -> Callable[[bytes], object]:
            return respond(status, [pair for pair in headers if pair[0] != "Content-Length"])

        if not request["PATH_INFO"].lstrip("/").startswith("csv/"):
            return app(request, respond)
        return [CELL.sub(_defused, b"".join(app(request, note)).decode()).encode()]

    return serve


def _defused(cell: re.Match[str]) -> str:
    if cell[1] is not None:
        return f'"{as_text(cell[1])}"'
    return cell[0] if NUMBER.fullmatch(cell[0]) else as_text(cell[0])
