"""What a driver's error means: wait, stop for now, or stop until the user changes something."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError

from simho_storage.errors import DuplicateError, StorageError, StorageRefusedError

Outlook = Literal["passing", "broken", "refused"]

SQLITE_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL)
SQLITE_REFUSED = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_TOOBIG)
# PyMySQL calls every code that it does not know operational, denied rights included.
MYSQL_PASSING = {
    *(1020, 1205, 1213, 1412),  # another transaction was in the way
    *(1040, 1203, 1226),  # too many connections
    *(1047, 1053, 1317, 1927, 4031),  # the server starts or stops, or has ended the session
    *(1158, 1159, 1160, 1161, 2002, 2003, 2006, 2013, 2055),  # the network
}
MYSQL_BROKEN = {3, 1021, 1026, 1030, 1037, 1041, 1114, 1180}  # its disk or its memory
POSTGRES_PASSING = ("08", "25P03", "40", "53300", "55P03", "57")
POSTGRES_BROKEN = ("53", "58", "XX")
"""How a SQLSTATE begins."""


def outlook(error: DBAPIError) -> Outlook:
    match error.orig:
        case sqlite3.Error(sqlite_errorcode=code):
            passing, broken = code & 0xFF in SQLITE_PASSING, code & 0xFF not in SQLITE_REFUSED
        case Exception(args=(int(code), *_)) if code:
            passing, broken = code in MYSQL_PASSING, code in MYSQL_BROKEN
        case Exception(sqlstate=str(state)) | Exception(pgcode=str(state)):  # type: ignore[misc]
            passing, broken = state.startswith(POSTGRES_PASSING), state.startswith(POSTGRES_BROKEN)
        case _:  # the server has not answered
            passing, broken = isinstance(error, OperationalError), True
    if passing or error.connection_invalidated:
        return "passing"
    return "broken" if broken else "refused"


@contextmanager
def explained(address: str, kind: type[StorageError]) -> Iterator[None]:
    """`kind` is for the errors that say nothing more definite."""
    try:
        yield
    except (DBAPIError, OSError) as error:
        if isinstance(error, IntegrityError):
            kind = DuplicateError
        elif isinstance(error, DBAPIError) and outlook(error) == "refused":
            kind = StorageRefusedError
        raise kind(f"the database {address} failed: {cause(error)}") from None


def cause(error: BaseException) -> str:
    return str(error.orig if isinstance(error, DBAPIError) else error).strip().partition("\n")[0]
