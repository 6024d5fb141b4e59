"""The main figures of a report, kept up to date in optuna-dashboard."""

import logging
import re
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

if TYPE_CHECKING:
    from optuna.storages import BaseStorage

    from simho_storage.database import Database

STUDY_REQUEST = re.compile(r"/api/studies/(\d+)")
MAIN_FIGURES = {
    "convergence": "Convergence",
    "budget": "Where the budget went",
    "importance": "Importance within each heuristic (fANOVA)",
    "changes": "Around the changes",
    "tour": "The best tour",
}
PATIENCE_SECONDS, REST = 8.0, 10
"""How long a request waits for figures, and how many times as long as they took they then stay."""


def with_figures(
    app: WSGIApplication,
    database: "Database",
    storage: "BaseStorage",
    patience: float | None = PATIENCE_SECONDS,
) -> WSGIApplication:
    """Figures are made when a study is looked at, so that they cost its workers nothing."""
    painter = Painter(database, storage)

    def serve(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        match = STUDY_REQUEST.fullmatch(request.get("PATH_INFO", ""))
        if match and request["REQUEST_METHOD"] == "GET":
            thread = threading.Thread(target=painter.refresh, args=[int(match[1])], daemon=True)
            thread.start()
            thread.join(patience)
        return app(request, respond)

    return serve


@dataclass
class Painter:
    database: "Database"
    storage: "BaseStorage"
    _busy: threading.Lock = field(default_factory=threading.Lock)
    _painted: dict[str, tuple[Any, float]] = field(default_factory=dict)
    """By study: its state then, and when to look again."""

    def refresh(self, study_id: int) -> None:
        if not self._busy.acquire(blocking=False):
            return
        try:
            for name, backend in self.database.backends().items():
                if backend.study_id == study_id:
                    self._refresh(name)
        except Exception as error:
            logging.getLogger(__name__).warning("No figures for study %d: %s", study_id, error)
        finally:
            self._busy.release()

    def _refresh(self, name: str) -> None:
        from optuna import load_study
        from optuna_dashboard import save_plotly_graph_object

        from tuner.analysis.report.interactive import plotly_figure
        from tuner.analysis.report.page import Chart
        from tuner.analysis.study.report import study_page
        from tuner.analysis.study.snapshot import Snapshot
        from tuner.runtime.stored import StoredStudy

        (seen, due), began = self._painted.get(name, (None, 0)), time.monotonic()
        if began < due:
            return
        stored = StoredStudy.open(self.database, name)
        if (state := stored.study.totals().spent) == seen:
            return
        study = load_study(study_name=name, storage=self.storage)
        for block in study_page(Snapshot.of(stored)).blocks():
            if isinstance(block, Chart) and block.name in MAIN_FIGURES:
                figure = plotly_figure(block, MAIN_FIGURES[block.name])
                save_plotly_graph_object(study, figure, graph_object_id=f"simho-{block.name}")
        self._painted[name] = state, began + (1 + REST) * (time.monotonic() - began)
