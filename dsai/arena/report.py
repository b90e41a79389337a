"""One self-contained page for an event."""

from html import escape

from dsai.arena.results import Results


def report_html(results: Results) -> str:
    return f'<!doctype html><meta charset="utf-8"><pre>{escape(str(results))}</pre>'
