"""Answer a slider while it moves, and prepare its other positions in quiet moments.

A run of the page takes the browser a tenth of a second even when it has nothing to solve. So the
widgets that follow the sliders fetch their own data for another K or q (assets/ahead.js). The run
that comes when a slider is let go then sends them what they already show.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kpc_core.errors import KpcError
from kpc_ui.remember import remember
from kpc_ui.settings import Q_STEPS, SLIDER_MOST_K, from_query
from kpc_ui.view import View, next_view

Part = dict[str, Any]  # what a widget's data owes to the summary
Drawers = Mapping[str, Callable[[View], Part]]  # called outside any session, so free of Streamlit


@dataclass(frozen=True, eq=False)
class Offer:
    view: View
    drawers: Drawers
    id: str = field(default_factory=secrets.token_urlsafe)

    def parts(self, view: View) -> dict[str, Part]:
        return {name: draw(view) for name, draw in self.drawers.items()}


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()  # each lives in its session


def following(view: View, drawers: Drawers, inputs: object = None) -> dict[str, Part]:
    """Each drawer's part for `view`, marked so that its widget follows the sliders.

    `inputs` are whatever else the drawers depend on.
    """
    offer = remember("offer", (view, list(drawers), inputs), lambda: Offer(view, drawers))
    _offers[offer.id] = offer
    ahead = {
        "address": f"/kpc/ahead/{offer.id}",
        "at": {"k": view.k, "q": view.summary.q},
        "queries": _likely_queries(view),
    }
    return {
        name: part | {"ahead": ahead | {"part": name}} for name, part in offer.parts(view).items()
    }


def _likely_queries(view: View) -> list[str]:
    """Every other position of either slider, the nearest first."""
    # Indexing needs the processor, and each K of the paper's needs a whole entropy curve.
    if view.summary.partial or view.summary.method != "default":
        return []
    ks = range(1, min(view.study.max_k, SLIDER_MOST_K) + 1)
    steps = {f"k={k}": abs(k - view.k) for k in ks} | {
        f"q={step / Q_STEPS:g}": round(abs(step - view.summary.q * Q_STEPS), 6)
        for step in range(Q_STEPS + 1)
    }
    return sorted(filter(steps.get, steps), key=steps.__getitem__)


def send(request: Request) -> Response:
    """The parts that the page would draw if the sliders were let go at the query's K and q."""
    if not (offer := _offers.get(request.path_params["offer"])):
        return Response(status_code=404)
    moved, (k, q, method, steering) = from_query(dict(request.query_params)), offer.view.asked
    asked = moved.k or k, q if moved.q is None else moved.q, method, steering
    try:
        return JSONResponse(offer.parts(next_view(offer.view, offer.view.study, asked)))
    except (KpcError, OSError, MemoryError):  # the page's own run will name the cause
        return Response(status_code=404)
