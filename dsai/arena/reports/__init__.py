"""An event's results, as figures, as text and as a page."""
