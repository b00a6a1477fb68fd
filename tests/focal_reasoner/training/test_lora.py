import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel

from focal_reasoner.loading import load_model
from focal_reasoner.settings.arguments import ModelArguments
from focal_reasoner.training import lora
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.processes import python
from tests.samples import ENCODERS, HEIGHTS, batch_of, build, read_jsonl


@pytest.fixture
def lora_run(train, bank, tmp_path):
    def run(*flags, name="run"):
        usual = "--use_lora --lora_rank 2 --learning_rate 0.02 --max_steps 4 --per_device_train_batch_size 2".split()
        results = train(
            "--train_file", bank, "--validation_file", bank, *usual, "--output_dir", tmp_path / name, *flags
        )
        return tmp_path / name, results

    return run


def scores(text):
    return [pytest.approx(row["scores"], abs=1e-5) for row in read_jsonl(text)]


def test_only_the_targets_and_the_whole_head_are_trained(lora_run, trained):
    folder, _ = lora_run("--model_name_or_path", trained)
    new, old = (load_file(each / "model.safetensors") for each in (folder, trained))
    assert new.keys() == old.keys()
    targets = {f"encoder.encoder.layer.{n}.attention.self.{part}.weight" for n in (0, 1) for part in ("query", "value")}
    assert {name for name in old if not torch.equal(new[name], old[name])} == targets | {n for n in old if "head." in n}
    stored = load_file(folder / "adapter" / "adapter_model.safetensors")
    assert [name for name in stored if "lora_" not in name and ".head." not in name] == []


@pytest.mark.parametrize("architecture", ["dagn", "dependency"])
@pytest.mark.parametrize("encoding", ["separate", "shared"])
def test_a_rivals_head_trains_in_full_and_its_adapter_reloads(lora_run, command, bank, architecture, encoding):
    flags = ["--architecture", architecture, "--option_encoding", encoding]
    folder, _ = lora_run(*flags)
    start, _ = lora_run(*flags, "--learning_rate", 0, name="start")
    new, old = (load_file(each / "model.safetensors") for each in (folder, start))
    assert [name for name in new if name.startswith("head.") and torch.equal(new[name], old[name])] == []
    evaluated = [row["scores"] for row in read_jsonl((folder / "eval_predictions.jsonl").read_text())]
    assert scores(command("predict", folder / "adapter", bank)) == evaluated


def test_the_merged_model_and_the_moved_adapter_score_as_the_trained_one_did(lora_run, command, bank, tmp_path):
    folder, _ = lora_run("--option_encoding", "shared", "--max_seq_length", 30)
    evaluated = [row["scores"] for row in read_jsonl((folder / "eval_predictions.jsonl").read_text())]
    assert scores(command("predict", folder, bank, "--max_seq_length", 30)) == evaluated
    shutil.move(folder / "adapter", tmp_path / "moved")
    shutil.rmtree(folder)
    assert (
        scores(python("-m", "focal_reasoner", "predict", "moved", bank, "--max_seq_length", 30, cwd=tmp_path).stdout)
        == evaluated
    )


@pytest.mark.parametrize("model_type", ENCODERS)
def test_the_default_targets_train_on_every_encoder_family(encoders, model_type):
    model, processor = build(encoders(model_type))
    wrapped = lora.with_lora(model, ModelArguments(model_name_or_path=encoders(model_type)))
    wrapped(**batch_of(processor, HEIGHTS)).loss.backward()
    adapted = {name: p.grad for name, p in wrapped.named_parameters() if "lora_B" in name}
    assert 1 <= len(adapted) <= 4
    assert all(gradient.abs().max() > 0 and ".head." not in name for name, gradient in adapted.items())


def test_an_adapter_on_a_hub_encoder_pins_its_commit(bert, tmp_path):
    cached, commit = tmp_path / "models--org--encoder", "c0ffee12" * 5
    shutil.copytree(bert, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit)
    flags = ModelArguments(model_name_or_path="org/encoder", cache_dir=str(tmp_path))
    stored = lora.with_lora(load_model(flags)[0], flags).peft_config["default"]
    assert (stored.base_model_name_or_path, stored.revision) == ("org/encoder", commit)


def test_a_lora_run_resumes_to_the_same_weights(lora_run):
    whole, _ = lora_run("--save_steps", 2)
    resumed, _ = lora_run("--resume_from_checkpoint", whole / "checkpoint-2", name="resumed")
    assert_close(*(load_file(folder / "model.safetensors") for folder in (whole, resumed)), rtol=0, atol=0)


def test_the_best_lora_model_is_the_one_that_is_saved(lora_run):
    flags = "--eval_strategy steps --eval_steps 1 --save_steps 1 --load_best_model_at_end --metric_for_best_model loss"
    folder, results = lora_run(*flags.split(), "--greater_is_better", "true")
    state = json.loads((folder / "trainer_state.json").read_text())
    assert state["best_global_step"] < 4
    assert results["eval_loss"] == pytest.approx(state["best_metric"])
    best = folder / f"checkpoint-{state['best_global_step']}"
    assert_close(load_file(folder / "model.safetensors"), load_file(best / "model.safetensors"))


def test_an_adapter_without_its_head_or_its_encoder_is_refused(lora_run, bert, tmp_path):
    shutil.copytree(bert, tmp_path / "encoder")
    adapter = lora_run("--model_name_or_path", tmp_path / "encoder")[0] / "adapter"
    weights = adapter / "adapter_model.safetensors"
    save_file({name: weight for name, weight in load_file(weights).items() if "score" not in name}, weights)
    with pytest.raises(ValueError, match="lacks .*head.score"):
        AutoModel.from_pretrained(adapter)
    shutil.rmtree(tmp_path / "encoder")
    with pytest.raises(OSError, match="(?s)needs the encoder.*correct base_model_name_or_path"):
        AutoModel.from_pretrained(adapter)


def test_a_run_never_replaces_its_adapters_encoder_nor_leaves_an_old_adapter(lora_run, train, bank):
    folder, _ = lora_run()
    with pytest.raises(SystemExit, match="adapter would need the model"):
        lora_run("--model_name_or_path", folder, "--overwrite_output_dir")
    train("--train_file", bank, "--overwrite_output_dir")
    assert not (folder / "adapter").exists()


@pytest.mark.parametrize("model_type", ["bert", "gpt2", "t5"])
def test_merging_into_half_precision_loses_nothing_of_the_update(encoders, model_type, tmp_path):
    model, processor = build(encoders(model_type), ARCHITECTURES["plain"], dtype="bfloat16")
    wrapped, expected = lora.with_lora(model, ModelArguments(model_name_or_path=encoders(model_type))), {}
    for name, layer in wrapped.get_base_model().named_modules():
        if hasattr(layer, "lora_B"):
            torch.nn.init.normal_(layer.lora_B["default"].weight, std=1e-4)  # Less than bfloat16 could hold.
            expected[name] = layer.base_layer.weight.float() + layer.get_delta_weight("default")
    lora.save_merged(wrapped, processor, tmp_path, None)
    new_head = ARCHITECTURES["focal"].from_encoder_pretrained(tmp_path, dtype="bfloat16")
    for loaded in (AutoModel.from_pretrained(tmp_path), AutoModel.from_pretrained(tmp_path / "adapter"), new_head):
        assert_close({name: loaded.get_submodule(name).weight for name in expected}, expected, atol=1e-7, rtol=0)
        assert loaded.dtype == torch.bfloat16 and len(loaded.config.fp32_layers) == len(expected)
        (name, weight), *_ = expected.items()
        layer, inputs = loaded.get_submodule(name), torch.eye(16)
        with torch.autocast("cpu", torch.bfloat16):
            assert_close(layer(inputs) - layer(inputs * 0), weight if model_type == "gpt2" else weight.T)
    with torch.autocast("cpu", torch.bfloat16):
        scored = wrapped.eval()(**batch_of(processor, HEIGHTS)).logits.softmax(-1)
    reloaded = AutoModel.from_pretrained(tmp_path)(**batch_of(processor, HEIGHTS)).logits.softmax(-1)
    assert_close(reloaded, scored, atol=0.02, rtol=0)
