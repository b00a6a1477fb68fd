"""Models from outside the package. Each step is a process of its own, which has not imported the author's code."""

import json
import shutil

import pytest

from modeling_focal import (
    FocalReasonerConfig,
    FocalReasonerForMultipleChoice,
    GraphReasonerConfig,
    graph_spec,
    register_architecture,
    register_graph_builder,
)
from modeling_focal.graphs import specs
from tests.processes import ROOT, WITHOUT_THE_PACKAGE, python
from tests.samples import HEIGHTS, as_row, read_jsonl

EXAMPLE = "examples.reading_order:ReadingOrderForMultipleChoice"
COMMANDS = """
import contextlib, io, json, sys
sys.path.remove("")  # As for the console script.
from focal_reasoner.cli import main

printed = []
for argv in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        try:
            main(argv)
        except SystemExit as stop:
            print(stop)
    printed.append(text.getvalue())
print(json.dumps(printed))
"""
AUTO_CLASSES = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline

question, scores = json.loads(sys.argv[1]), []
for name in sys.argv[2:]:
    inputs = AutoProcessor.from_pretrained(name, trust_remote_code=True)(**question, return_tensors="pt")
    scores.append(AutoModel.from_pretrained(name, trust_remote_code=True)(**inputs).logits[0].softmax(0).tolist())
    pipeline("multiple-choice", model=name, trust_remote_code=True).save_pretrained("copy")
    scores.append(pipeline(model="copy", trust_remote_code=True)(question)["scores"])
print(json.dumps(scores))
"""
QUESTION = json.dumps({name: as_row(HEIGHTS)[name] for name in ("context", "question", "options")})

PACKAGE = {
    "lab/__init__.py": "",
    "lab/graphs.py": """
from modeling_focal import graph_spec, register_graph_builder
FACTS = graph_spec("facts", 1)

@register_graph_builder("first-to-last", extends=FACTS, node_relations=["far"])
class Builder(FACTS.builder):
    def build(self, *texts):
        from lab.heads.sizes import LAST
        for graph in super().build(*texts):
            graph.node_edges.extend([(0, len(graph.nodes) + LAST, 8)] if len(graph.nodes) > 1 else [])
            yield graph
""",
    "lab/heads/__init__.py": "",
    "lab/heads/sizes.py": "LAST = -1\n",
    "lab/heads/modeling_base.py": """
from modeling_focal import (FocalReasonerConfig,  # Two lines.
    FocalReasonerForMultipleChoice as Base, register_architecture)
from ..graphs import Builder

class Config(FocalReasonerConfig):
    model_type, builder = "lab_reasoner", "first-to-last"

class Model(Base):
    config_class = Config

register_architecture("lab", Model)
""",
}


def commands(*argvs, cwd):
    argvs = [[str(argument) for argument in argv] for argv in argvs]
    return json.loads(python("-c", COMMANDS, json.dumps(argvs), cwd=cwd).stdout)


def scores(text):
    return [pytest.approx(row["scores"], abs=1e-5) for row in read_jsonl(text)]


@pytest.fixture
def training(bert, bank):
    flags = "train --use_cpu --max_steps 30 --learning_rate 5e-3".split()
    return [*flags, "--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank]


def test_the_example_trains_and_its_checkpoint_works_where_its_file_is_not(training, trained, bank, tmp_path, hub):
    shutil.copytree(ROOT / "examples", tmp_path / "author" / "examples")
    run, lora, trust = tmp_path / "run", tmp_path / "lora", "--trust_remote_code"
    own = [*training, "--architecture", EXAMPLE, "--config_overrides", "message_width=8", "--output_dir"]
    results, _ = commands([*own, run], [*own, lora, "--use_lora"], cwd=tmp_path / "author")
    assert json.loads(results)["eval_accuracy"] == 1
    shutil.rmtree(tmp_path / "author")

    refused, predicted, explained, compared, adapted, _, continued = commands(
        ["predict", run, bank],
        ["predict", run, bank, trust],
        ["explain", run, bank, "--output", "page.html", trust],
        ["compare", run, trained, "--data", bank, "--by_facts", trust],
        ["predict", lora / "adapter", bank, trust],
        [*training, "--model_name_or_path", run, "--learning_rate", 0, "--max_steps", 1, "--output_dir", "more", trust],
        ["predict", "more", bank, trust],
        cwd=tmp_path,
    )
    expected = scores((run / "eval_predictions.jsonl").read_text())
    assert "pass --trust_remote_code" in refused
    for text in (predicted, explained, continued):
        assert [row["scores"] for row in read_jsonl(text)] == expected
    assert [row["scores"] for row in read_jsonl(adapted)] == scores((lora / "eval_predictions.jsonl").read_text())
    assert {"source": 0, "target": 1, "relation": "next"} in read_jsonl(explained)[0]["graphs"][0]["links"]
    assert "| run | 1 | 100.0 |" in compared and "3 to 5 facts" in compared

    hub.python("-m", "focal_reasoner", "push", run, "org/order")
    found = hub.python("-c", WITHOUT_THE_PACKAGE + AUTO_CLASSES, QUESTION, "more", "org/order").stdout
    assert json.loads(found) == [expected[0]] * 4


def test_a_package_of_several_files_adds_an_edge_type_to_focal_reasoner(training, tmp_path):
    for name, source in PACKAGE.items():
        (tmp_path / "author" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "author" / name).write_text(source)
    own = [*training, "--architecture", "lab.heads.modeling_base:Model", "--max_steps", 2, "--output_dir"]
    commands([*own, tmp_path / "run"], cwd=tmp_path / "author")
    (tmp_path / "author" / "lab/heads/sizes.py").write_text("LAST = -2  # No cached graph may outlive this edit.\n")
    commands([*own, tmp_path / "edited"], cwd=tmp_path / "author")
    first, edited = (read_jsonl((tmp_path / name / "eval_predictions.jsonl").read_text()) for name in ("run", "edited"))
    assert first[0]["scores"] != pytest.approx(edited[0]["scores"], abs=1e-7)
    card = (tmp_path / "run" / "README.md").read_text()
    assert "\n# lab_reasoner\n" in card and "name: lab_reasoner" in card and "Focal Reasoner" not in card

    for start in (WITHOUT_THE_PACKAGE, "import modeling_focal"):
        found = json.loads(python("-c", start + AUTO_CLASSES, QUESTION, "run", cwd=tmp_path).stdout)
        assert found == [pytest.approx(first[0]["scores"], abs=1e-5)] * 2


@pytest.mark.parametrize(
    ("architecture", "message"),
    [
        ("absent.module:Model", "absent.module does not import"),
        ("examples/reading_order.py:Model", "write package.module:Class"),
        ("modeling_focal:Absent", "defines no Absent"),
        ("modeling_focal:FocalProcessor", "not a subclass"),
        ("modeling_focal:ReasonerForMultipleChoice", "needs a head_class"),
    ],
)
def test_a_wrong_architecture_is_named(train, bank, architecture, message):
    with pytest.raises(SystemExit, match=message):
        train("--train_file", bank, "--architecture", architecture)


def test_nothing_that_stored_checkpoints_need_can_be_replaced():
    class SameConfig(FocalReasonerForMultipleChoice):
        pass

    class SameType(FocalReasonerForMultipleChoice):
        config_class = type("Config", (FocalReasonerConfig,), {})

    for model in (SameConfig, SameType):
        with pytest.raises(ValueError, match="model_type of its own"):
            register_architecture("mine", model)
    with pytest.raises(ValueError, match="built in"):
        register_architecture("focal", SameConfig)
    with pytest.raises(ValueError, match="built in"):
        register_graph_builder("facts", version=7)


def test_two_builders_under_one_name_and_version_are_refused(monkeypatch):
    monkeypatch.setattr(specs, "_SPECS", dict(specs._SPECS))
    config_class = type("Config", (GraphReasonerConfig,), {"builder": "mine"})
    with pytest.raises(ValueError, match="Import the module that registers it"):
        config_class()
    register_graph_builder("mine", node_relations=["a"], supernode_relations=["b", "a"])(graph_spec("facts", 1).builder)
    assert config_class().relations == ("a", "b")
    with pytest.raises(ValueError, match="different graph builders"):
        register_graph_builder("mine")(graph_spec("discourse", 1).builder)


def test_a_subclass_with_semantic_roles_carries_the_labeller(bert, tmp_path):
    source = PACKAGE["lab/heads/modeling_base.py"].replace("from ..graphs import Builder", "")
    (tmp_path / "mine.py").write_text(source.replace('"first-to-last"', '"facts"'))
    save = """
import json, sys
from mine import Model
from modeling_focal import FocalProcessor

model = Model.from_encoder_pretrained(sys.argv[2], graph_units="roles").eval()
processor = FocalProcessor.from_encoder_pretrained(sys.argv[2], config=model.config)
for part in (model, processor):
    part.save_pretrained("saved")
print(model(**processor(**json.loads(sys.argv[1]), return_tensors="pt")).logits[0].softmax(0).tolist())
"""
    expected = json.loads(python("-c", save, QUESTION, bert, cwd=tmp_path).stdout)
    (tmp_path / "mine.py").unlink()
    # The model comes first, since the processor's own code would bring the labeller.
    first = "from transformers import AutoModel\nAutoModel.from_pretrained('saved', trust_remote_code=True)"
    found = python("-c", WITHOUT_THE_PACKAGE + first + AUTO_CLASSES, QUESTION, "saved", cwd=tmp_path).stdout
    assert json.loads(found) == [pytest.approx(expected, abs=1e-6)] * 2
