"""All the games in one file, to keep or to carry to another device."""

from dsai.store import archive
from dsai.web.routes import Call, route


@route("GET", "export")
def export(call: Call) -> archive.ExportJson:
    """Under `--share`, dealt games that are still in play are left out."""
    return archive.export(call.host.store, call.client.may_see_deals)


@route("POST", "import")
def import_games(call: Call, body: bytes) -> archive.ImportJson:
    return archive.import_games(call.host.store, body, call.host.on_change)
