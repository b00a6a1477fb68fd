"""Checkpoints in a fresh, offline process that does not have this package."""

import json

import pytest
from transformers import AutoModel, AutoProcessor

from tests.processes import WITHOUT_THE_PACKAGE, python, snippets
from tests.samples import HEIGHTS, as_row, batch_of

SCRIPT = """
import json, os
from transformers import AutoConfig, AutoModel, AutoModelForMultipleChoice, AutoProcessor, pipeline

question, found = json.loads(sys.argv[1]), {}
for number, folder in enumerate(sys.argv[2:]):
    inputs = AutoProcessor.from_pretrained(folder, trust_remote_code=True)(**question, return_tensors="pt")
    models = [auto.from_pretrained(folder, trust_remote_code=True) for auto in (AutoModel, AutoModelForMultipleChoice)]
    scores = [model(**inputs).logits[0].softmax(0).tolist() for model in models]
    pipe = pipeline("multiple-choice", model=folder, trust_remote_code=True)
    pipe.save_pretrained(f"copy{number}")
    scores += [pipe(question)["scores"], pipeline(model=f"copy{number}", trust_remote_code=True)(question)["scores"]]
    found[folder] = {"type": AutoConfig.from_pretrained(folder, trust_remote_code=True).model_type, "scores": scores}
print(json.dumps(found))
os.chdir(sys.argv[2])
"""


def test_final_intermediate_and_lora_checkpoints_score_the_same_and_the_card_runs(train, trained, bank, tmp_path):
    train("--train_file", bank, "--architecture", "plain", "--use_lora", "--save_steps", 1, "--learning_rate", 0.01)
    folders = [trained, trained / "checkpoint-20", tmp_path / "run", tmp_path / "run" / "checkpoint-1"]
    for name in ("dagn", "dependency"):
        train("--train_file", bank, "--architecture", name, "--use_lora", "--output_dir", tmp_path / name)
        folders.append(tmp_path / name)
    question = {name: as_row(HEIGHTS)[name] for name in ("context", "question", "options")}
    (snippet,) = snippets((trained / "README.md").read_text())
    done = python("-c", WITHOUT_THE_PACKAGE + SCRIPT + snippet, json.dumps(question), *folders, cwd=tmp_path)

    report, printed = done.stdout.splitlines()
    assert "'answer': " in printed
    for folder in folders:
        model = AutoModel.from_pretrained(folder)
        scores = model(**batch_of(AutoProcessor.from_pretrained(folder), HEIGHTS)).logits[0].softmax(0).tolist()
        expected = {"type": model.config.model_type, "scores": [pytest.approx(scores, abs=1e-6)] * 4}
        assert json.loads(report)[str(folder)] == expected
        assert (folder / "README.md").exists()
