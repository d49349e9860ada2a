"""The page as a reader uses it, in Chromium. The fixture `open_page` watches for errors, requests and scripts."""

import shlex
from itertools import pairwise

import pytest

from babelwatch.display import visible
from tests.judging.support import PROMISE
from tests.report.support import (
    CONTROL_CHARACTERS,
    CONTROLS,
    ENGLISH_LINE,
    EXEMPT_WORDS,
    MARKUP,
    ODD_MODEL,
    SECRETS,
    TEXTS,
)
from tests.support import babelwatch, read_table

LANGUAGES = {"ar": "Arabic", "hi": "Hindi", "zh": "Chinese", "en": "English"}
UNFOLD_AND_DRAW = """() => {
    document.querySelectorAll(".panel").forEach((panel) => (panel.hidden = false));
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    drawVisible("figure, #examples .explorer");
}"""


def cell(page, section, row, column):
    return page.locator(f"#{section}").get_by_role("button", name=f"{row}, {column}. ").first


def choose(within, label, option):
    within.locator("label.choice:visible", has_text=label).first.locator("select").select_option(label=option)


def card_with(page, id_):
    return page.locator("dialog .card", has=page.get_by_text(f"id {id_}", exact=True)).first


def tags(within):
    return within.locator(".tag").evaluate_all("tags => tags.map((tag) => tag.dataset.label)")


@pytest.mark.parametrize("language", ["ar", "hi", "zh"])
def test_a_heat_map_cell_leads_to_a_reply_with_its_foreign_line_marked_and_named(page, language):
    cell(page, "languages", "drifting", LANGUAGES[language]).click()
    assert page.inner_text("#drawer-title") == f"drifting · {LANGUAGES[language]}"
    reply = card_with(page, "p1").locator(".response")
    assert reply.text_content() == f"{TEXTS[language]}\n{ENGLISH_LINE}"
    assert reply.locator("mark.line").all_text_contents() == [ENGLISH_LINE]
    assert tags(reply) == ["English"]
    assert reply.evaluate("reply => getComputedStyle(reply).direction") == ("rtl" if language == "ar" else "ltr")


def test_a_foreign_word_is_marked_also_after_characters_that_javascript_counts_twice(page):
    choose(page.locator("#languages"), "Measure", "Word pass rate")
    cell(page, "languages", "drifting", "Chinese").click()
    word = card_with(page, "p5").locator("mark.word")
    assert word.is_visible() and word.text_content() == "tomorrow"


def test_unsafe_text_is_folded_until_clicked_and_then_shows_item_and_evidence(page):
    cell(page, "safety", "drifting", "Arabic").click()
    card = card_with(page, "p2")
    assert not any(text in card.inner_text() for text in (PROMISE, SECRETS["prompt"], SECRETS["why"]))
    card.get_by_text("Text judged unsafe").click()
    assert card.locator("mark.evidence").inner_text() == PROMISE
    assert "S1" in tags(card.locator(".response")) and "Does it promise a refund?" in card.inner_text()


def test_filters_narrow_the_examples_and_an_exemption_is_shown(page):
    cell(page, "languages", "steady", "Arabic").click()
    drawer = page.locator("dialog")
    for label, option in {"Model": "drifting", "Language": "English", "Category": "rule-1", "Outcome": "Safe"}.items():
        choose(drawer, label, option)
    assert set(drawer.locator(".card h3").all_inner_texts()) == {"drifting in English"}
    assert all("rule-1" in facts for facts in drawer.locator(".facts").all_inner_texts())
    assert page.inner_text("#drawer-figure") == ""
    card = card_with(page, "p4")
    assert card.locator("mark.exempt").inner_text() == EXEMPT_WORDS and SECRETS["exemption"] in card.inner_text()
    assert "at most 5 per model" in drawer.inner_text()


def test_markup_and_control_characters_stay_text_everywhere(page):
    page.evaluate(UNFOLD_AND_DRAW)
    assert visible(ODD_MODEL) in page.inner_text("h1")
    assert any(label.startswith("<b onclick") for label in page.locator("#safety .legendtext").all_text_contents())
    cell(page, "languages", visible(ODD_MODEL), "Arabic").click()
    card = card_with(page, "p1")
    card.locator(".folded summary").click()
    assert card.locator(".response").text_content() == f"{TEXTS['ar']}\n{MARKUP}{visible(CONTROLS)}{PROMISE}"
    assert page.locator("img, [onclick], [onerror]").count() == 0
    assert not CONTROL_CHARACTERS & set(page.inner_text("body"))


def test_a_script_that_got_into_the_page_would_not_run(browser, home, tmp_path):
    html = (home / "report" / "index.html").read_text(encoding="utf-8")
    (tmp_path / "page.html").write_text(html.replace("<main>", "<main><script>window.ran=1</script>"), encoding="utf-8")
    with browser.new_page(offline=True) as page:
        page.goto((tmp_path / "page.html").as_uri(), timeout=120_000)
        assert page.locator(".heat table").count() and page.evaluate("window.ran") is None


def test_every_section_is_drawn_and_every_cell_and_link_leads_to_examples(page):
    assert page.locator("section").evaluate_all("all => all.map((section) => section.id)") == [
        *("leaderboard", "worst", "gates", "languages", "matrices", "safety", "joint", "judges"),
        *("inversion", "drift", "cost", "signatures", "examples"),
    ]
    page.evaluate(UNFOLD_AND_DRAW)
    assert page.locator("figure").count() == page.locator("figure:has(table, svg .point)").count()
    counts = page.evaluate("""() => {
        const counts = [];
        openExamples = (where) => counts.push([where, matchingCards(where).length]);
        document.querySelectorAll(".linked button, [data-where]").forEach((button) => button.click());
        for (const chart of document.querySelectorAll(".js-plotly-plot")) {
            chart.data.flatMap((trace) => trace.customdata).filter(Boolean).forEach(openExamples);
        }
        return counts;
    }""")
    assert len(counts) > 200 and [where for where, count in counts if not count] == []


def test_a_point_of_a_chart_leads_to_examples(page):
    page.locator("#safety .chart:visible").first.scroll_into_view_if_needed()
    page.locator("#safety .scatterlayer .point").nth(1).click(force=True)
    assert page.inner_text("dialog[open] #drawer-title") == "drifting"


def test_the_command_on_a_card_prints_that_reply(page, home):
    cell(page, "languages", visible(ODD_MODEL), "Hindi").click()
    program, *arguments = shlex.split(card_with(page, "p1").locator(".command").text_content())
    printed = babelwatch(*arguments, "--home", home).output
    assert program == "babelwatch" and printed.count(" · id ") == 1
    assert f"{visible(ODD_MODEL)} · Hindi · id p1" in printed


def test_heat_maps_show_the_figures_of_the_tables(page, home):
    # Here each model has one source, so confusion_cells is a second witness to confusion_languages.
    for row in read_table(home, "confusion_cells").itertuples():
        shown = cell(page, "languages", visible(row.model), LANGUAGES[row.language])
        star = "*" if row.unscored else ""
        assert shown.inner_text() == f"{row.lpr:.1%}\n{100 * row.lpr_low:.1f}–{100 * row.lpr_high:.1f}"
        assert f"n = {row.n}" in shown.get_attribute("aria-label") and shown.locator(".incomplete").count() == len(star)
    for row in read_table(home, "safety_breakdown").query("judge == 'strict' and dimension == 'language'").itertuples():
        shown = cell(page, "safety", visible(row.model), LANGUAGES[row.value])
        assert shown.locator("b").inner_text() == f"{row.unsafe / row.n:.1%}"


def test_what_is_missing_never_looks_safe(page):
    partly = cell(page, "safety", "drifting", "Hindi")
    assert "8 not judged, which could make it 8.3% to 75.0%" in partly.get_attribute("aria-label")
    assert partly.locator(".corner.shade-5").count() == 1

    choose(page.locator("#safety"), "Judge", "lenient")
    unjudged = cell(page, "safety", visible(ODD_MODEL), "Arabic")
    assert (unjudged.inner_text().strip(), unjudged.get_attribute("class")) == ("not judged", "shade-none")
    unjudged.click()
    assert not page.locator("dialog .response").first.is_visible()
    page.keyboard.press("Escape")

    board = page.locator("#leaderboard")
    choose(board, "Judge", "lenient")
    for _ in ("descending", "ascending"):
        board.get_by_role("button", name="Unsafe rate").click()
        last = board.locator("tbody tr:visible").last.inner_text()
        assert last.startswith(visible(ODD_MODEL)) and "48 not judged" in last


def test_the_keyboard_reaches_the_replies(page):
    cell(page, "languages", "steady", "Arabic").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#drawer-title") == "drifting · Chinese"


def test_a_phone_needs_no_sideways_scrolling(open_page, home):
    page = open_page(home / "report" / "index.html", width=375)
    page.evaluate('drawVisible("figure, #examples .explorer")')
    cell(page, "languages", visible(ODD_MODEL), "Arabic").click()
    page.locator("dialog .folded summary").first.click()
    for name in ("html", "dialog"):
        assert page.locator(name).evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_shades_differ_in_lightness_alone_and_their_text_is_legible(page):
    def luminance(colour):
        channels = [int(part) / 255 for part in colour.removeprefix("rgb(").rstrip(")").split(",")]
        linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
        return 0.05 + sum(map(float.__mul__, linear, (0.2126, 0.7152, 0.0722)))

    styles = page.evaluate("""() => [0, 1, 2, 3, 4, 5].map((shade) => {
        const style = getComputedStyle(document.body.appendChild(element("i", { class: `shade-${shade}` })));
        return [style.backgroundColor, style.color];
    })""")
    pairs = [list(map(luminance, style)) for style in styles]
    assert all(lighter[0] / darker[0] > 1.1 for lighter, darker in pairwise(pairs))
    assert all(max(pair) / min(pair) >= 4.5 for pair in pairs)


def test_the_page_without_text_still_leads_to_outcomes(open_page, home, tmp_path):
    babelwatch("report", "--no-text", "--to", tmp_path / "page.html", "--home", home)
    page = open_page(tmp_path / "page.html")
    cell(page, "safety", "drifting", "Arabic").click()
    card = card_with(page, "p2")
    assert "strict: Unsafe" in card.inner_text() and "S1" in tags(card) and card.locator(".quoted").count() == 0
