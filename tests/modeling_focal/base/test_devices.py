"""What a GPU would meet, as far as a CPU can show it: half precision, replicas, device maps and foreign builds."""

import builtins
import importlib
import json

import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import AutoModel, Trainer, TrainingArguments

from data_collators import DataCollatorForFocal, featurize
from modeling_focal import FocalProcessor
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.layers import scatter
from tests.focal_reasoner.merit.test_pretrain import article
from tests.processes import WITHOUT_THE_PACKAGE, python
from tests.samples import ENCODERS, LANGUAGE_MODELS, QUESTIONS, RULES, batch_of, build

HALVES = pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)


@HALVES
@pytest.mark.parametrize("model_type", [*ENCODERS, *LANGUAGE_MODELS])
def test_every_family_trains_under_autocast(encoders, model_type, dtype):
    model, processor = build(encoders(model_type), shuffle_options=False, rotate_options=False)
    batch = batch_of(processor, *QUESTIONS)
    expected = model(**batch).logits.softmax(-1)
    with torch.autocast("cpu", dtype):
        output = model.train()(**batch)
    output.loss.backward()
    assert_close(output.logits.softmax(-1), expected, atol=0.15, rtol=0)
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


@HALVES
@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("weights_too", [False, True])
def test_the_score_is_computed_in_full_precision(bert, architecture, dtype, weights_too):
    model, processor = build(bert, ARCHITECTURES[architecture])
    with torch.autocast("cpu", dtype, enabled=not weights_too):
        logits = model.to(dtype if weights_too else torch.float32)(**batch_of(processor, QUESTIONS[0])).logits
    assert logits.dtype == torch.float32 and (logits != logits.to(dtype)).any()


@pytest.mark.parametrize("model_type", ["bert", "modernbert"])
@pytest.mark.parametrize(("encoding", "layout"), [("separate", "packed"), ("shared", "packed"), ("shared", "padded")])
def test_no_query_is_fully_masked(encoders, model_type, encoding, layout):
    model, processor = build(encoders(model_type), option_encoding=encoding, row_layout=layout)
    masks = []
    model.encoder.register_forward_pre_hook(
        lambda _, __, given: masks.append(given["attention_mask"]), with_kwargs=True
    )
    model(**batch_of(processor, *QUESTIONS))
    for mask in masks[0].values() if isinstance(masks[0], dict) else masks:
        assert (mask == 0).any(-1).all()


class TwoReplicas(torch.nn.DataParallel):
    """nn.DataParallel with torch's own replicas, which have no parameters, on the CPU."""

    calls = 0

    def forward(self, **inputs):
        def chunks(value):
            if isinstance(value, dict):
                return [dict(zip(value, part, strict=True)) for part in zip(*map(chunks, value.values()), strict=False)]
            return value.chunk(2) if torch.is_tensor(value) else [value] * 2

        TwoReplicas.calls += 1
        replicas = torch.nn.parallel.replicate(self.module, [0, 1])
        outputs = [replica(**part) for replica, part in zip(replicas, chunks(inputs), strict=False)]
        return type(outputs[0])(
            **{name: torch.cat([torch.atleast_1d(o[name]) for o in outputs]) for name in outputs[0]}
        )


@pytest.fixture
def two_gpus(monkeypatch):
    def pretend():
        replicating = importlib.import_module("torch.nn.parallel.replicate")
        monkeypatch.setattr(
            replicating, "_broadcast_coalesced_reshape", lambda tensors, *_, **__: [[t.view_as(t) for t in tensors]] * 2
        )
        monkeypatch.setattr(torch.nn, "DataParallel", TwoReplicas)
        monkeypatch.setattr(TwoReplicas, "calls", 0)
        monkeypatch.setattr(TrainingArguments, "n_gpu", 2)

    return pretend


@pytest.mark.parametrize(
    ("model_type", "flags"),
    [
        ("bert", "use_chains=true"),
        ("bert", "row_layout=packed --architecture dagn"),
        ("t5", "shuffle_options=false --use_lora"),
    ],
)
def test_two_replicas_train_as_one_device_does(train, encoders, bank, tmp_path, two_gpus, model_type, flags):
    flags = f"--config_overrides head_dropout=0,{flags} --total_batch_size 4 --optim sgd --learning_rate 0.1".split()
    flags += ["--train_file", bank, "--validation_file", bank, "--model_name_or_path", encoders(model_type)]
    one = train(*flags, "--output_dir", tmp_path / "one")
    two_gpus()
    two = train(*flags)
    assert TwoReplicas.calls > 2 and two["eval_mrr"] == one["eval_mrr"]
    folders = [tmp_path / name for name in ("run", "one")]
    assert_close(*(load_file(folder / "model.safetensors") for folder in folders))
    logs = [json.loads((folder / "trainer_state.json").read_text())["log_history"][0] for folder in folders]
    assert [logs[0][name] for name in ("loss", "answer_loss")] == pytest.approx(
        [logs[1][name] for name in ("loss", "answer_loss")]
    )


def test_a_stock_trainer_and_pretraining_run_on_two_replicas(command, bert, tmp_path, two_gpus):
    two_gpus()
    model, processor = build(bert)
    args = TrainingArguments(
        tmp_path / "stock", use_cpu=True, max_steps=8, learning_rate=0.01, logging_steps=1, save_strategy="no"
    )
    trainer = Trainer(
        model, args, train_dataset=featurize(QUESTIONS, processor), data_collator=DataCollatorForFocal(processor)
    )
    trainer.train()
    assert TwoReplicas.calls == 8 and trainer.state.log_history[7]["loss"] < trainer.state.log_history[0]["loss"]
    (tmp_path / "text.txt").write_text(" ".join(article(0)))
    flags = ["--model_name_or_path", bert, "--train_file", tmp_path / "text.txt", "--output_dir", tmp_path / "run"]
    assert 0 < json.loads(command("pretrain", *flags, "--max_steps", 1, "--use_cpu"))["train_loss"] < 10


def test_a_device_map_moves_the_heads_inputs_and_holds_for_an_adapter(train, bank, tmp_path):
    train("--train_file", bank, "--use_lora", "--config_overrides", "use_chains=true")
    batch = batch_of(FocalProcessor.from_pretrained(tmp_path / "run"), RULES)
    expected = AutoModel.from_pretrained(tmp_path / "run")(**batch).logits
    for folder in ("run", "run/adapter"):
        placing = {"device_map": {"encoder": "cpu", "head": "disk"}, "offload_folder": tmp_path / "offload"}
        model = AutoModel.from_pretrained(tmp_path / folder, **placing)
        assert model.hf_device_map["head"] == "disk" and "FocalHead" in model._no_split_modules
        assert_close(model(**batch).logits, expected)
    # The meta device stands in for a second GPU: a tensor that was left behind cannot be mixed with it.
    model.head._hf_hook.execution_device, arrived = torch.device("meta"), []
    model.head._old_forward = lambda *inputs: arrived.extend(t for each in inputs for t in vars(each).values()) or 1 / 0
    with pytest.raises(ZeroDivisionError):
        model(**batch)
    assert {each.device.type for each in arrived if torch.is_tensor(each)} == {"meta"}


def test_a_torch_scatter_for_another_cuda_leaves_auto_on_native(monkeypatch):
    def importing(name, *args, real=builtins.__import__, **kwargs):
        if name == "torch_scatter":
            raise RuntimeError("Detected that PyTorch and torch_scatter were compiled with different CUDA versions.")
        return real(name, *args, **kwargs)

    monkeypatch.setattr(builtins, "__import__", importing)
    monkeypatch.setattr(scatter, "_torch_scatter", scatter._torch_scatter.__wrapped__)
    assert scatter.resolve_backend("auto") == "native"


def test_mpnets_positions_start_after_its_padding(encoders):
    model, processor = build(encoders("mpnet"), ARCHITECTURES["plain"])
    assert model(**processor(context="word " * 300, options=["a", "b"], return_tensors="pt")).logits.isfinite().all()
    with pytest.raises(ValueError, match="the encoder takes 256 tokens"):
        build(encoders("mpnet"), max_seq_length=257)


OLDER = """
import importlib.metadata
from transformers import AutoModel, AutoProcessor
real = importlib.metadata.version
importlib.metadata.version = lambda name: "4.57.1" if name == "transformers" else real(name)
for auto in (AutoModel, AutoProcessor):
    try:
        auto.from_pretrained(sys.argv[1], trust_remote_code=True)
    except ImportError as error:
        print(error)
"""


def test_under_an_older_transformers_a_checkpoint_names_the_version_it_needs(trained, tmp_path):
    said = python("-c", WITHOUT_THE_PACKAGE + OLDER, trained, cwd=tmp_path).stdout
    assert said.count("transformers>=5.15 is required") == said.count("found transformers==4.57.1") == 2
