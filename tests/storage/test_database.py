import traceback

import optuna
import pytest

from benchmarks.workers.databases import free_port
from simho_storage import tables
from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from simho_storage.errors import StorageRefusedError
from simho_storage.optuna import studies as optuna_studies
from simho_storage.optuna.tables import study_system
from simho_storage.study import Study


@pytest.mark.parametrize(
    "template",
    [
        "postgresql://user:hunter2@{server}/db",
        "postgres://user:hunter2@{server}/db?sslmode=require",
        "postgresql://user@{server}/db?password=hunter2",
        "postgresql://user@{server}/db?pasword=hunter2",
        "mysql://user:hunter2@{server}/db",
        "mysql://user@{server}/db?pasword=hunter2",
        "postgresql:/user:hunter2@{server}/db",
        "postgresql//user:hunter2@{server}/db",
        "postgresql://user:hunter2/db",
        "postgresql://user:hunter2{server}/db",
        "postgresql://user;hunter2@{server}/db",
        "postgresql://user:x@hunter2@{server}/db",
        "postgresql://user:x@hunter2?y@{server}/db",
        "postgresql://user:x@hunter2/y@{server}/db",
        "postgresql:///user:hunter2@{server}/db",
        "postgresql://user:hunter2@{server}x/db",
        "postgresql+nothing://user:hunter2@{server}/db",
        "oracle://user:hunter2@{server}/db",
        "sqlite://user:hunter2@{server}/db",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_refusal_never_shows_the_password(template):
    url = template.format(server=f"127.0.0.1:{free_port()}")
    with pytest.raises(StorageRefusedError) as refusal:
        Database(url)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
    assert "\n" not in str(refusal.value)


def test_a_newer_format_is_refused():
    with Database("sqlite:///a.db") as database:
        newer = tables.formats.insert().values(version=tables.FORMAT_VERSION + 1)
        database.transact(lambda connection: connection.execute(newer), write=True)
    with pytest.raises(StorageRefusedError, match=r"has format 3.*upgrade simho-tuner"):
        Database("sqlite:///a.db")


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (path := tmp_path / "notes.db").write_text("my notes\n" * 100)
    with pytest.raises(StorageRefusedError, match="not a database"):
        Database(f"sqlite:///{path}")
    assert path.read_text() == "my notes\n" * 100


def test_our_tables_join_a_users_own_studies():
    url = "sqlite:///their {own} é.db"
    theirs = optuna.create_study(study_name="theirs", storage=url.replace("{own}", "{{own}}"))
    theirs.optimize(lambda trial: trial.suggest_float("x", 0, 1), n_trials=2)
    with Database(url) as database:
        database.create("ours", False, {})
        assert database.names() == ["ours"] and len(theirs.trials) == 2
        with pytest.raises(StorageRefusedError, match="another program"):
            database.find("theirs")


def test_the_note_is_replaced_until_the_user_edits_it(database, name):
    study = Study(backend := database.create(name, False, {}))
    storage = BatchedStorage(database)

    def note():
        from optuna_dashboard import get_note

        return get_note(optuna.load_study(study_name=name, storage=storage))

    study.announce({}, "long " * 1000)
    assert note() == "long " * 1000
    study.announce({}, "short")
    assert note() == "short"
    edit = {optuna_studies.NOTE_VERSION_KEY: 3, f"{optuna_studies.NOTE_KEY}0": "mine"}
    database.transact(
        lambda c: optuna_studies.set_attributes(c, study_system, backend.study_id, edit), True
    )
    study.announce({}, "newer")
    assert note() == "mine"
