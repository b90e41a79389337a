"""The `play` command: a game in the browser, or in the terminal."""

import sys
from typing import Annotated

from dsai.arguments import check_range
from dsai.cli.options import DealOption, RulesOption, argument, flag, option
from dsai.errors import InputError, quoted

_LEVELS = [str(number) for number in range(1, 7)]
_MATCH = "match"
_LOOPBACK = "127.0.0.1"


def play(
    file: Annotated[
        str | None, argument("FILE", "A record, or a saved game's id, to go on with here.")
    ] = None,
    terminal: Annotated[bool, flag("--terminal", "Play here, not in the browser.")] = False,
    level: Annotated[
        str | None, option("N", f"The opponent: 1 (weakest) to 6, or by default {_MATCH}, at your rating.")
    ] = None,
    rules: RulesOption = "",
    deal: DealOption = None,
    seat: Annotated[int | None, option("N", "Your seat, from 1.")] = None,
    series: Annotated[int | None, option("N", "Play a series, to this many wins.")] = None,
    tutor: Annotated[bool, flag("--tutor", "Terminal: be warned before a mistake.")] = False,
    engine: Annotated[str | None, option("SPEC", "Terminal: any engine as the opponent.")] = None,
    player: Annotated[
        list[str] | None, option("WHO", "Terminal or --share: human, human:NAME or an engine, once a seat.")
    ] = None,
    share: Annotated[bool, flag("--share", "Play with others, each on their own device.")] = False,
    resume: Annotated[bool, flag("--resume", "Terminal: go on with the last game.")] = False,
    port: Annotated[int | None, option("N", "Browser: the port to listen on.")] = None,
    host: Annotated[
        str | None, option("ADDRESS", f"Browser: where to listen, if not on {_LOOPBACK}.")
    ] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the table's address.")] = False,
) -> None:
    """Play a game against the computer, in the browser or the terminal."""
    from dsai.game.rules import Rules
    from dsai.session.seats import HUMAN
    from dsai.session.series import MOST_WINS

    level = level if level is None else level.strip().lower()
    if level not in (None, _MATCH, *_LEVELS):
        raise InputError(f"--level must be 1 to 6 or {_MATCH}, not {quoted(level)}")
    check_range("--series", series, range(1, MOST_WINS + 1))
    check_range("--port", port, range(2**16))
    if sum(choice is not None for choice in (level, engine, player or None)) > 1 or (player and seat):
        raise InputError("name the players one way: by --level or --engine with --seat, or by --player")
    saved = resume or file is not None
    only_here = saved or engine is not None or tutor or bool(player and not share)
    if share and (only_here or terminal):
        raise InputError("a shared table is in the browser, where --player or --level says who plays")
    in_terminal = only_here or (terminal and Rules.parse(rules).mode != "race")
    if in_terminal and (port is not None or host or no_browser):
        raise InputError(
            "--port, --host and --no-browser are for the browser, not for a game in the terminal"
        )
    if saved:
        if rules or deal is not None or seat is not None or series is not None:
            raise InputError("a saved game has its own rules, deal and seats")
        from dsai.terminal.play import resume_game

        resume_game(file, player or [], _level_spec(level) if level else engine, tutor)
        return

    if player and len(player) in (3, 4) and "players" not in rules.lower():
        rules += f",players={len(player)}"  # naming that many is enough
    chosen = Rules.parse(rules)
    check_range("--seat", seat, chosen.seats)
    if chosen.mode == "race" and only_here:
        raise InputError("the race is played in the browser, where --level chooses the opponent")

    def players() -> list[str]:
        if player:
            return player
        opponent = _level_spec(level) if engine is None else engine
        return [HUMAN if at == (seat or 1) else opponent for at in chosen.seats]

    written = str(chosen) if rules else None
    if in_terminal:
        from dsai.terminal.play import new_game

        new_game(deal, chosen, players(), series, tutor)
    elif share:
        from dsai.store.tables import NewGame
        from dsai.web.share import server

        asked = NewGame(written, deal, series, players() if player or level or seat else None)
        server.share(port, host or server.EVERYWHERE, not no_browser, asked)
    else:
        from dsai.web.server import serve

        if terminal:
            print("In a race everyone moves at once, so it is played in the browser.", file=sys.stderr)
        given = _given(rules=written, deal=deal, series=series, level=level and _level_spec(level), seat=seat)
        serve(port, host or _LOOPBACK, not no_browser, given)


def _level_spec(level: str | None) -> str:
    from dsai.store.disk import open_store

    return f"level{level}" if level in _LEVELS else open_store().ratings.opponent().name


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}
