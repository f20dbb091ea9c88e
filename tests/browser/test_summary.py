"""The main job, and the Summary and Evaluate pages, with the real model."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

SHAPES = {"circle", "heart", "square", "star", "triangle"}


def click_point(tab, figure, number):
    chart = tab.page.get_by_role("img", name=f"{figure} against")
    chart.scroll_into_view_if_needed()
    chart.locator(".point").nth(number).click(force=True)
    tab.settle()
    return chart


def looks(tab):
    return {name: tab.card(name).get_attribute("style") for name in tab.names}


def test_from_a_first_visit_to_the_csv(tab, sample):
    tab.open()
    tab.page.get_by_role("textbox", name="Folder").fill(f' "{sample.folder}" ')
    tab.press("Open album")
    tab.choose("Group by", "shapes")
    expect(tab.cards.first).to_be_visible()

    tab.slide("Groups (K)", 3)
    expect(tab.cards).to_have_count(3)
    tab.slide("Groups (K)", 5)
    expect(tab.text("These 150 images fall into 5 groups")).to_be_visible()
    assert set(tab.names) == SHAPES
    assert tab.cards.locator("img").evaluate_all("all => all.every(img => img.naturalWidth > 0)")

    concepts = tab.cards.all_text_contents()
    tab.slide("Generality (q)", 0.25)
    expect(tab.cards).not_to_have_text(concepts)
    chart = click_point(tab, "Entropy", -1)
    expect(chart.locator(".point")).to_have_count(20)
    expect(chart).to_contain_text("peak")
    expect(chart).to_contain_text("now: 1")
    expect(tab.slider("Generality (q)")).to_have_value("1")

    tab.go("Map")
    expect(tab.page.locator(".kpc-plot .point")).to_have_count(150)
    assert set(tab.page.locator(".kpc-names span").all_text_contents()) == SHAPES

    tab.go("Export")
    rows = tab.table("groups.csv")
    assert list(rows[0])[:5] == ["path", "group", "name", "concept", "score"]
    assert sorted(row["path"] for row in rows) == list(sample.paths)
    assert sum(row["path"].startswith(row["name"]) for row in rows) >= 145


def test_the_settings_live_in_the_url(tab, new_tab, sample):
    tab.open(folder=sample.folder, bank="shapes")
    tab.choose("Group by", "colours")
    tab.slide("Groups (K)", 4)
    tab.page.get_by_role("radio", name="Paper").click()
    tab.settle()
    tab.slide("Generality (q)", 0.8)
    chosen = {"bank": "colours", "k": "4", "q": "0.8", "method": "paper"}
    assert tab.settings == chosen | {"folder": str(sample.folder)}

    other = new_tab()
    other.open(**tab.settings)
    expect(other.cards).to_have_count(4)
    assert set(other.names) == set(tab.names)
    tab.go("Map")
    assert tab.settings == other.settings


def test_groups_keep_their_colour_and_place_and_the_page_says_what_changed(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5)
    before, order = looks(tab), tab.names
    tab.slide("Groups (K)", 6)
    expect(tab.cards).to_have_count(6)
    expect(tab.text(re.compile("split from|is new"))).to_be_visible()
    expect(tab.cards.last.locator("mark")).to_have_text("new")
    kept = [name for name in tab.names[:5] if name in before]
    assert len(kept) >= 4
    assert all(looks(tab)[name] == before[name] for name in kept)
    assert all(tab.names.index(name) == order.index(name) for name in kept)
    tab.slide("Groups (K)", 5)
    expect(tab.text(re.compile("merged into|shared out"))).to_be_visible()


def test_the_quality_figures_and_the_curve_that_sets_k(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5)
    figures = tab.page.get_by_test_id("stMetric")
    expect(figures.filter(has_text="Variation explained")).to_contain_text(re.compile(r"\d+%"))
    expect(figures.filter(has_text="Proven gap")).to_contain_text(re.compile(r"≤ \d+\.\d%"))
    click_point(tab, "Explained", 1)
    expect(tab.cards).to_have_count(2)
    tab.page.get_by_role("button", name="Use the suggested K").click()
    expect(tab.text("Suggested for these images")).to_be_visible()
    assert "k" not in tab.settings


def test_a_card_opens_into_a_paged_gallery_with_a_large_view(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=1)
    tab.cards.first.click()
    expect(tab.tiles).to_have_count(48)
    expect(tab.tiles.first).to_contain_text(re.compile("sure|Fits no concept"))
    tab.page.get_by_role("radio", name="By file name").click()
    tab.settle()
    tab.page.get_by_test_id("stPagination").get_by_text("4").click()
    expect(tab.tiles).to_have_count(6)

    tab.tiles.first.locator("img").click()
    large = tab.page.locator("dialog.kpc-large")
    expect(large).to_contain_text(sample.paths[144])
    tab.page.keyboard.press("ArrowRight")
    expect(large).to_contain_text(sample.paths[145])
    expect(large.locator("img")).to_have_js_property("naturalWidth", 256)
    tab.page.keyboard.press("Space")
    expect(tab.text("1 image selected")).to_be_visible()
    expect(large.get_by_role("checkbox")).to_be_checked()
    tab.page.keyboard.press("Escape")
    expect(large).to_have_count(0)
    expect(tab.tiles.nth(1).get_by_role("checkbox")).to_be_checked()
    tab.page.go_back()
    expect(tab.cards).to_have_count(1)


def test_groups_are_reviewed_one_after_another_in_the_same_order(tab, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5)
    first, second, *_, last = tab.names
    tab.card(first).click()
    tab.press("By file name")
    for step, name in (("Next", second), ("Previous", first), ("Previous", last)):
        tab.press(f"{step} group")
        expect(tab.page.get_by_role("heading", name=name, exact=True)).to_be_visible()
        expect(tab.page.get_by_role("radio", name="By file name")).to_be_checked()


def test_evaluate_scores_the_groups_against_sub_folders_or_a_table(tab, sample, tmp_path):
    tab.open("export", folder=sample.folder, bank="shapes", k=2)
    pairs = Counter((row["name"], row["path"].split("/")[0]) for row in tab.table("groups.csv"))
    tab.go("Evaluate")
    (group, folder), count = pairs.most_common(1)[0]
    tab.page.get_by_role("button", name=f"{group} × {folder}: {count}").click()
    expect(tab.tiles).to_have_count(count)
    accuracy = tab.page.get_by_test_id("stMetricValue").first
    expect(accuracy).to_have_text("40.0%")  # two groups can match two of five equal classes
    tab.press("Set K to 5")
    expect(accuracy).to_have_text(re.compile(r"(100|9\d)\.\d%"))
    expect(click_point(tab, "Accuracy", 9)).to_contain_text("now: 0.5")
    tab.press("Use the method's own q")
    tab.press("Score the baselines")
    expect(tab.page.get_by_role("row").filter(has_text="k-means")).to_contain_text("%")

    table = tmp_path / "labels.csv"
    colours = (f"{path},{re.split('[/-]', path)[1]}" for path in sample.paths)
    table.write_text("\n".join(["file,colour", *colours]))
    tab.press("Your table")
    tab.page.locator("input[type=file]").set_input_files(table)
    expect(tab.text("matched 150 of 150")).to_be_visible()
    tab.page.keyboard.press("Escape")
    expect(accuracy).to_have_text(re.compile(r"2\d\.\d%"))  # shapes say nothing of colours


@pytest.mark.parametrize(
    ("scheme", "ground"), [("light", "rgb(252, 251, 248)"), ("dark", "rgb(18, 22, 21)")]
)
def test_the_theme_follows_the_system(new_tab, scheme, ground):
    tab = new_tab(color_scheme=scheme)
    tab.open()
    expect(tab.page.get_by_test_id("stApp")).to_have_css("background-color", ground)
