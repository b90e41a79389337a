"""Self-contained HTML pages and SVG charts, from Jinja templates. They are given plain data."""
