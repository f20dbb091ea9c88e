"""Mount one of the browser-side widgets in assets/."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from kpc_ui.text import guard_action

Action = dict[str, Any]

# A widget's code is an ordinary module that the browser fetches once, not part of every answer.
# If new data comes meanwhile, Streamlit tidies up after the old data last, with the widget in use.
SCRIPT = """
const widget = await import(`${location.origin}/kpc/NAME.js`);
export default (component) => {
  const tidy = widget.default(component);
  return () => component.parentElement.isConnected || tidy?.();
};
"""


@cache
def _renderer(name: str) -> ComponentRenderer:
    script = SCRIPT.replace("NAME", name)
    return st.components.v2.component(f"kpc_{name}", js=script, isolate_styles=False)


def mount(name: str, key: str, data: dict[str, Any], on_action: Callable[[Action], None]) -> None:
    """Draw `data` with assets/`name`.js. What the user does there reaches `on_action`."""

    @guard_action()
    def answer() -> None:
        if action := st.session_state[key].action:
            on_action(action)

    _renderer(name)(key=key, data=data, on_action_change=answer)
