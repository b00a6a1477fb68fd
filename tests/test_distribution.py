"""The wheel and the docs' Python snippets, as users meet them."""

import json
import shutil

from tests.processes import ROOT, python, snippets
from tests.samples import QUESTIONS, as_row, write_jsonl


def test_the_wheel_trains_a_recipe_by_name_outside_the_checkout(bert, tmp_path):
    # From a copy, because building leaves files beside the source.
    leave_out = shutil.ignore_patterns(".*", "outputs", "tests", "build", "*.egg-info")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=leave_out)
    pip = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    python(*pip, "--target", tmp_path / "site", source, cwd=tmp_path)
    shutil.rmtree(source)

    script = """
import runpy, sys
try:
    runpy.run_path("site/bin/focal-reasoner", run_name="__main__")
finally:
    for name in ("modeling_focal", "data_collators.puzzles", "focal_reasoner", "focal_hub", "focal_recipes"):
        assert "/site/" in sys.modules[name].__file__, name
"""
    flags = "train demo --puzzle_train_size 8 --puzzle_eval_size 9 --max_steps 1 --use_cpu --model_name_or_path".split()
    done = python("-c", script, *flags, bert, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")})
    assert json.loads(done.stdout)["eval_questions[family=syllogism,depth=3]"] == 1
    assert "100%" in done.stderr
    assert (tmp_path / "outputs" / "demo" / "model.safetensors").exists()
    assert (tmp_path / "site" / "focal_recipes" / "accelerate" / "fsdp.yaml").exists()
    assert (tmp_path / "site" / "focal_reasoner" / "explain" / "static" / "page.js").exists()


def test_the_readmes_python_snippets_run(bert, trained, tmp_path):
    (tmp_path / "outputs").mkdir()
    (tmp_path / "outputs" / "demo").symlink_to(trained)
    write_jsonl(tmp_path / "train.jsonl", map(as_row, QUESTIONS))
    found = snippets((ROOT / "README.md").read_text(encoding="utf-8"))
    assert found
    code = "\n".join(found).replace("sentence-transformers/all-MiniLM-L6-v2", bert)
    assert python("-c", code, cwd=tmp_path).stdout
