import pytest


@pytest.fixture(autouse=True)
def short_reports(request, monkeypatch):
    """Games to step through take longer than most of these events, so only the report's tests have them."""
    if request.module.__name__ != "test_arena_report":
        monkeypatch.setattr("dsai.arena.reports.results._KEPT_GAMES", 0)
