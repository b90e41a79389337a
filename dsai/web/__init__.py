"""The card table in the browser: a small JSON API, and the page in `static/` that uses it."""
