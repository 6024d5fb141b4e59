"""Databases that a benchmark or a test creates for itself, and removes again."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import create_engine, text

from simho_storage.engines import parse_url

VARIABLES = {"postgres": "SIMHO_TEST_POSTGRES", "mysql": "SIMHO_TEST_MYSQL"}


def is_available(kind):
    return kind == "sqlite" or bool(os.environ.get(VARIABLES[kind]))


@contextmanager
def scratch_database(kind):
    """The URL of an empty database: a file, or a new one on the server that a variable names."""
    if kind == "sqlite":
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/scratch.db"
        return
    server, name = parse_url(os.environ[VARIABLES[kind]]), f"simho_{uuid.uuid4().hex[:12]}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT", pool_pre_ping=True)
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    try:
        yield server.set(database=name).render_as_string(hide_password=False)
    finally:
        with engine.connect() as connection:
            connection.execute(text(f"DROP DATABASE {name}" + " WITH (FORCE)" * (kind != "mysql")))
        engine.dispose()


def postgres_programs():
    """The folder of PostgreSQL's server programs, if they are installed."""
    found = [*map(Path, filter(None, [shutil.which("initdb")]))]
    found += sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return found[0].resolve().parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    """A PostgreSQL server on loopback that may be stopped at will."""

    def __enter__(self):
        self._folder, self._port = Path(tempfile.mkdtemp()), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.url = f"postgresql://simho@127.0.0.1:{self._port}/postgres"
        self._run(
            "initdb", "--username=simho", "--auth=trust", "--no-sync", "--no-locale", "-EUTF8"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c timezone=Pacific/Chatham"
        self._run("pg_ctl", "start", "--timeout=300", "--log=log", f"--options={options}")

    def crash(self):
        """With no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments, check=True):
        command = [postgres_programs() / program, "--pgdata=data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL
        )


@contextmanager
def pooled(url, connections):
    """The URL of a PgBouncer on loopback, in transaction mode, before this database."""
    server, port = parse_url(url), free_port()
    place = {"host": server.host, "port": server.port, "user": server.username}
    place |= {"password": server.password, "dbname": server.database}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\npooled = {' '.join(f'{k}={v}' for k, v in place.items() if v)}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = transaction\ndefault_pool_size = {connections}\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        command = ["pgbouncer", settings]
        with subprocess.Popen(command, user=user, stderr=subprocess.PIPE, text=True) as pooler:
            try:
                assert any("process up" in line for line in pooler.stderr)
                threading.Thread(target=pooler.stderr.read, daemon=True).start()
                yield f"postgresql://{server.username}@127.0.0.1:{port}/pooled"
            finally:
                pooler.kill()
