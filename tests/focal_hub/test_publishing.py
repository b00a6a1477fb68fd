"""The real Hub client against a server on the loopback address."""

import ast
import shlex
import shutil

import pytest
from huggingface_hub import ModelCard
from transformers import pipeline

from modeling_focal import MultipleChoicePipeline
from tests.fake_hub import TOKEN
from tests.processes import WITHOUT_THE_PACKAGE, snippets


@pytest.fixture
def training(bert, bank):
    flags = "-m focal_reasoner train --use_cpu --max_steps 2 --output_dir run --push_to_hub".split()
    return [*flags, "--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank]


def answers_from_the_hub(hub, repo, folder):
    """What the published card's snippet prints without this package, and what the local model says."""
    (snippet,) = snippets(hub.repos[repo]["README.md"].decode())
    assert f'model="{repo}"' in snippet
    printed = ast.literal_eval(hub.python("-c", WITHOUT_THE_PACKAGE + snippet).stdout)
    question = ast.literal_eval(snippet[snippet.index("{") : snippet.index("}") + 1])
    local = pipeline("multiple-choice", model=folder, pipeline_class=MultipleChoicePipeline)(question)
    return printed, local | {"scores": pytest.approx(local["scores"], abs=1e-6)}


def test_a_lora_run_is_pushed_downloaded_and_predicts_the_same(hub, training, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "private_notes.py").write_text("pass")
    flags = "--use_lora --learning_rate 0.01 --save_steps 1 --hub_model_id model --hub_private_repo true --hub_token"
    done = hub.python(*training, *flags.split(), TOKEN)

    files = hub.repos["tester/model"]
    assert hub.private["tester/model"]
    assert hub.commits == ["Training in progress, step 1", "Training in progress, step 2", "End of training"]
    assert files["model.safetensors"] == (tmp_path / "run" / "model.safetensors").read_bytes()
    assert max(map(len, hub.parts.values())) > 1
    assert "adapter/adapter_model.safetensors" in files
    assert not [name for name in files if "predictions" in name or "notes" in name or name.startswith("checkpoint")]
    assert len(ModelCard(files["README.md"].decode()).data.eval_results) == 3
    assert TOKEN not in done.stdout + done.stderr
    printed, local = answers_from_the_hub(hub, "tester/model", tmp_path / "run")
    assert printed == local


def test_a_failed_push_loses_nothing_and_its_retry_command_works(hub, training, tmp_path):
    hub.refuses_commits = True
    done = hub.python(
        *training, "--hub_model_id", "org/model", "--hub_revision", "v2", "--hub_token", TOKEN, check=False
    )
    assert done.returncode == 1
    assert "Training goes on" in done.stderr
    assert "Traceback" not in done.stderr
    saved = [path for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert {"model.safetensors", "eval_results.json", "README.md"} <= {path.name for path in saved}
    assert not [path for path in saved if TOKEN.encode() in path.read_bytes()]

    hub.refuses_commits = False
    _, *retry = shlex.split(done.stderr.splitlines()[-1].partition("retry with: ")[2])
    hub.python("-m", "focal_reasoner", *retry)
    assert hub.repos["org/model"]["model.safetensors"] == (tmp_path / "run" / "model.safetensors").read_bytes()
    assert b'model="org/model", revision="v2", trust_remote_code=True' in hub.repos["org/model"]["README.md"]


REFUSED = """
import sys
from focal_reasoner.cli import main

for flags in (["--hub_model_id", "org/theirs"], ["--model_license", "MIT License"]):
    try:
        main([*sys.argv[1:], *flags])
    except SystemExit as stop:
        print(stop)
"""


def test_access_and_the_licence_are_checked_before_training(hub, training, tmp_path):
    hub.read_only.add("org/theirs")
    access, licence = hub.python("-c", REFUSED, *training[2:]).stdout.splitlines()
    assert "Cannot push to org/theirs" in access and "no licence 'MIT License'" in licence
    assert list((tmp_path / "run").iterdir()) == []


def test_the_model_and_the_processor_push_themselves(hub, trained):
    script = f"""
from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice
FocalProcessor.from_pretrained({str(trained)!r}).push_to_hub("org/direct")
FocalReasonerForMultipleChoice.from_pretrained({str(trained)!r}).push_to_hub("org/direct", tags=["mine"])
"""
    hub.python("-c", script)
    assert "mine" in ModelCard(hub.repos["org/direct"]["README.md"].decode()).data.tags
    printed, local = answers_from_the_hub(hub, "org/direct", trained)
    assert printed == local


def test_the_code_of_an_earlier_release_is_pushed_whole_and_no_other_python_file(hub, trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "old", ignore=shutil.ignore_patterns("checkpoint-*"))
    for name in ("layer_pooling", "processing_focal"):  # One that is imported, and one that a config names.
        (folder / f"{name}.py").rename(folder / f"former_{name}.py")
        for path in [*folder.glob("*.py"), *folder.glob("*config.json")]:
            path.write_text(path.read_text(encoding="utf-8").replace(name, f"former_{name}"), encoding="utf-8")
    code = {path.name for path in folder.glob("*.py")}
    (folder / "modeling_dagn.py").write_text("MY_OWN_NOTES = 1")
    hub.python("-m", "focal_reasoner", "push", folder, "org/old")
    assert {name for name in hub.repos["org/old"] if name.endswith(".py")} == code
