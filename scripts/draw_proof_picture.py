"""Draw the picture in docs/explain.md: the page with the example question's proof. It needs Chromium."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from focal_reasoner import cli

ROOT = Path(__file__).parents[1]


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        cli.main(["prove", str(ROOT / "examples/question.jsonl"), "--matcher", "none", "--output", str(report)])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 720}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.add_style_tag(content="header, #details > p { display: none }")
        page.locator("body").screenshot(path=ROOT / "docs/images/explained.png")


if __name__ == "__main__":
    main()
