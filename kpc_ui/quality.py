"""How good a summary is, and how K and q would change that."""

import streamlit as st

from kpc_core.summary import percent
from kpc_ui.charts import curve_chart
from kpc_ui.later import settled
from kpc_ui.remember import remember
from kpc_ui.text import guard, sureness
from kpc_ui.view import View

EXPLAINED = (
    "How much of what makes these images differ is captured by knowing their group. Photos differ "
    "in many ways, so even a very good summary stays far below 100%."
)
CONFIDENCE = "How sure kpc is, on average, that an image belongs in its group and not in another."
MISFITS = "Images that are unlike every group. The Find page shows them."
GAP = (
    "The solver proves how far its concepts can be from the best possible choice among those it "
    "shortlisted. Near 0%, no other choice from that list would do better."
)
BY_K = "More groups always explain more. Where the curve flattens, they add little. Click to set K."
BY_Q = (
    "Entropy is high when groups are of similar size, and low when one vague concept swallows "
    "most images. Its peak suits albums whose subjects are equally common. Click to set q."
)


@st.fragment
def quality(view: View) -> None:
    st.subheader("How good is this summary?", anchor=False)
    shown = settled("quality", view)
    with st.container(), guard():
        if shown and shown.study is view.study:
            _figures(shown)
        else:
            st.skeleton(480)


def _figures(view: View) -> None:
    """Each figure is sent as soon as it is known, the slowest last."""
    study, summary = view.study, view.summary
    figures = st.container(horizontal=True)
    for label, value, meaning in (
        ("Variation explained", percent(summary.explained), EXPLAINED),
        ("Average confidence", sureness(float(summary.confidence.mean())), CONFIDENCE),
        ("Images that fit no concept", f"{summary.misfit.sum():,}", MISFITS),
    ):
        figures.metric(label, value, help=meaning, border=True)
    if (gap := remember("gap", view, lambda: study.gap(summary))) is not None:
        figures.metric("Proven gap to the best", f"≤ {gap + 0.0005:.1%}", help=GAP, border=True)
    left, right = st.columns(2)
    with left.card("Would more groups help?", height="stretch"):
        st.caption(BY_K)
        curve = remember("explained", (study, summary.q), lambda: study.explained_curve(summary.q))
        curve_chart(
            curve, setting="k", now=view.k, figure="Explained", form=".0%", peak="suggested"
        )
    with right:
        entropy_card(view)


def entropy_card(view: View) -> None:
    with st.card("How even are the groups?", height="stretch"):
        st.caption(BY_Q)
        asked = view.k, view.summary.method
        curve = remember("entropy", (view.study, *asked), lambda: view.study.entropy_curve(*asked))
        curve_chart(curve, setting="q", now=view.summary.q, figure="Entropy", form=".2f")
