"""The page follows a slider as it moves, and what it shows then is what the release confirms."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PATIENCE

K, Q = "Groups (K)", "Generality (q)"


def shown(tab):
    """The sentence, the remarks, and the cards with their colours and pictures."""
    expect(tab.cards.locator("img:not([src])")).to_have_count(0)
    return tab.page.locator(".kpc-line, .kpc-cards").evaluate_all(
        "all => all.map(e => e.innerHTML)"
    )


def unconfirmed(tab):
    return tab.page.locator("[inert]:is(.kpc-cards, .kpc-map)")


@pytest.fixture
def shapes(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5)
    expect(tab.cards).to_have_count(5)
    return tab


@pytest.mark.parametrize(("slider", "value"), [(K, 7), (K, 2), (Q, 0.25)])
def test_a_held_slider_shows_what_its_release_confirms(shapes, slider, value):
    before, settings = shown(shapes), shapes.settings
    shapes.hold(slider, value)
    expect(unconfirmed(shapes)).to_have_count(1)
    held = shown(shapes)
    assert held != before
    assert shapes.settings == settings
    shapes.page.mouse.up()
    expect(unconfirmed(shapes)).to_have_count(0)
    shapes.settle()
    assert shown(shapes) == held
    assert shapes.settings != settings


def test_a_slider_brought_back_leaves_the_page_as_it_was(shapes):
    before = shown(shapes)
    shapes.hold(K, 9)
    expect(shapes.cards).to_have_count(9)
    shapes.hold(K, 5)
    shapes.page.mouse.up()
    expect(unconfirmed(shapes)).to_have_count(0)
    assert shown(shapes) == before
    shapes.cards.first.click()
    expect(shapes.tiles.first).to_be_visible()


def test_after_a_pause_no_position_needs_the_server(shapes):
    shapes.prepare()
    shapes.page.route("**/kpc/**", lambda route: route.abort())
    for k in (1, 12, 6):
        shapes.hold(K, k)
        expect(shapes.cards).to_have_count(k)
        expect(shapes.cards.locator("img[src^=data]")).to_have_count(
            shapes.cards.locator("img").count()
        )


def test_the_release_still_answers_when_the_early_requests_fail(tab, sample):
    tab.page.route("**/kpc/ahead/**", lambda route: route.abort())
    tab.page.route(lambda url: "?rows=" in url, lambda route: route.abort())
    tab.open(folder=sample.folder, bank="shapes", k=5)
    tab.slide(K, 3)
    expect(tab.cards).to_have_count(3)
    expect(tab.cards.locator("img").last).not_to_have_js_property("naturalWidth", 0)


def test_answers_prepared_before_an_edit_are_not_shown_after_it(tab, own_shapes):
    tab.open(folder=own_shapes, bank="shapes", k=5)
    tab.prepare()
    tab.card("star").click()
    tab.press("Ban")
    expect(tab.cards).to_have_count(5)
    tab.hold(K, 6)
    expect(tab.cards).to_have_count(6)
    assert "star" not in tab.names


def test_the_keys_move_a_slider_too(shapes):
    shapes.slider(K).focus()
    for _ in range(3):
        shapes.page.keyboard.press("ArrowRight")
    shapes.page.wait_for_url("**k=8**")
    expect(shapes.cards).to_have_count(8)


@pytest.mark.parametrize(
    ("slider", "value", "reset"), [(K, 9, "Use the suggested K"), (Q, 0.3, "the method's own q")]
)
def test_a_slider_that_is_reset_is_no_longer_followed(tab, sample, slider, value, reset):
    tab.open(folder=sample.folder, bank="shapes")
    names = set(tab.names)
    tab.slide(slider, value)
    tab.page.get_by_role("button", name=reset).click()
    tab.settle()
    expect(unconfirmed(tab)).to_have_count(0)
    expect(tab.cards).to_have_count(len(names))


def test_nor_is_one_that_goes_only_after_the_cards_have_come(shapes):
    shapes.hold(K, 9)
    expect(shapes.cards).to_have_count(9)
    shapes.slider(K).evaluate("input => input.remove()")
    expect(shapes.cards).to_have_count(5)
    expect(unconfirmed(shapes)).to_have_count(0)


def test_a_q_between_the_sliders_steps_is_shown_as_it_is(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5, q=0.33)
    tab.slide(K, 4)
    expect(tab.cards).to_have_count(4)
    expect(unconfirmed(tab)).to_have_count(0)
    assert tab.settings["q"] == "0.33"


def test_the_map_follows_too(shapes):
    shapes.go("Map")
    shapes.text("Drawn by UMAP").wait_for(timeout=PATIENCE)
    shapes.settle()
    shapes.hold(K, 3)
    legend = shapes.page.locator(".kpc-legend button")
    expect(legend).to_have_count(3)
    name = legend.last.text_content()
    shapes.page.mouse.up()
    legend.last.click()
    assert {row["name"] for row in shapes.table("CSV")} == {name}


def test_a_widget_whose_data_changes_while_its_code_loads_is_still_drawn(tab, sample):
    held = []
    tab.page.route("**/kpc/later.js", lambda route: held.append(route))
    tab.open(folder=sample.folder, bank="shapes", k=5)
    tab.slide(K, 16)  # so that the curves are out of sight, and wait for a quiet moment
    held[0].continue_()
    expect(tab.page.get_by_role("img", name="against k; now 16,")).to_be_visible()
