"""The routes of the JSON API. docs/web.md describes them."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from dsai.engines.levels import LEVELS
from dsai.errors import InputError
from dsai.files import decode
from dsai.game.cards import Card, Move
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.web import board
from dsai.web.answers import Answer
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
    def levels() -> Answer:
        return Answer([{"name": x.name, "title": x.title, "pace": x.pace} for x in LEVELS])

    @routes.get("/games")
    def history() -> Answer:
        return Answer(saves.history())

    @routes.post("/games")
    def new_game(body: NewGame) -> Answer:
        about = Particulars(seats=body.seats, pace=body.pace, secret=body.deal is None)
        return Answer(saves.create(Game(body.deal, body.rules), about).view())

    @routes.post("/retry")
    def retry(body: Retry) -> Answer:
        game = Game.replay(board.within_limit(Record.from_dict(body.record)))
        if game.deal is None:
            raise InputError("a game from a real table cannot be played on, as its hidden cards are unknown")
        if body.index >= len(game.history):
            raise InputError(
                f"index must be less than {len(game.history)}, the number of moves in the record"
            )
        while len(game.history) > body.index:
            game.undo()
        about = Particulars(seats=body.seats, pace=body.pace, secret=False, aids=["retry"])
        return Answer(saves.create(game, about).view())

    @routes.get("/games/{name}")
    def look(name: str) -> Answer:
        return Answer(saves.open(name).view())

    @routes.get("/games/{name}/record")
    def record(name: str) -> Answer:
        found = saves.open(name).record()
        if found.ending == "unfinished":
            raise InputError("a record names the deal, so it is kept back until the game is over")
        return Answer(found.to_dict())

    @routes.post("/games/{name}/move")
    def move(name: str, body: Play) -> Answer:
        sitting = saves.open(name)
        warning = sitting.play(body.revision, body.seat, Move(body.move), body.tutor)
        return Answer(sitting.view() | {"warning": warning})

    @routes.post("/games/{name}/advance")
    def advance(name: str) -> Answer:
        sitting = saves.open(name)
        sitting.advance()
        return Answer(sitting.view())

    @routes.post("/games/{name}/undo")
    def undo(name: str, body: Seen) -> Answer:
        sitting = saves.open(name)
        sitting.undo(body.revision)
        return Answer(sitting.view())

    @routes.post("/games/{name}/resign")
    def resign(name: str, body: FromSeat) -> Answer:
        sitting = saves.open(name)
        sitting.resign(body.revision, body.seat)
        return Answer(sitting.view())

    @routes.post("/games/{name}/pause")
    def pause(name: str, paused: Annotated[bool, Body(embed=True)]) -> Answer:
        sitting = saves.open(name)
        sitting.pause(paused)
        return Answer(sitting.view())

    @routes.post("/games/{name}/hint")
    def hint(name: str, body: FromSeat) -> Answer:
        return Answer(saves.open(name).hint(body.revision, body.seat))

    return routes


def board_routes() -> APIRouter:
    routes, reviews = APIRouter(), Reviews()

    @routes.post("/open")
    async def open_file(request: Request, game: int = 1) -> Answer:
        text = decode(await request.body())
        return Answer(await run_in_threadpool(board.open_text, text, game))

    @routes.post("/move")
    def move(body: BoardMove) -> Answer:
        turned = [Card(card) for card in body.turned]
        return Answer(board.make_move(body.position, body.seat, Move(body.move), turned))

    @routes.post("/hint")
    def hint(position: Annotated[str, Body(embed=True)]) -> Answer:
        return Answer(hint_for(position))

    @routes.post("/review")
    def review(record: Annotated[dict[str, Any], Body(embed=True)]) -> Answer:
        return Answer(reviews.ask(board.within_limit(Record.from_dict(record))))

    return routes
