"""Options that several commands share. Use as `rules: RulesOption = "standard"`, then `Rules.parse`."""

from typing import Annotated, Any

import typer

from dsai.errors import InputError
from dsai.game.options import HELP


def option(metavar: str, words: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=words, show_default=False, **more)


def flag(name: str, words: str) -> Any:
    return typer.Option(name, help=words, show_default=False)


def argument(metavar: str, words: str) -> Any:
    return typer.Argument(metavar=metavar, help=words)


def _deal_number(text: str) -> int:
    from dsai.game.deals import check_deal

    try:
        number: object = int(text)
    except ValueError:
        number = text
    try:
        return check_deal(number)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


DealOption = Annotated[int | None, option("N", "The number of the deal, 0 to 2^53 - 1.", parser=_deal_number)]
RulesOption = Annotated[
    str, typer.Option(metavar="OPTIONS", help=f"Such as draw=3,passes=3. The options are {HELP}.")
]
JsonOption = Annotated[bool, flag("--json", "Print JSON.")]
