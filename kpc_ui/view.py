"""A summary as one session shows it: its groups keep their places and colours while K moves."""

import threading
from dataclasses import dataclass
from weakref import WeakValueDictionary

from kpc_core.summary import Group, Steering, Study, Summary, track
from kpc_ui.colours import group_colours, next_places

Asked = tuple[int | None, float | None, str, Steering]  # K, q, the method and the edits

_solving: WeakValueDictionary[tuple[Study, Asked], threading.Lock] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class View:
    """A summary as this session shows it."""

    study: Study
    asked: Asked
    summary: Summary
    places: tuple[int, ...]  # of each group, among the cards and in the palette
    new: frozenset[int] = frozenset()  # groups that the summary before this one lacked
    news: tuple[str, ...] = ()  # what split or merged

    @property
    def k(self) -> int:
        """Where the slider stands. Edits can leave the summary with more groups or fewer."""
        return min(self.asked[0] or self.study.suggested_k, self.study.max_k)

    @property
    def steering(self) -> Steering:
        return self.asked[3]

    @property
    def groups_in_place(self) -> list[Group]:
        """In the order of the cards."""
        return sorted(self.summary.groups, key=lambda group: self.places[group.number])

    @property
    def colours(self) -> list[str]:
        """By group number."""
        return group_colours(self.summary.names, self.places)


def next_view(last: View | None, study: Study, asked: Asked) -> View:
    # A slider asks twice, as it moves and when it is let go. The second finds the first's answer.
    with _solving.setdefault((study, asked), threading.Lock()):
        summary = study.summarize(*asked)
    if not last or last.summary.partial:  # a provisional order is not worth keeping
        return View(study, asked, summary, tuple(range(summary.k)))
    changes = track(last.summary, summary)
    places = next_places(last.places, changes.kept, summary.k)
    new = frozenset(range(summary.k)) - set(changes.kept)
    return View(study, asked, summary, places, new, changes.sentences)
