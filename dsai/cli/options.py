"""Options that several commands share. Use as `rules: RulesOption = "standard"`, then `Rules.parse`."""

from typing import Annotated

import typer

from dsai.errors import InputError
from dsai.game.options import HELP

RulesOption = Annotated[
    str,
    typer.Option(
        "--rules",
        metavar="OPTIONS",
        help=f"Such as draw=3,passes=3. The options are {HELP}.",
    ),
]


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


DealOption = Annotated[
    int | None,
    typer.Option("--deal", metavar="N", parser=_deal_number, help="The number of the deal, 0 to 2^53 - 1."),
]
