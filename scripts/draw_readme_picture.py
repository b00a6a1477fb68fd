"""Draw the README's picture: the page that explains a model's answer to the example question. It needs Chromium."""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from data_collators import load_questions
from focal_reasoner.explain import explain

ROOT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the model of `make demo`, which is outputs/demo")
    explained = explain(parser.parse_args().model, load_questions(ROOT / "examples/question.jsonl"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 480}, device_scale_factor=1.5)
        page.set_content(explained.to_html())
        page.screenshot(path=ROOT / "docs/images/explained.png")


if __name__ == "__main__":
    main()
