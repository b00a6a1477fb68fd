import json
import shutil

import onnx
import onnxruntime
import pytest
import torch
from focal_hub import export
from torch.testing import assert_close
from transformers import AutoModelForCausalLM, AutoProcessor

from focal_reasoner.cli import main
from focal_reasoner.explain import explain
from modeling_focal import FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from tests.processes import ROOT, WITHOUT_THE_PACKAGE, python, snippets
from tests.samples import (
    CLERK,
    FERRY,
    HEIGHTS,
    NO_FACTS,
    QUESTIONS,
    RULES,
    as_row,
    batch_of,
    build,
    read_jsonl,
    save_encoder,
    save_entailment_model,
    write_jsonl,
)

ONE_LAYER = {"num_hidden_layers": 1}  # Tracing is slow.
SHALLOW = {"num_graph_layers": 1, "use_edge_types": False}  # The int8 tests have the edge types.
SHARED_WITH_MARKS = SHALLOW | {"option_encoding": "shared", "reach_hops": 2, "use_chains": True, "max_chain_steps": 2}
CONCAT = SHALLOW | {"option_interaction": "concat"}


def saved(folder, backbone, model_class, **settings):
    model, processor = build(backbone, model_class, **settings)
    if settings.get("use_chains"):
        model.head.chains.automaton.floor.data.fill_(-40)  # So that the random automaton's walks count as proofs.
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return model


@pytest.mark.parametrize(
    ("model_type", "model_class", "settings", "batches"),
    [
        ("bert", FocalReasonerForMultipleChoice, SHARED_WITH_MARKS, [QUESTIONS, [NO_FACTS], [CLERK, RULES]]),
        ("roberta", FocalReasonerForMultipleChoice, CONCAT, [[HEIGHTS, FERRY], [FERRY]]),
        ("t5", PlainEncoderForMultipleChoice, {}, [QUESTIONS, [CLERK]]),
        ("llama", PlainEncoderForMultipleChoice, {}, [QUESTIONS, [CLERK]]),
    ],
    ids=["focal shared", "focal separate concat", "encoder-decoder", "decoder"],
)
def test_onnx_equals_pytorch_on_other_shapes(command, tmp_path, model_type, model_class, settings, batches):
    depth = {"num_layers": 1} if model_type == "t5" else ONE_LAYER
    model = saved(tmp_path, save_encoder(model_type, tmp_path / "backbone", **depth), model_class, **settings)
    report = json.loads(command("export", tmp_path, "--output", tmp_path / "onnx"))
    session = onnxruntime.InferenceSession(report["file"])
    for questions in batches:
        batch = batch_of(AutoProcessor.from_pretrained(tmp_path / "onnx"), *questions)
        logits, *_ = session.run(None, {each.name: batch[each.name].numpy() for each in session.get_inputs()})
        assert_close(torch.from_numpy(logits), model(**batch).logits, atol=1e-4, rtol=1e-4)

    file = write_jsonl(tmp_path / "questions.jsonl", [as_row(question) for batch in batches for question in batch])
    found, expected = (read_jsonl(command("predict", folder, file)) for folder in (tmp_path / "onnx", tmp_path))
    assert found == [row | {"scores": pytest.approx(row["scores"], abs=1e-4)} for row in expected]
    assert any(row.get("chain") for row in found) == ("use_chains" in settings)


@pytest.fixture(scope="module")
def trained(bank, tmp_path_factory):
    """A run that has learned the bank by heart, with one layer of each kind."""
    folder, bert = tmp_path_factory.mktemp("run"), save_encoder("bert", tmp_path_factory.mktemp("bert"), **ONE_LAYER)
    flags = "--max_steps 40 --learning_rate 5e-3 --use_cpu --config_overrides num_graph_layers=1"
    paths = ["--model_name_or_path", bert, "--train_file", bank, "--output_dir", folder]
    main(["train", *flags.split(), *map(str, paths)])
    return folder


@pytest.fixture(scope="module")
def int8(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("int8")
    main(["export", str(trained), "--output", str(folder), "--quantize"])
    return folder


def test_int8_holds_every_large_matrix_and_not_the_score(int8):
    whole, kinds = products(int8 / "model.onnx")
    assert "MatMulInteger" in kinds
    assert (32, 1) in whole and max(map(min, whole)) < 16
    assert {path.suffix for path in int8.iterdir()} == {".onnx", ".json", ".py"}


def test_int8_answers_as_fp32_does_whatever_shares_its_batch(command, int8, trained, bank):
    expected = read_jsonl(command("predict", trained, bank))
    together, alone = (read_jsonl(command("predict", int8, bank, "--batch_size", size)) for size in (4, 1))
    assert together == [row | {"scores": pytest.approx(row["scores"], abs=0.05)} for row in expected]
    assert together == [row | {"scores": pytest.approx(row["scores"], abs=1e-6)} for row in alone]
    assert json.loads(command("evaluate", int8, bank))["accuracy"] == 1


def test_an_export_is_explained_as_the_app_does(int8, trained):
    found, expected = (explain(folder, HEIGHTS).records[0] for folder in (int8, trained))
    assert found["label"] == expected["label"] and len(found["units"]) == len(expected["units"]) > 3
    assert found["graph_removed"] == pytest.approx(expected["graph_removed"], rel=0.1)


def test_the_docs_snippet_runs_an_export_without_the_package(int8, tmp_path):
    (snippet,) = (each for each in snippets((ROOT / "docs" / "hub.md").read_text()) if "onnxruntime" in each)
    code = WITHOUT_THE_PACKAGE + snippet.replace("outputs/demo-onnx", str(int8))
    question = {}
    exec(snippet[snippet.index("options =") : snippet.index("batch =")], question)
    expected = explain(int8, {name: question[name] for name in ("context", "options")}).records[0]["label"]
    assert python("-c", code, cwd=tmp_path).stdout.splitlines()[0] == question["options"][expected]


def test_an_export_refuses_what_it_cannot_do(command, train, int8, bank, tmp_path):
    with pytest.raises(SystemExit, match="can only answer"):
        train("--model_name_or_path", int8, "--train_file", bank)
    with pytest.raises(SystemExit, match="are fixed"):
        command("predict", int8, bank, "--dtype", "bfloat16")
    cut = shutil.copytree(int8, tmp_path / "cut")
    (cut / "model.onnx").write_bytes((int8 / "model.onnx").read_bytes()[:1000])
    with pytest.raises(SystemExit, match="cannot be read"):
        command("predict", cut, bank)


def test_export_overwrites_nothing(command, trained):
    with pytest.raises(SystemExit, match="is not empty"):
        command("export", trained, "--output", trained)


def products(file):
    """The shapes of the matrices that stay in fp32, and the kinds of operation in a file."""
    graph = onnx.load(file).graph
    weights = {each.name: tuple(each.dims) for each in graph.initializer}
    plain = [node.input[1] for node in graph.node if node.op_type in ("MatMul", "Gemm")]
    return [weights[name] for name in plain if name in weights], {node.op_type for node in graph.node}


def test_a_language_model_with_huge_values_keeps_its_answers_in_int8(command, bank, tmp_path):
    model = AutoModelForCausalLM.from_pretrained(folder := save_encoder("llama", tmp_path / "llama", **ONE_LAYER))
    layer = model.model.layers[0]
    layer.post_attention_layernorm.weight.data[0] = 300  # As in real models, one channel dwarfs the rest.
    layer.mlp.gate_proj.weight.data[:, 0] = layer.mlp.up_proj.weight.data[:, 0] = 0
    model.save_pretrained(folder)
    command("export", folder, "--output", tmp_path / "int8", "--quantize", "--one_pass")
    found = read_jsonl(command("predict", tmp_path / "int8", bank, "--prove", "false"))
    expected = read_jsonl(command("predict", folder, bank, "--prove", "false", "--one_pass"))
    assert found == [row | {"scores": pytest.approx(row["scores"], abs=0.02)} for row in expected]
    assert "MatMulNBits" in products(tmp_path / "int8" / "model.onnx")[1]


@pytest.fixture(scope="module")
def traces():
    return []


@pytest.fixture
def entailment(traces, tmp_path_factory, monkeypatch):
    """The folder of a model that is the same each time, and so is traced only once."""

    def once(*arguments, trace=export._traced):
        traces[:] = traces or [trace(*arguments)]
        return traces[0]

    monkeypatch.setattr(export, "_traced", once)
    return save_entailment_model("bert", tmp_path_factory.mktemp("entailment"), **ONE_LAYER)


def test_an_untrained_entailment_model_exports_with_its_classifier_whole(command, entailment, bank, tmp_path):
    command("export", entailment, "--output", tmp_path, "--quantize")
    found, expected = (
        read_jsonl(command("predict", each, bank, "--prove", "false")) for each in (tmp_path, entailment)
    )
    assert found == [row | {"scores": pytest.approx(row["scores"], abs=0.02)} for row in expected]
    assert products(tmp_path / "model.onnx")[0].count((16, 16)) == 1


def test_int8_that_changes_the_answers_is_tried_more_exactly_and_then_refused(
    command, entailment, tmp_path, monkeypatch
):
    tried = []

    def turning_the_scores_round(source, target, *, keep, inputs_too):
        tried.append(inputs_too)
        model = onnx.load(source)
        (last,) = (node for node in model.graph.node if "logits" in node.output)
        last.output[0] = "right"
        model.graph.node.append(onnx.helper.make_node("Neg", ["right"], ["logits"]))
        onnx.save(model, target)

    monkeypatch.setattr(export, "quantize", turning_the_scores_round)
    with pytest.raises(SystemExit, match="errors are 200% .* without --quantize"):
        command("export", entailment, "--output", tmp_path / "int8", "--quantize")
    assert tried == [True, False] and not (tmp_path / "int8").exists()


def test_an_interrupted_export_leaves_nothing_and_a_second_one_waits_its_turn(
    command, entailment, tmp_path, monkeypatch
):
    def interrupted(model, processor, folder, **_):
        (folder / "model.onnx").write_text("half")
        with pytest.raises(SystemExit, match="Another command is writing"):
            command("export", entailment, "--output", tmp_path)
        raise KeyboardInterrupt

    monkeypatch.setattr(export, "export_onnx", interrupted)
    with pytest.raises(SystemExit):
        command("export", entailment, "--output", tmp_path)
    assert list(tmp_path.iterdir()) == []
