"""`simho dashboard`."""

import socket
from contextlib import suppress
from socketserver import TCPServer, ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import WSGIApplication

from simho_metaheuristics.core.errors import InputError, require
from simho_storage.database import Database
from tuner.app.build.databases import read_database
from tuner.app.build.jobs import Job
from tuner.app.config.keys import Config
from tuner.app.dashboard.downloads import without_formulas
from tuner.app.dashboard.figures import with_figures
from tuner.app.dashboard.guards import guarded, is_loopback, renaming_in_place
from tuner.app.dashboard.storage import DashboardStorage
from tuner.app.words.terminal import Terminal
from tuner.core.results import Fields, Result

OWN_HOST = "127.0.0.1"


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), QuietHandler)

    def server_bind(self) -> None:
        """Without the look-up of this machine's name, which can take seconds."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = self.socket.getsockname()[:2]
        self.setup_environ()


class QuietHandler(WSGIRequestHandler):
    timeout = 60

    def log_message(self, *_: object) -> None:
        """The page polls, so a log of requests would drown everything else."""


def prepare(config: Config) -> Job:
    host, port = config.get("host", str), config.get("port", int)
    require(host, "host", host, "an address of this machine, such as 127.0.0.1")
    require(0 <= port < 2**16, "port", port, "0 to 65535")
    writers = writers_of(host, config.get("read_only", bool | None))

    def serve(terminal: Terminal) -> Result:
        with read_database(config) as database, _listening(host, port) as server:
            server.set_app(application(database, writers))
            url = f"http://{f'[{host}]' if ':' in host else host}:{server.server_port}/"
            kind = "read-only dashboard" if writers == "none" else "dashboard"
            terminal.say(f"The {kind} of {database.address} is at {url} (Ctrl-C ends it)")
            if not is_loopback(host):
                right = "read" if writers == "none" else "read, change and delete"
                terminal.note(f"It has no login: whoever reaches it can {right} every study.")
            with suppress(KeyboardInterrupt):
                server.serve_forever()
        return Fields(url=url)

    return serve


def writers_of(host: str, read_only: bool | None) -> str:
    if read_only is None:
        return "local" if host == OWN_HOST else "none"
    return "none" if read_only else "all"


def application(database: Database, writers: str) -> WSGIApplication:
    from optuna_dashboard import wsgi

    storage = DashboardStorage(database)
    app = with_figures(without_formulas(wsgi(storage)), database, storage)
    return guarded(renaming_in_place(app, database), writers)


def _listening(host: str, port: int) -> Server:
    try:
        return Server(host, port)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"host={host} port={port}: {cause}; choose another") from None
