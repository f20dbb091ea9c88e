"""The two lines above the cards: the album in one sentence, and what has just changed."""

from kpc_ui.ahead import Part
from kpc_ui.component import mount
from kpc_ui.view import View

MOST_NEWS = 3


def sentence_of(view: View) -> Part:
    return {"tag": "h2", "text": view.summary.sentence}


def remarks_of(view: View) -> Part:
    count = len(view.news)
    news = view.news if count <= MOST_NEWS else [f"{count} groups split or merged."]
    remarks = " ".join([*view.summary.notes, *news])
    return {"tag": "p", "text": remarks or "Click a card to see all of its images."}


def line(key: str, part: Part) -> None:
    mount("line", key, part, lambda _: None)
