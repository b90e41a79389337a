"""The web application: the API, the page, and one form for every error."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from dsai.errors import InputError
from dsai.web.answers import Answer, refusal
from dsai.web.api import board_routes, game_routes
from dsai.web.guard import Guard
from dsai.web.saves import MissingError, Saves
from dsai.web.sitting import StaleError

_STATUS: dict[type[InputError], int] = {MissingError: 404, StaleError: 409}


def create_app(folder: Path, host: str = "127.0.0.1") -> FastAPI:
    """`folder` holds the saved games, and `host` is the address that the server listens on."""
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry can say otherwise
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
    app.add_middleware(Guard, host=host)
    app.include_router(game_routes(Saves(folder)), prefix="/api")
    app.include_router(board_routes(), prefix="/api/board")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))

    @app.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> Answer:
        return refusal(str(error), _STATUS.get(type(error), 422))

    @app.exception_handler(RequestValidationError)
    async def refuse_form(_: Request, error: RequestValidationError) -> Answer:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"][1:])) if fault["type"] != "json_invalid" else ""
        return refusal(f"{field or 'the request'}: {fault['msg'].removeprefix('Value error, ')}", 422)

    @app.exception_handler(HTTPException)
    async def refuse_route(_: Request, error: HTTPException) -> Answer:
        # FastAPI gives 400 for a body that it cannot decode, which is bad input like any other.
        return refusal(error.detail, 422 if error.status_code == 400 else error.status_code)

    return app
