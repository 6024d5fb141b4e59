import csv
import io
import json
from pathlib import Path
from wsgiref.util import setup_testing_defaults

import optuna
import pytest

import tuner
from simho_storage.database import Database
from tests.end_to_end.workers.harness import SOLVE, costs, held, hold, read, release, states
from tuner.app import cli
from tuner.app.commands import dashboard

AWKWARD = ['=HYPERLINK("x")', "a,b\n<b>é</b>"]


@pytest.fixture
def failing():
    """A maximized study in which some evaluations fail. Returns its result and its calls."""
    calls = []

    def value(x):
        calls.append(x)
        if x["rate"] < 0.3:
            raise ValueError("too low")
        return x["rate"]

    space = {"rate": {"type": "float", "low": 0, "high": 1}}
    space["kind"] = {"type": "choice", "choices": AWKWARD}
    options = {"heuristic": ["random_search", "ga"], "strategy": "random_portfolio"}
    stored = {"storage": "sqlite:///simho.db", "study": "mine"}
    result = tuner.solve(value, space=space, maximize=True, evaluations=200, **options, **stored)
    return result, calls


def test_show_and_the_note_account_for_the_budget(failing, capsys):
    from optuna_dashboard import get_note

    result, calls = failing
    failed = sum(call["rate"] < 0.3 for call in calls)
    shown = tuner.launch("show")
    assert shown.failures.evaluations == result.failed_evaluations == failed > 0
    assert sum(entry["spent"] for entry in shown.spending) == len(calls)
    assert max(entry["best"] for entry in shown.spending) == max(call["rate"] for call in calls)
    assert shown.remaining == {"evaluations": 0} and shown.workers == 0

    cli.run(["show"])
    note = get_note(optuna.load_study(study_name="mine", storage="sqlite:///simho.db"))
    for text in (capsys.readouterr().out, note):
        assert f"200 evaluations ({failed} failed)" in text and "ValueError: too low" in text
        assert "Where the budget went" in text and "a random draw" in text


def test_show_lists_what_remains_of_each_study():
    tuner.launch("solve", [*SOLVE, "budget.attempts=3", "budget.evaluations=10", "study=a"])
    tuner.launch("solve", [*SOLVE, "budget.attempts=2", "study=b"])
    listed = {study["study"]: study["remaining"] for study in tuner.launch("show").studies}
    assert listed == {"a": {"attempts": 0, "evaluations": 7}, "b": {"attempts": 0}}
    with pytest.raises(tuner.InputError, match="study is not set: expected one of a, b"):
        tuner.launch("export")


def test_export_has_every_attempt_with_the_users_sign(failing, capsys):
    result, _ = failing
    tuner.launch("export", ["output=a.json"])
    tuner.launch("export", ["mine", "output=a.CSV"])
    attempts = json.loads(Path("a.json").read_text("utf-8"))["attempts"]
    text = Path("a.CSV").read_bytes().decode()
    rows = list(csv.DictReader(io.StringIO(text, newline="")))

    assert [row["cost"] for row in attempts] == [trial.value for trial in read()[1]]
    assert [float(row["cost"]) for row in rows] == [row["cost"] for row in attempts]
    assert all(json.loads(row["solution"])["rate"] == float(row["cost"]) for row in rows)
    assert attempts[result.attempt]["solution"] == result.solution
    assert {row["solution"]["kind"] for row in attempts} <= set(AWKWARD)
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert cli.run(["export"]) == 0 and capsys.readouterr().out == text
    with pytest.raises(tuner.InputError, match=r"a.xlsx.*\.csv or \.json"):
        tuner.launch("export", ["output=a.xlsx"])


def ask(app, method, path, body=None, **headers):
    content = json.dumps(body).encode() if body else b""
    request = {"REQUEST_METHOD": method, "PATH_INFO": path, "wsgi.input": io.BytesIO(content)}
    request |= {"CONTENT_TYPE": "application/json", "CONTENT_LENGTH": str(len(content))} | headers
    setup_testing_defaults(request)
    status = []
    reply = b"".join(app(request, lambda line, *_: status.append(int(line[:3]))))
    return status[0], reply.decode() if "/csv/" in path else json.loads(reply or "null")


@pytest.mark.filterwarnings("ignore:.*is experimental")
@pytest.mark.parametrize("path", ["/csv/1", "/csv/1/"])
def test_the_dashboards_download_keeps_text_as_text_and_numbers_as_numbers(path):
    formulas = ["=SUM(A1)", "-2+3", "@x", "\t+1+1", '=IF(A1,"a,b",\n2)']
    with Database("sqlite:///simho.db") as database:
        study = optuna.create_study(storage=tuner.BatchedStorage(database))
        study.set_metric_names(["=cost"])
        for text in [*formulas, "a,=b é"]:
            trial = study.ask()
            trial.set_user_attr("text", text)
            study.tell(trial, -1.5e-07)
        _, body = ask(dashboard.application(database, "none"), "GET", path)
    header, *rows = csv.reader(io.StringIO(body, newline=""))
    assert header[2] == "'=cost" and {row[2] for row in rows} == {"-1.5e-07"}
    assert [row[3] for row in rows] == [*(f"'{text}" for text in formulas), "a,=b é"]


@pytest.mark.parametrize(
    ("host", "read_only", "headers", "allowed"),
    [
        ("127.0.0.1", None, {}, True),
        ("127.0.0.1", None, {"HTTP_HOST": "localhost:80", "HTTP_ORIGIN": "http://localhost"}, True),
        ("127.0.0.2", None, {"HTTP_HOST": "127.0.0.2:8080"}, False),
        ("::1", None, {"HTTP_HOST": "[::1]:8080"}, False),
        ("127.0.0.1", None, {"HTTP_HOST": "site.example"}, False),
        ("127.0.0.1", None, {"HTTP_ORIGIN": "http://site.example"}, False),
        ("127.0.0.1", True, {}, False),
        ("0.0.0.0", None, {}, False),
        ("0.0.0.0", False, {"HTTP_HOST": "site.example"}, True),
    ],
)
@pytest.mark.parametrize("kind", ["sqlite"], indirect=True, scope="session")
def test_who_may_delete_a_study_in_the_dashboard(host, read_only, headers, allowed, url, name):
    with Database(url) as database:
        path = f"/api/studies/{database.create(name, False, {}).study_id}"
        app = dashboard.application(database, dashboard.writers_of(host, read_only))
        assert name in str(ask(app, "GET", "/api/studies", **headers)[1])
        assert ask(app, "DELETE", path, **headers)[0] == (204 if allowed else 403)
        assert (name in database.names()) != allowed


def test_renaming_and_deleting_a_study_under_its_workers(start, database, url, name):
    app = dashboard.application(database, "local")
    hold(4, 8)
    command = start("budget.attempts=20", f"storage.url={url}", f"study={name}")
    held()
    path = f"/api/studies/{database.find(name).study_id}"
    database.create(f"{name}-taken", False, {})
    assert ask(app, "POST", f"{path}/rename", {"study_name": f"{name}-taken"})[0] == 400
    status, summary = ask(app, "POST", f"{path}/rename", {"study_name": f"{name}-new"})
    assert (status, summary["study_name"]) == (201, f"{name}-new")
    release()
    held()
    assert states(read(url, f"{name}-new")[1]) == ["COMPLETE"] * 7 + ["RUNNING"]

    assert ask(app, "DELETE", path)[0] == 204
    release()
    assert "the study has been deleted" in command.finish(1) and len(costs()) == 8
