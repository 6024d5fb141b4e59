"""Writing a page to the files that a configuration names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simho_metaheuristics.core.errors import InputError, require
from tuner.analysis.report.exports import FORMATS, USUAL_FORMATS, export
from tuner.analysis.report.page import Page
from tuner.app.build.comparisons import listed
from tuner.app.config.keys import Config


@dataclass(frozen=True)
class Destination:
    report: Path | None
    folder: Path | None
    formats: Sequence[str] = USUAL_FORMATS

    @classmethod
    def read(cls, config: Config, key: str, report: Path | None) -> "Destination":
        """`key` is the setting that named the HTML file."""
        folder = config.get("export", Path | None)
        is_html = report is None or report.suffix.lower() in (".html", ".htm")
        require(is_html, key, str(report), "a file name that ends in .html")
        require(not (folder and folder.is_file()), "export", str(folder), "a folder")
        formats = listed(config, "formats", str) or USUAL_FORMATS
        require(set(formats) <= set(FORMATS), "formats", formats, f"some of {', '.join(FORMATS)}")
        config.refuse([] if folder else ["formats"], "without export=FOLDER")
        return cls(report, folder, formats)

    def write(self, page: Page) -> list[str]:
        """Returns what to tell the user."""
        from tuner.analysis.report.markup import html

        lines = []
        try:
            if self.report:
                self.report.write_text(html(page), "utf-8", "replace")
                lines.append(f"Report: {self.report}")
            if self.folder:
                count = len(export(page, self.folder, self.formats))
                lines.append(f"Figures and tables: {count} files in {self.folder}")
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None
        return lines
