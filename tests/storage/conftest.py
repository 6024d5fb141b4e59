import uuid

import pytest

from benchmarks.workers.databases import VARIABLES, is_available, scratch_database
from simho_storage.database import Database


@pytest.fixture(scope="session", params=["sqlite", "postgres", "mysql"])
def kind(request):
    if not is_available(request.param):
        pytest.skip(f"{VARIABLES[request.param]} does not give a server's URL")
    return request.param


@pytest.fixture(scope="session")
def url(kind):
    """Of a database that tests share, each with studies of its own."""
    with scratch_database(kind) as url:
        yield url


@pytest.fixture
def empty_url(kind):
    with scratch_database(kind) as url:
        yield url


@pytest.fixture
def database(url):
    with Database(url) as database:
        yield database


@pytest.fixture
def name():
    return uuid.uuid4().hex
