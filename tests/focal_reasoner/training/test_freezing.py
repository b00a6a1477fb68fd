import re

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from focal_reasoner.training.freezing import lower_weights
from tests.samples import ENCODERS, LANGUAGE_MODELS, read_jsonl


@pytest.mark.parametrize("model_type", [name for name in ENCODERS | LANGUAGE_MODELS if name != "albert"])
def test_the_lower_part_is_the_embeddings_and_the_first_layers(encoders, model_type):
    backbone = AutoModel.from_pretrained(encoders(model_type))
    lower = lower_weights(backbone, 1)
    assert any(weight is backbone.get_input_embeddings().weight for weight in lower.values())
    numbered = {name: found[1] for name, _ in backbone.named_parameters() if (found := re.search(r"\.(\d)\.", name))}
    first = {name for name, number in numbered.items() if number == "0" and not name.startswith("decoder.")}
    assert lower.keys() & numbered.keys() == first != set()
    assert all(name in lower for name, _ in backbone.named_parameters() if re.match(r"encoder\.rel", name))
    assert lower_weights(backbone, 0).keys() == lower.keys() - first


@pytest.mark.parametrize("flags", ["", "--activation_checkpointing", "--use_lora"])
def test_training_changes_only_what_is_above_them(train, command, trained, bank, tmp_path, flags):
    paths = ["--model_name_or_path", trained, "--train_file", bank, "--validation_file", bank]
    train(*paths, "--frozen_layers", 1, "--learning_rate", 0.01, "--weight_decay", 0.1, *flags.split())
    new, old = (load_file(folder / "model.safetensors") for folder in (tmp_path / "run", trained))
    changed = {name for name in old if name.startswith("encoder.") and not torch.equal(new[name], old[name])}
    assert changed and all(name.startswith("encoder.encoder.layer.1.") for name in changed)
    assert "frozen_layers" in (tmp_path / "run" / "README.md").read_text()
    evaluated = read_jsonl((tmp_path / "run" / "eval_predictions.jsonl").read_text())
    loaded = read_jsonl(command("predict", tmp_path / "run" / ("adapter" if "lora" in flags else ""), bank))
    assert [row["scores"] for row in loaded] == [pytest.approx(row["scores"], abs=1e-5) for row in evaluated]


@pytest.mark.parametrize(
    ("flags", "message"),
    [("2", "fewer than the backbone's 2"), ("-1", "Use 0 or more"), ("0 --prompt_tokens 2", "leave untrained")],
)
def test_a_count_that_cannot_serve_is_refused(train, bank, flags, message):
    with pytest.raises(SystemExit, match=message):
        train("--train_file", bank, "--frozen_layers", *flags.split())
