"""The real Hub client against a server on the loopback address."""

import ast
import inspect
import json
import shlex
import shutil
import threading

import pytest
from focal_hub.background_pushes import BackgroundPushes
from focal_hub.publishing import Destination
from focal_hub.uploads import model_uploads
from huggingface_hub import ModelCard
from transformers import pipeline

from focal_reasoner.runs.checkpoints import find_fault
from modeling_focal import MultipleChoicePipeline
from modeling_focal.remote_code.local_paths import CONFIG_FILES, hiding_local_paths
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
    assert not [name for name in files if "predictions" in name or "notes" in name or name.startswith("checkpoint-")]
    assert len(ModelCard(files["README.md"].decode()).data.eval_results) == 3
    assert not [name for name, content in files.items() if str(tmp_path.parent).encode() in content]
    assert json.loads(files["adapter/adapter_config.json"])["base_model_name_or_path"].startswith("./bert")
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

PRIVATE = ["--hub_model_id", "org/open", "--hub_private_repo", "true"]
for flags in (["--hub_model_id", "org/theirs"], ["--model_license", "MIT License"], PRIVATE):
    try:
        main([*sys.argv[1:], *flags])
    except SystemExit as stop:
        print(stop)
"""


@pytest.mark.skipif(
    "huggingface.co/api" in inspect.getsource(ModelCard.validate),
    reason="this huggingface_hub would ask the real Hub about the licence, and not the stand-in",
)
def test_access_privacy_and_the_licence_are_checked_before_training(hub, training, tmp_path):
    hub.read_only.add("org/theirs")
    hub.repos["org/open"], hub.private["org/open"] = {}, False
    access, licence, privacy = hub.python("-c", REFUSED, *training[2:]).stdout.splitlines()
    assert "Cannot push to org/theirs" in access and "no licence 'MIT License'" in licence
    assert "org/open already exists and is public" in privacy and not hub.commits
    assert list((tmp_path / "run").iterdir()) == []


def test_the_model_and_the_processor_push_themselves(hub, trained):
    script = f"""
from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice
FocalProcessor.from_pretrained({str(trained)!r}).push_to_hub("org/direct")
FocalReasonerForMultipleChoice.from_pretrained({str(trained)!r}).push_to_hub("org/direct", tags=["mine"])
"""
    hub.python("-c", script)
    assert "mine" in ModelCard(hub.repos["org/direct"]["README.md"].decode()).data.tags
    assert not [name for name, content in hub.repos["org/direct"].items() if str(trained.parent).encode() in content]
    printed, local = answers_from_the_hub(hub, "org/direct", trained)
    assert printed == local


PUSHES = """
import json, sys
from focal_reasoner.cli import main
from huggingface_hub import list_repo_files, upload_file

old, new = sys.argv[1:]
main(["push", old, "org/model"])
print(json.dumps(list_repo_files("org/model")))
for name in ("evaluate.py", "adapter/LICENSE"):
    upload_file(path_or_fileobj=b"# Mine", path_in_repo=name, repo_id="org/model")
main(["push", new, "org/model"])
main(["push", old, "org/model", "--private"])
"""


def test_a_push_takes_the_models_own_files_and_removes_those_of_the_one_before(hub, trained, tmp_path):
    old = shutil.copytree(trained, tmp_path / "old", ignore=shutil.ignore_patterns("checkpoint-*"))
    for name in ("layers__pooling", "auto_processor"):  # As an earlier release's: one is imported, and one is named.
        (old / f"{name}.py").rename(old / f"former_{name}.py")
        for path in [*old.glob("*.py"), *old.glob("*config.json")]:
            path.write_text(path.read_text(encoding="utf-8").replace(name, f"former_{name}"), encoding="utf-8")
    expected = {path.name for path in old.glob("*.py")} | {f"{name}_results.json" for name in ("train", "eval", "all")}
    expected |= {"README.md", "model.safetensors", "tokenizer.json", *CONFIG_FILES, "adapter/adapter_config.json"}
    own = [
        "architectures__dagn__model.py",
        "models/secret/model.safetensors",
        "model-backup.safetensors",
        "adapter/notes.txt",
    ]
    for name in [*own, "adapter/adapter_config.json"]:
        (old / name).parent.mkdir(parents=True, exist_ok=True)
        (old / name).write_text("{}")
    new = shutil.copytree(trained / "checkpoint-20", tmp_path / "new", ignore=shutil.ignore_patterns("README.md"))

    done = hub.python("-c", PUSHES, old, new, check=False)
    assert set(json.loads(done.stdout.splitlines()[1])) == expected, done.stderr
    expected = {path.name for path in new.glob("*.py")} | {"model.safetensors", "tokenizer.json", *CONFIG_FILES}
    assert set(hub.repos["org/model"]) == expected | {"evaluate.py", "adapter/LICENSE"}
    assert hub.repos["org/model"]["model.safetensors"] == (new / "model.safetensors").read_bytes()
    assert "org/model already exists and is public" in done.stderr


def test_uploaded_results_lack_the_breakdown_and_a_checkpoints_state_is_enough_to_resume(trained, tmp_path):
    stored, uploads = json.loads((trained / "all_results.json").read_text()), model_uploads(trained)
    assert "eval_accuracy[topic=topic 0]" in stored
    assert json.loads(uploads["all_results.json"])["eval_accuracy"] == stored["eval_accuracy"]
    uploads |= (state := model_uploads(trained / "checkpoint-20", with_state=True))
    for name, content in uploads.items():
        content = content if isinstance(content, bytes) else content.read_bytes()
        assert b"topic 0" not in content and str(trained.parent).encode() not in content, name
        (tmp_path / name).write_bytes(content)
    assert find_fault(tmp_path) is None and "optimizer.pt" in state
    (tmp_path / "processor_config.json").unlink()  # Pushing the rest would remove the repository's.
    with pytest.raises(FileNotFoundError, match="it lacks processor_config.json"):
        model_uploads(tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "uploaded"),
    [
        ("spacy_model", "/home/kim/pipelines/legal/", "legal"),
        ("spacy_model", "../acme/legal", "legal"),
        ("vocab_file", "C:\\Users\\kim\\vocab.txt", "vocab.txt"),
        ("word_lists", ["~/acme/words.txt"], ["words.txt"]),
        ("_name_or_path", "acme/encoder", ""),
        ("base_model_name_or_path", "/srv/acme/roberta-base", "./roberta-base"),
        ("base_model_name_or_path", "FacebookAI/roberta-base", "FacebookAI/roberta-base"),
        ("spacy_model", "en_core_web_sm", "en_core_web_sm"),
        ("sep_token", "/a/b", "/a/b"),
    ],
)
def test_a_local_path_is_cut_to_its_last_name_for_the_upload_alone(tmp_path, name, value, uploaded):
    (path := tmp_path / "config.json").write_text(stored := json.dumps({"inner": {name: value}}))
    with hiding_local_paths(tmp_path):
        assert json.loads(path.read_text()) == {"inner": {name: uploaded}}
    assert path.read_text() == stored


PRIVATE_PUSHES = """
from transformers import AutoModel, AutoProcessor, Trainer, TrainingArguments, pipeline

folder, repo = sys.argv[1:3]
model, processor = (auto.from_pretrained(folder, trust_remote_code=True) for auto in (AutoModel, AutoProcessor))
pipe = pipeline("multiple-choice", model=folder, trust_remote_code=True)
pushes = []
for part in (model.config, processor, pipe, model):
    pushes.append(lambda part=part: part.push_to_hub(repo, private=True))
    pushes.append(lambda part=part: part.save_pretrained("saved", push_to_hub=True, repo_id=repo, private=True))

def trainer(**flags):
    return Trainer(model, TrainingArguments("run", use_cpu=True, hub_model_id=repo, **flags))

if sys.modules.get("modeling_focal"):
    pushes.append(lambda: trainer().push_to_hub(private=True))
    pushes.append(lambda: trainer(push_to_hub=True).push_to_hub(private=True))
    pushes.append(lambda: trainer(push_to_hub=True, hub_private_repo=True))
for push in pushes:
    try:
        push()
        print("pushed")
    except OSError as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("start", "ways"), [("import sys, modeling_focal", 11), (WITHOUT_THE_PACKAGE, 8)], ids=["with", "without"]
)
def test_no_private_push_from_python_reaches_a_public_repository(hub, trained, start, ways):
    hub.repos["tester/open"], hub.private["tester/open"] = {}, False
    refusals = hub.python("-c", start + PRIVATE_PUSHES, trained, "open").stdout.splitlines()
    assert [line.partition(",")[0] for line in refusals] == ["tester/open already exists and is public"] * ways
    assert not hub.commits

    assert hub.python("-c", start + PRIVATE_PUSHES, trained, "closed").stdout.split() == ["pushed"] * ways
    assert hub.private["tester/closed"] and "model.safetensors" in hub.repos["tester/closed"]


@pytest.mark.parametrize(
    "push", ["push_to_hub('org/pipe')", "save_pretrained('x', push_to_hub=True, repo_id='org/pipe')"]
)
def test_a_pipeline_pushes_a_whole_model_with_its_card_and_no_path(hub, trained, push):
    hub.python(
        "-c", f"from transformers import pipeline\npipeline(model={str(trained)!r}, trust_remote_code=True).{push}"
    )
    assert not [name for name, content in hub.repos["org/pipe"].items() if str(trained.parent).encode() in content]
    printed, local = answers_from_the_hub(hub, "org/pipe", trained)
    assert printed == local


def test_a_push_to_a_pull_request_makes_no_branch_and_needs_no_right_to_write(hub, training, trained):
    hub.repos["org/theirs"], hub.private["org/theirs"] = {}, False
    hub.read_only.add("org/theirs")
    hub.pull_requests.add(("org/theirs", "refs/pr/3"))
    flags = [*training, "--hub_strategy", "end", "--hub_model_id", "org/theirs", "--hub_revision"]
    assert "no pull request refs/pr/4" in hub.python(*flags, "refs/pr/4", check=False).stderr
    hub.python(*flags, "refs/pr/3")
    hub.python("-m", "focal_reasoner", "push", trained, "org/theirs", "--revision", "refs/pr/3")
    hub.python("-m", "focal_reasoner", "push", trained, "org/mine", "--revision", "v2")
    assert (hub.revisions, hub.branches) == (["refs/pr/3", "refs/pr/3", "v2"], ["v2"])


@pytest.mark.parametrize(("strategy", "steps"), [("every_save", [1, 4]), ("all_checkpoints", [1, 1, 2, 2, 3, 3, 4, 4])])
def test_training_goes_on_during_an_upload_whose_checkpoint_is_then_deleted(
    train, bank, tmp_path, monkeypatch, strategy, steps
):
    has_ended, pushed, weights = threading.Event(), [], {}
    wait, add = BackgroundPushes.wait, BackgroundPushes.add

    def push(self, folder, *, message, whole_into=None, copy=None):
        assert has_ended.wait(60), "Training waited for an upload."
        pushed.append((folder.name, model_uploads(copy or folder)["model.safetensors"].read_bytes()))

    def noting_the_weights(self, folder, **kwargs):
        weights[folder.name] = (folder / "model.safetensors").read_bytes()
        add(self, folder, **kwargs)

    monkeypatch.setattr(Destination, "check", lambda *_: None)
    monkeypatch.setattr(Destination, "push", push)
    monkeypatch.setattr(BackgroundPushes, "add", noting_the_weights)
    monkeypatch.setattr(BackgroundPushes, "wait", lambda self: (has_ended.set(), wait(self)))
    (tmp_path / "run" / ".uploading-killed").mkdir(parents=True)
    flags = "--architecture plain --max_steps 4 --save_steps 1 --save_total_limit 1 --push_to_hub --hub_strategy"
    train("--train_file", bank, *flags.split(), strategy)

    assert pushed[:-1] == [(f"checkpoint-{step}", weights[f"checkpoint-{step}"]) for step in steps]
    assert pushed[-1][0] == "run" and weights["checkpoint-1"] != weights["checkpoint-4"]
    assert [path.name for path in (tmp_path / "run").iterdir() if path.is_dir()] == ["checkpoint-4"]


def test_a_checkpoint_that_is_pushed_whole_can_be_resumed(hub, training, tmp_path):
    hub.python(*training, "--architecture", "plain", "--hub_model_id", "org/model", "--hub_strategy", "checkpoint")
    for name, content in hub.repos["org/model"].items():
        (tmp_path / "download" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "download" / name).write_bytes(content)
    assert find_fault(tmp_path / "download" / "last-checkpoint") is None
