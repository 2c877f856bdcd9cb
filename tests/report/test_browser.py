"""The pages, as headless Chromium shows them."""

import pytest

import schema_fast
from schema_fast.harness.picture import PALETTE
from schema_fast.lab.report.reading import read_story
from tests.report.samples import MARKUP, write_log, write_sweep
from tests.support.browser import chromium
from tests.support.corpus import GAMES

pytestmark = pytest.mark.slow

_PIXELS = """(canvas) => {
    const { buffer } = canvas.getContext("2d").getImageData(0, 0, 64, 64).data;
    return canvas.hidden ? null : Array.from(new Uint32Array(buffer), (abgr) => abgr.toString(16)).join(" ");
}"""
_COLOURS = {f"ff{colour[5:]}{colour[3:5]}{colour[1:3]}": number for number, colour in enumerate(PALETTE)}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """Whatever a test does in it, it must meet no error and ask for nothing but pages on the disk."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def run_page(played, tmp_path_factory):
    return schema_fast.report(played, tmp_path_factory.mktemp("page"), games=played.parent / "games").page


def visit(tab, path, address=""):
    tab.goto(path.as_uri() + address)
    tab.wait_for_selector("body[data-ready]")


def pixels(tab, board):
    found = tab.eval_on_selector(f"#{board} canvas", _PIXELS)
    return found and found.split()


def grid_on(tab, board):
    return (found := pixels(tab, board)) and bytes(map(_COLOURS.get, found))


def marked(tab):
    return [cell for cell, pixel in enumerate(pixels(tab, "difference")) if len(pixel) == 8 and pixel > "ff"]


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    return tab.inner_text("#place").partition(" ·")[0]


def test_each_step_shows_its_prediction_and_its_grid(tab, run_page, played):
    visit(tab, run_page)
    story = read_story(played)
    assert (press(tab, "ArrowLeft"), grid_on(tab, "real")) == ("Opening", story.trace.grid)
    for index, move in enumerate(story.moves):
        assert press(tab, "ArrowRight") == f"Step {index}"
        assert (grid_on(tab, "predicted"), grid_on(tab, "real")) == (move.predicted, move.step.grid)
    assert (press(tab, "ArrowRight"), tab.inner_text("#badges").split("\n")) == (
        "Step 9",
        ["as predicted", "game won"],
    )


def test_the_difference_is_of_the_prediction_or_says_that_it_is_not(tab, run_page):
    visit(tab, run_page, "#step=4")
    assert (tab.inner_text("#difference figcaption"), marked(tab)) == ("Difference 2 cells", [2, 3])
    assert "2 cells differ" in tab.inner_text("#verdict")
    tab.hover(
        "#real canvas", position={"x": tab.locator("#real canvas").bounding_box()["width"] * 2.5 / 64, "y": 2}
    )
    assert tab.inner_text("#cell") == "x 2, y 0: predicted 5, real 8"
    assert (press(tab, "ArrowLeft"), marked(tab)) == ("Step 3", [])
    assert (press(tab, "ArrowLeft", "ArrowLeft"), marked(tab)) == ("Step 1", [0, 1])
    assert tab.inner_text("#difference b") == "Change"
    assert tab.inner_text("#predicted .absent") == "A probe makes no prediction."
    assert (press(tab, "]"), pixels(tab, "difference")) == ("Step 5", None)


def test_keys_jump_and_the_address_follows(tab, run_page):
    visit(tab, run_page)
    keys = ["m", "m", "m", "M", "c", "C", "p", "P", "End", "[", "Shift+ArrowLeft", "Shift+ArrowRight", "M"]
    places = [4, 7, 7, 4, 5, 3, 5, 3, 9, 5, None, 9, 7]
    assert [press(tab, key) for key in keys] == [f"Step {step}" if step else "Opening" for step in places]
    tab.wait_for_url("**#step=7")
    press(tab, "Home")
    tab.click(".outline >> text=Steps 3 to 4")
    assert press(tab) == "Step 3"
    tab.click("#levels >> text=Level 1")
    assert press(tab) == "Step 6"
    press(tab, " ")
    tab.wait_for_selector("#place >> text=Step 9")
    press(tab, "?")
    assert tab.is_visible("#help")


def test_animation_frames_step_by_key(tab, run_page, played):
    visit(tab, run_page, "#step=0")
    move = read_story(played).moves[0]
    for number, frame in enumerate([*move.animation.frames(move.step.grid, 9), move.step.grid], 1):
        press(tab, ".")
        tab.wait_for_selector(f"#real >> text=frame {number} of 4")
        assert grid_on(tab, "real") == frame


def test_a_change_to_the_model_is_a_diff(tab, run_page, played):
    visit(tab, run_page, "#step=5")
    for place in ("#agent", "#model"):
        added, removed = (
            tab.locator(f"{place} .{kind}").all_text_contents() for kind in ("added", "removed")
        )
        assert added == ["        grid[0][at + 1] = colour", f"# {MARKUP}"]
        assert removed == ["        grid[0][max(1, 3 * (at == 1))] = colour"]
    tab.check("#model input")
    kept = tab.locator("#model .line:not(.removed)").all_text_contents()
    assert kept == (played / "workspace/world_model.py").read_text().splitlines()


def test_the_charts_have_the_baseline_and_the_cost(tab, run_page):
    visit(tab, run_page, "#step=4")
    assert tab.locator("#levels .measure").all_inner_texts() == ["6", "6", "4", "3"]
    widths = [tab.locator(f"#progress path.{line}").bounding_box()["width"] for line in ("baseline", "agent")]
    assert widths[0] / widths[1] == pytest.approx(9 / 10, abs=0.01)
    assert tab.inner_text("#cost output") == "$0.25 so far"
    press(tab, "End")
    tab.click("#cost >> text=Tokens")
    assert tab.inner_text("#cost output") == "350 so far"


def test_model_written_text_stays_text(tab, run_page):
    visit(tab, run_page, "#step=0")
    assert tab.inner_text("#agent .reason") == tab.inner_text("#agent .said p") == MARKUP
    assert MARKUP in tab.inner_text("header")
    tab.click("#agent .tool summary")
    assert MARKUP in tab.inner_text("#agent .tool pre")
    press(tab, "]")
    assert MARKUP in tab.inner_text("#agent .review")
    assert tab.locator("img, #injected").count() == 0


def test_a_bare_trace_shows_the_grid_before(tab, tmp_path):
    game = GAMES["ft09"]
    visit(tab, schema_fast.report(game.model.parent, tmp_path).page, "#step=20")
    assert [grid_on(tab, "predicted"), grid_on(tab, "real")] == [
        step.grid for step in game.trace.steps[19:21]
    ]
    assert tab.locator("figcaption b").all_inner_texts() == ["Before", "Real", "Change"]
    visit(tab, schema_fast.report(write_log(tmp_path / "empty.jsonl")).page)
    assert press(tab, "End", "m", ".", " ", "a", "]") == "Opening"


def test_a_narrow_dark_window_holds_the_page(tab, run_page):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.emulate_media(color_scheme="dark")
    visit(tab, run_page, "#step=5")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    paper = "getComputedStyle(document.body).backgroundColor"
    assert tab.evaluate(paper) == "rgb(16, 18, 22)"
    tab.click("#theme")
    assert tab.evaluate(paper) == "rgb(244, 245, 247)"


def test_a_sweeps_tables_sort_filter_and_lead_to_its_runs(tab, played, tmp_path):
    page = schema_fast.report(write_sweep(tmp_path / "sweep", played), tmp_path / "a #1.html").page
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(page.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    cells = [row.split("\t")[:3] for row in tab.locator("#standings tbody tr").all_inner_texts()]
    assert cells[0] == ["strong", "95.0", "31.5 to 100.0"]
    assert cells[2:] == [[MARKUP, "4.5", "0.0 to 61.7"], ["with second below 50", "25.0", "0.0 to 100.0"]]
    assert "+90.5\t\N{MINUS SIGN}30.2 to +100.0" in tab.inner_text("#comparisons")
    assert "search failed on 2 of its 3 calls" in tab.inner_text(".callout")
    assert tab.locator("img, #injected").count() == 0

    runs = tab.locator(".listing").first
    scores = runs.locator("tbody tr:visible > :nth-child(5)")
    runs.get_by_role("button", name="Score").click()
    assert scores.all_inner_texts() == ["100.0", "90.0", "50.0", "9.0", "\N{EN DASH}"]
    runs.get_by_role("searchbox").fill("Strong")
    assert scores.all_inner_texts() == ["100.0", "90.0"]
    runs.get_by_role("link").first.click()
    tab.wait_for_selector("body[data-ready]")
    assert press(tab, "End") == "Step 9"
    tab.click("h1 a")
    tab.wait_for_url(page.as_uri())
