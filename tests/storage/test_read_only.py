"""SQLite files that their reader may not change."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from optuna_dashboard import wsgi

import tuner
from simho_storage.database import Database
from simho_storage.errors import StorageRefusedError
from simho_storage.study import Study
from tests.end_to_end.workers.test_reading import ask
from tuner.app.dashboard.figures import with_figures
from tuner.app.dashboard.storage import DashboardStorage

NOBODY = 65534


@pytest.fixture
def folder():
    """Not below pytest's own, which only its owner may enter."""
    with tempfile.TemporaryDirectory(suffix=" #1 é") as name:
        yield Path(name)


@contextmanager
def reading(folder, folder_mode=0o555, file_mode=0o444):
    for path in folder.iterdir():
        path.chmod(file_mode)
    folder.chmod(folder_mode)
    before, root = sorted(folder.iterdir()), os.getuid() == 0
    if root:  # whom no mode stops
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if root:
            os.setresuid(0, 0, 0)
        folder.chmod(0o755)
    assert sorted(folder.iterdir()) == before


def solve(url, evaluations=50):
    return tuner.solve(sum, [(0, 1)], evaluations=evaluations, storage=url, study="mine")


@pytest.mark.parametrize("modes", [(0o555, 0o444), (0o555, 0o666), (0o777, 0o444)])
def test_a_finished_study_is_read_and_not_continued(folder, modes):
    solve(url := f"sqlite:///{folder}/simho.db")
    shown = tuner.launch("show", [f"storage.url={url}"])
    with reading(folder, *modes):
        assert tuner.launch("show", [f"storage.url={url}"]).to_dict() == shown.to_dict()
        with pytest.raises(StorageRefusedError, match="is read-only, so no study"):
            solve(url, 100)


def test_the_dashboard_shows_figures_that_it_cannot_store(folder):
    def figures(url):
        with Database(url, create=False) as database:
            app = with_figures(wsgi(storage := DashboardStorage(database)), database, storage, None)
            return ask(app, "GET", "/api/studies/1")[1]["plotly_graph_objects"]

    solve(url := f"sqlite:///{folder}/simho.db")
    shutil.copy(folder / "simho.db", "writable.db")
    expected = figures("sqlite:///writable.db")
    with reading(folder):
        assert [each["id"] for each in figures(url)] == [each["id"] for each in expected] != []


@pytest.mark.parametrize("suffixes", [["", "-wal"], ["", "-wal", "-shm"]])
def test_a_copy_of_a_running_study_is_read_with_its_log(folder, suffixes):
    with Database("sqlite:///simho.db") as database:
        database.create("mine", False, {"only": "in the log"})
        for suffix in suffixes:
            shutil.copy(f"simho.db{suffix}", folder)
    with reading(folder), Database(f"sqlite:///{folder}/simho.db", create=False) as copy:
        assert Study(copy.find("mine")).description() == {"only": "in the log"}


def test_a_new_file_in_a_read_only_folder_is_refused(folder):
    with reading(folder), pytest.raises(StorageRefusedError, match="é is read-only"):
        Database(f"sqlite:///{folder}/new.db")
