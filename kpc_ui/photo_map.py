"""The map widget: dots that turn into thumbnails, with names on top and a lasso."""

from base64 import b64encode
from collections.abc import Sequence

import numpy as np

from kpc_core.arrays import Floats
from kpc_core.explore.fields import Field, group_field
from kpc_core.explore.map import label_spots
from kpc_ui.ahead import Part, following
from kpc_ui.colours import NEUTRAL
from kpc_ui.component import Action, mount
from kpc_ui.map_colours import field_colours
from kpc_ui.pictures import picture_address
from kpc_ui.selection import select, selected_rows
from kpc_ui.view import View

SPAN = 2**16 - 1
MOST_NAMES = 60


def photo_map(view: View, positions: Floats, field: Field | None) -> None:
    """Draw `positions` (n, 2), leaving out rows of NaN. A lasso sets the selection.

    `field`, which has a value for every image, colours the dots. Without one, the groups do.
    """
    album, rows = view.summary.album, np.flatnonzero(~np.isnan(positions[:, 0]))
    points = positions[rows] - positions[rows].min(0)
    points = (points / np.maximum(points.max(0), 1e-9) * SPAN).round()
    selected = np.isin(rows, selected_rows(album))

    def colouring(by: Field, colours: Sequence[str]) -> Part:
        legend = [{"text": v, "colour": c} for v, c in zip(by.values, colours, strict=True)]
        return {"codes": _packed(by.codes[rows], "<u2"), "legend": legend}

    def groups_of(view: View) -> Part:
        groups, colours = group_field(view.summary), view.colours
        spots = list(label_spots(points, groups.codes[rows]).items())[:MOST_NAMES]
        names = [
            {"text": groups.values[code], "colour": NEUTRAL if field else colours[code]}
            | {"x": x, "y": y}
            for code, (x, y) in spots
        ]
        return {"names": names} | ({} if field else colouring(groups, colours))

    def answer(action: Action) -> None:
        if "dots" in action:
            select(album, rows[np.array(action["dots"], dtype=int)], "Map region")
        else:
            by, code = field or group_field(view.summary), action["code"]
            select(album, np.flatnonzero(by.codes == code), by.values[code])

    data = {
        "address": picture_address(album, "map"),
        "x": _packed(points[:, 0], "<u2"),
        "y": _packed(points[:, 1], "<u2"),
        "rows": _packed(rows, "<u4"),
        "selected": _packed(selected, "u1") if selected.any() else "",
    }
    data |= following(view, {"map": groups_of}, (data["x"], data["y"], field is None))["map"]
    mount("map", "map", data | (colouring(field, field_colours(field)) if field else {}), answer)


def _packed(numbers: np.ndarray, dtype: str) -> str:
    return b64encode(numbers.astype(dtype).tobytes()).decode()
