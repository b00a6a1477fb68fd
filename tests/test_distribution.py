"""The wheel, the tutorial and the docs' snippets and links, as users meet them."""

import json
import re
import runpy
import shlex
import shutil
from itertools import chain

from tests.processes import ROOT, WITHOUT_THE_PACKAGE, python, snippets
from tests.samples import QUESTIONS, as_row, write_jsonl


def test_the_wheel_trains_a_recipe_by_name_outside_the_checkout(bert, tmp_path):
    # From a copy, because building leaves files beside the source.
    leave_out = shutil.ignore_patterns(".*", "outputs", "tests", "build", "*.egg-info")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=leave_out)
    pip = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    python(*pip, "--target", tmp_path / "site", source, cwd=tmp_path, forked=False)
    shutil.rmtree(source)

    script = """
import runpy, sys
try:
    runpy.run_path("site/bin/focal-reasoner", run_name="__main__")
finally:
    for name in ("modeling_focal", "focal_questions.puzzles", "focal_reasoner", "focal_hub", "focal_recipes"):
        assert "/site/" in sys.modules[name].__file__, name
"""
    flags = "train demo --puzzle_train_size 8 --puzzle_eval_size 9 --max_steps 1 --use_cpu --model_name_or_path".split()
    done = python("-c", script, *flags, bert, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}, forked=False)
    assert json.loads(done.stdout)["eval_questions[family=syllogism]"] == 1
    assert "100%" in done.stderr
    assert (tmp_path / "outputs" / "demo" / "model.safetensors").exists()
    assert (tmp_path / "site" / "focal_recipes" / "accelerate" / "fsdp.yaml").exists()
    assert (tmp_path / "site" / "focal_reasoner" / "explain" / "static" / "page.js").exists()
    assert (tmp_path / "site" / "focal_hub" / "frame.js").exists()


def test_each_lower_bound_is_the_version_that_the_oldest_environment_pins(monkeypatch):
    declared = {}
    monkeypatch.setattr("setuptools.setup", declared.update)
    runpy.run_path(str(ROOT / "setup.py"))
    pins = dict(re.findall(r"(?m)^([\w-]+)==(.+)", (ROOT / "constraints-oldest.txt").read_text()))
    for requirement in chain(declared["install_requires"], *map(declared["extras_require"].get, ("onnx", "demo"))):
        name, bound = re.match(r"([\w-]+)>=([\d.]+)", requirement).groups()
        assert f"{pins[name]}.".startswith(f"{bound}."), requirement


def test_the_readmes_python_snippets_run(bert, trained, tmp_path):
    (tmp_path / "outputs").mkdir()
    (tmp_path / "outputs" / "demo").symlink_to(trained)
    write_jsonl(tmp_path / "train.jsonl", map(as_row, QUESTIONS))
    found = snippets((ROOT / "README.md").read_text(encoding="utf-8"))
    assert found
    code = "\n".join(found).replace("sentence-transformers/all-MiniLM-L6-v2", bert)
    assert python("-c", code, cwd=tmp_path).stdout


def test_the_tutorials_commands_lead_from_its_spreadsheet_to_a_model_on_the_hub(bert, encoders, hub, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    text = text.replace("sentence-transformers/all-MiniLM-L6-v2", bert).replace("google/flan-t5-base", encoders("t5"))
    text = text.replace("focal-reasoner prove", "focal-reasoner prove --matcher none")  # The stand-in Hub has none.
    blocks = re.findall(r"^```bash\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)
    lines = [shlex.split(line.partition(" > ")[0]) for line in "".join(blocks).replace("\\\n", " ").splitlines()]
    assert [line[:2] for line in lines] == [
        ["focal-reasoner", n] for n in ("data", "prove", "evaluate", "predict", "train", "predict", "explain", "push")
    ]
    done = hub.python("-c", f"from focal_reasoner.cli import main\nfor line in {lines}:\n    main(line[1:])")
    summary, _ = json.JSONDecoder().raw_decode(done.stdout)
    assert json.dumps(summary["baselines"]) in text
    assert (tmp_path / "outputs" / "page.html").exists() and hub.private["my-name/bank-reasoner"]
    assert "'answer': " in hub.python("-c", WITHOUT_THE_PACKAGE + "".join(snippets(text))).stdout


def test_every_link_in_the_docs_leads_to_a_file_and_a_heading():
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {file}#{anchor}"
