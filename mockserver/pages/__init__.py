"""The dashboard and the HTML report, which share their templates and load nothing from outside."""

from mockserver.pages.report import report_page

__all__ = ["report_page"]
