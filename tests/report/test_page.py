"""The HTML file, in a real browser."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from unwarp.report.formats.page import as_html

# So that the browser itself stays off the network.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything else, or has an error."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    path = tmp_path / "report.html"

    def open_report(report):
        path.write_text(as_html(report), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert (requests, errors) == ([path.as_uri()], [])


def names(page):
    script = "rows => rows.filter(row => !row.hidden).map(row => row.cells[0].textContent)"
    return page.locator("#kernels tbody tr").evaluate_all(script)


def test_a_kernel_shows_its_memory_and_linked_code(show, project):
    page = show(project)
    page.locator("#kernels tr", has_text="look_up").locator("[data-target=xpu2]").click()
    assert page.inner_text("#detail .memory >> nth=0").startswith("LM ")
    bar, part = (page.locator(f"#detail .split{s}").first.bounding_box() for s in ("", " i"))
    assert part["width"] / bar["width"] == pytest.approx(1536 / 8192, abs=0.01)  # The stack's.
    assert "hazard-precision" in page.inner_text(".source .line:has-text('__expf') + .said")
    page.click(".source .line:has-text('atomicAdd')")
    assert "partial(" in " ".join(page.locator(".ported .linked").all_inner_texts())
    page.click("#detail .tabs :text('cpu')")
    page.locator(".ported .line", has_text="keys").last.hover()
    assert "atomicAdd" in page.inner_text(".source .linked")
    page.locator("#roofline circle", has_text="scale").first.dispatch_event("click")
    assert page.inner_text("#detail h2 b") == "scale"


def test_a_thousand_kernels_sort_and_filter(show, project):
    page = show(replace(project, programs=project.programs * 100))
    page.click("#kernels th:has-text('Kernel')")
    assert len(ordered := names(page)) == 1000
    assert ordered == sorted(ordered)
    for _ in range(2):
        page.click("#kernels th:has-text('cpu')")
    assert set(names(page)[:200]) == {"blur", "sharpen"}
    page.fill("#filter", "LIMITS blocked")
    assert set(names(page)) == {"large", "indirect"}


def test_names_and_source_stay_text(show, odd):
    report, name, text = odd
    page = show(report)
    assert page.text_content("#kernels tbody .path >> nth=0").endswith(f"{name}:1")
    assert text in page.inner_text(".source")
    assert name in page.inner_text(".source")
    page.click("#kernels a:text-is('r')")
    assert text in page.inner_text(".said")
    assert page.locator("img, #planted").count() == 0
