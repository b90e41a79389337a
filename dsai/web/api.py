"""The routes of the JSON API. docs/web.md describes them."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from dsai.engines.levels import LEVELS
from dsai.errors import InputError
from dsai.files import decode
from dsai.game.cards import Card, Move
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.web import board
from dsai.web.saves import Saves
from dsai.web.searches import Reviews, hint_for
from dsai.web.seats import Pace, Seat
from dsai.web.sitting import Particulars


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Seating(_Body):
    seats: list[Seat] = Field(max_length=4)
    pace: Pace | None = None


class NewGame(Seating):
    rules: str = "standard"
    deal: StrictInt | None = None


class Retry(Seating):
    record: dict[str, Any]
    index: int = Field(ge=0)


class Seen(_Body):
    revision: int


class FromSeat(Seen):
    seat: int


class Play(FromSeat):
    move: str
    tutor: bool = False


class BoardMove(_Body):
    position: str
    seat: int
    move: str
    turned: list[str] = Field([], max_length=3)


def game_routes(saves: Saves) -> APIRouter:
    routes = APIRouter()

    @routes.get("/levels")
    def levels() -> JSONResponse:
        return JSONResponse([{"name": x.name, "title": x.title, "pace": x.pace} for x in LEVELS])

    @routes.get("/games")
    def history() -> JSONResponse:
        return JSONResponse(saves.history())

    @routes.post("/games")
    def new_game(body: NewGame) -> JSONResponse:
        about = Particulars(seats=body.seats, pace=body.pace, secret=body.deal is None)
        return JSONResponse(saves.create(Game(body.deal, body.rules), about).view())

    @routes.post("/retry")
    def retry(body: Retry) -> JSONResponse:
        game = board.replayed(Record.from_dict(body.record))
        if game.deal is None:
            raise InputError("a game from a real table cannot be played on, as its hidden cards are unknown")
        if body.index >= len(game.history):
            raise InputError(f"the record has only {len(game.history)} moves")
        while len(game.history) > body.index:
            game.undo()
        about = Particulars(seats=body.seats, pace=body.pace, secret=False, aids=["retry"])
        return JSONResponse(saves.create(game, about).view())

    @routes.get("/games/{name}")
    def look(name: str) -> JSONResponse:
        return JSONResponse(saves.open(name).view())

    @routes.get("/games/{name}/record")
    def record(name: str) -> JSONResponse:
        found = saves.open(name).record()
        if found.ending == "unfinished":
            raise InputError("a record names the deal, so it is kept back until the game is over")
        return JSONResponse(found.to_dict())

    @routes.post("/games/{name}/move")
    def move(name: str, body: Play) -> JSONResponse:
        sitting = saves.open(name)
        warning = sitting.play(body.revision, body.seat, Move(body.move), body.tutor)
        return JSONResponse(sitting.view() | {"warning": warning})

    @routes.post("/games/{name}/advance")
    def advance(name: str) -> JSONResponse:
        sitting = saves.open(name)
        sitting.advance()
        return JSONResponse(sitting.view())

    @routes.post("/games/{name}/undo")
    def undo(name: str, body: Seen) -> JSONResponse:
        sitting = saves.open(name)
        sitting.undo(body.revision)
        return JSONResponse(sitting.view())

    @routes.post("/games/{name}/resign")
    def resign(name: str, body: FromSeat) -> JSONResponse:
        sitting = saves.open(name)
        sitting.resign(body.revision, body.seat)
        return JSONResponse(sitting.view())

    @routes.post("/games/{name}/pause")
    def pause(name: str, paused: Annotated[bool, Body(embed=True)]) -> JSONResponse:
        sitting = saves.open(name)
        sitting.pause(paused)
        return JSONResponse(sitting.view())

    @routes.post("/games/{name}/hint")
    def hint(name: str, body: FromSeat) -> JSONResponse:
        return JSONResponse(saves.open(name).hint(body.revision, body.seat))

    return routes


def board_routes() -> APIRouter:
    routes, reviews = APIRouter(), Reviews()

    @routes.post("/open")
    async def open_file(request: Request, game: int = 1) -> JSONResponse:
        text = decode(await request.body())
        return JSONResponse(await run_in_threadpool(board.open_text, text, game))

    @routes.post("/move")
    def move(body: BoardMove) -> JSONResponse:
        turned = [Card(card) for card in body.turned]
        return JSONResponse(board.make_move(body.position, body.seat, Move(body.move), turned))

    @routes.post("/hint")
    def hint(position: Annotated[str, Body(embed=True)]) -> JSONResponse:
        return JSONResponse(hint_for(position))

    @routes.post("/review")
    def review(record: Annotated[dict[str, Any], Body(embed=True)]) -> JSONResponse:
        return JSONResponse(reviews.ask(Record.from_dict(record)))

    return routes
