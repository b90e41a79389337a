"""The one form of every answer of the API."""

import json

from starlette.responses import JSONResponse


class Answer(JSONResponse):
    def render(self, content: object) -> bytes:
        text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        # A record can hold half a Unicode pair. UTF-8 has no bytes for that, but JSON has this very escape.
        return text.encode(errors="backslashreplace")


def refusal(why: str, status: int) -> Answer:
    return Answer({"error": why}, status)
