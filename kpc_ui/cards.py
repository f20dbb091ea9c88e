"""A summary's groups as cards."""

from typing import Any

from kpc_core.summary import Group, percent
from kpc_ui.ahead import Part
from kpc_ui.component import mount
from kpc_ui.pictures import picture_address
from kpc_ui.settings import change
from kpc_ui.text import counted
from kpc_ui.view import View

PICTURES = 6
RUNNER_UPS = 3


def group_facts(group: Group) -> str:
    """Its size, and the solver's concept where that is not the name."""
    concept = f" · concept: {group.concept}" * (group.concept != group.name)
    return counted(len(group.rows)) + concept


def runner_ups(group: Group, most: int | None = None) -> str:
    return f"Also: {', '.join(group.runner_ups[:most])}" if group.runner_ups else ""


def card(group: Group, colour: str, **changes: Any) -> dict[str, Any]:
    """What assets/cards.js shows of one group."""
    return {
        "name": group.name,
        "concept": group.concept,
        "colour": colour,
        "share": group.share,
        "percent": percent(group.share),
        "facts": group_facts(group),
        "also": runner_ups(group, RUNNER_UPS),
        "tags": [],
        "rows": group.rows[:PICTURES].tolist(),
    } | changes


def cards_of(view: View) -> Part:
    colours = view.colours

    def tags(group: Group) -> list[str]:
        pinned = group.concept in view.steering.pinned
        return ["pinned"] * pinned + ["new"] * (group.number in view.new)

    return {"groups": [card(g, colours[g.number], tags=tags(g)) for g in view.groups_in_place]}


def cards(view: View, part: Part, *, bar: bool) -> None:
    """One element for all of them, which is several times quicker than one for each picture."""
    data = part | {"address": picture_address(view.summary.album, "cards"), "bar": bar}
    mount("cards", "cards", data, lambda action: change(group=action["open"]))
