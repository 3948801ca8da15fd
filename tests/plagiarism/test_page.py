"""The report, in a real browser."""

import shutil

import pytest

from textemd.plagiarism import check

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
HOSTILE = "<b>bold</b></script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def page(texts, tmp_path_factory):
    essays = {
        "reworded": f"😀😀 {texts.counting} {texts.reworded}",
        HOSTILE: f"{texts.nurses[:100]} {HOSTILE} {texts.nurses[100:]}",
        "copy": texts.nurses,
        "own": texts.railways,
        "empty": "",
    }
    path = tmp_path_factory.mktemp("report") / "report.html"
    check(essays, {"reading": texts.source}).write_html(path)
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        problems, requests = [], set()
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda request: requests.add(request.url))
        page.goto(path.as_uri())
        yield page
        assert (problems, requests) == ([], {path.as_uri()})


def open_essay(page, name):
    page.evaluate("location.hash = ''")
    page.locator("#essays").get_by_role("link", name=name, exact=True).click()
    page.get_by_role("heading", name=name, exact=True, level=1).wait_for()


def test_the_overview_is_ranked_and_sorts(page):
    names = page.locator("#essays tbody th")
    assert names.all_inner_texts()[-1] == "own"
    assert page.inner_text("#unchecked") == "empty is empty"
    assert "plagiaris" not in page.inner_text("body").lower()
    page.get_by_role("button", name="Matched").click()
    assert names.all_inner_texts()[0] == "own"


def test_passages_are_linked_and_show_which_word_became_which(page, texts):
    open_essay(page, "reworded")
    for side, expected in (("#own", texts.reworded), ("#other", texts.original)):
        assert "".join(page.locator(f"{side} .reworded").all_text_contents()) == expected.rstrip(".")
    page.locator("#own .changed", has_text="households").hover()
    assert page.inner_text("#other .lit") == "families"
    assert "families → households" in page.inner_text("#passages")


def test_markup_stays_text(page):
    open_essay(page, HOSTILE)
    assert HOSTILE in page.inner_text("#own")
    assert page.locator("b, img").count() == 0


def test_print_shows_passages_without_scrolling_panes(page):
    open_essay(page, "copy")
    page.emulate_media(media="print")
    assert (page.is_visible(".passage"), page.is_visible("#own")) == (True, False)
    page.emulate_media(media="screen")
