"""The parts of the Evaluate page."""

import streamlit as st

from kpc_core.evaluate import BASELINES, Scores, accuracy_curve, evaluate, score_baseline
from kpc_core.explore.fields import Field
from kpc_ui.charts import curve_chart
from kpc_ui.quality import entropy_card
from kpc_ui.remember import remember
from kpc_ui.settings import change
from kpc_ui.text import counted, plain
from kpc_ui.view import View

ACCURACY = "The share of images in the right group, when each class is paired with one group."
NMI = "Normalised mutual information: how much an image's group tells of its class, from 0 to 1."
ARI = "Adjusted Rand index: 1 when groups and classes pair images alike, and 0 by chance."
NAMED = "Groups whose name is the class's own, or a synonym of it."
PATH = "How near the names lie to the classes in WordNet. Each class counts for at most 1."
BY_Q = (
    "The groups are scored at each q, before your edits and the paper's adapter. The paper picks q "
    "by entropy, which needs no labels: see whether the two peaks agree. Click to set q."
)


def score_figures(view: View, labels: Field) -> Scores:
    summary, classes = view.summary, len(labels.values)
    result = remember("evaluation", (summary, labels), lambda: evaluate(summary, labels))
    with st.container(horizontal=True):
        st.metric("Accuracy", f"{result.scores.accuracy:.1%}", help=ACCURACY, border=True)
        st.metric("NMI", f"{result.scores.nmi:.3f}", help=NMI, border=True)
        st.metric("ARI", f"{result.scores.ari:.3f}", help=ARI, border=True)
        st.metric("Named right", f"{result.well_named} of {classes}", help=NAMED, border=True)
        if (near := result.path_similarity) is not None:
            st.metric("Path similarity", f"{near:.2f} of {classes}", help=PATH, border=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        scored = f"Scored on {counted(int(result.confusion.sum()))} in {classes:,} classes."
        unfair = view.k != classes <= view.study.max_k
        advice = " **Accuracy is fair only with as many groups as classes.**" * unfair
        st.caption(f"{scored} The groups were made without these labels.{advice}", width="stretch")
        if unfair:
            st.button(
                f"Set K to {classes}",
                type="primary",
                on_click=change,
                kwargs={"k": classes},
            )
    return result.scores


def curves(view: View, labels: Field) -> None:
    left, right = st.columns(2)
    with left.card("Does q change the accuracy?", height="stretch"):
        st.caption(BY_Q)
        asked = view.study, labels, view.k, view.summary.method
        curve = remember("accuracy curve", asked, lambda: accuracy_curve(*asked))
        curve_chart(curve, setting="q", now=view.summary.q, figure="Accuracy", form=".1%")
    with right:
        entropy_card(view)


def baselines(view: View, labels: Field, own: Scores) -> None:
    st.subheader("Against other methods", anchor=False)
    known: dict[str, Scores] = remember("baselines", (view.study, labels, view.k), dict)
    st.caption(f"The same images and K, grouped by: {plain(', '.join(BASELINES))}.")
    if len(known) < len(BASELINES):
        place = st.empty()
        if not place.button("Score the baselines", help="It can take a minute"):
            return
        for name in [name for name in BASELINES if name not in known]:
            place.progress(len(known) / len(BASELINES), f"Scoring {name}")
            known[name] = score_baseline(name, view.study, labels, view.k)
        place.empty()
    rows = {"**This summary**": own} | known
    st.table(
        [
            {
                "Method": name,
                "Accuracy": f"{accuracy:.1%}",
                "NMI": f"{nmi:.3f}",
                "ARI": f"{ari:.3f}",
            }
            for name, (accuracy, nmi, ari) in rows.items()
        ],
        border="horizontal",
    )
    if (sample := len(view.study.sample)) < len(view.study.album):
        st.caption(f"The baselines group a random sample of {counted(sample)}.")
