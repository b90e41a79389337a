"""How soon a move reaches the other device while many tables are in play: `python tests/web/crowd.py`.

It starts its own server on the loopback. At each table two racers each turn a card or move every two seconds,
and at every fifth table a computer races too.
"""

import argparse
import asyncio
import json
import os
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

from sharing import TWO, dsai_share
from websockets.asyncio.client import connect

PACE = 2.0


class Racer:
    def __init__(self, link, name, seat, sent, delays):
        self.link, self.path, self.seat = urlsplit(link), f"api/games/{name}", seat
        self.sent, self.delays, self.game, self.refused = sent, delays, None, 0

    async def post(self, action, **body):
        """By hand, as a client library would cost the server's machine more than the server does."""
        reader, writer = await asyncio.open_connection(self.link.hostname, self.link.port)
        text = json.dumps(body)
        head = f"POST {self.link.path}{self.path}/{action} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
        writer.write(f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode())
        answer = await reader.read()
        writer.close()
        return answer.startswith(b"HTTP/1.1 200")

    async def listen(self, socket):
        async for message in socket:
            if game := json.loads(message).get("game"):
                for entry in game["log"][len(self.game["log"]) if self.game else 0 :]:
                    if entry["seat"] != self.seat and (
                        at := self.sent.pop((entry["seat"], entry["move"]), 0)
                    ):
                        self.delays.append(perf_counter() - at)
                self.game = game

    async def race(self, seconds, random):
        async with connect(f"ws://{self.link.netloc}{self.link.path}{self.path}/live", proxy=None) as socket:
            listening = asyncio.create_task(self.listen(socket))
            await asyncio.sleep(2 + 3 * random.random())
            await self.post("pause", paused=False)
            until = perf_counter() + seconds
            while perf_counter() < until:
                await asyncio.sleep(PACE * random.uniform(0.5, 1.5))
                game = self.game
                if self.seat in game["movers"] and not (game["race"]["paused"] or game["forced"]):
                    legal = [move for move in game["frame"]["legal"][self.seat - 1] if move != "done"]
                    self.sent[self.seat, move := random.choice(legal)] = perf_counter()
                    if not await self.post("move", revision=game["revision"], seat=self.seat, move=move):
                        self.sent.pop((self.seat, move), None)
                        self.refused += 1
            listening.cancel()


async def play(racers, seconds):
    await asyncio.gather(*(racer.race(seconds, Random(number)) for number, racer in enumerate(racers)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options, racers, delays = parser.parse_args(), [], []
    with TemporaryDirectory() as os.environ["DSAI_DATA"], dsai_share("--port", "0") as host:
        for deal in range(options.tables):
            seats, sent = TWO + [{"level": "level3"}] * (deal % 5 == 0), {}
            game = host.new(deal, f"mode=race,players={len(seats)}", seats)
            for seat, guest in enumerate(host.guests(game)[1:], 1):
                racers.append(Racer(guest.link, game["id"], seat, sent, delays))
        asyncio.run(play(racers, options.seconds))
    typical, slow = 1000 * median(delays), 1000 * quantiles(delays, n=20)[-1]
    print(
        f"{len(delays)} moves at {options.tables} tables: median {typical:.0f} ms, 95% within {slow:.0f} ms"
    )
    print(f"{sum(racer.refused for racer in racers)} were refused")
    print(f"the server took {sum(os.times()[2:4]):.0f} s of one core, its start included")


if __name__ == "__main__":
    main()
