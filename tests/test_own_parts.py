"""A user's own extractor and graph layer, in Focal Reasoner."""

import json
import runpy
import shutil

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from data_collators import Question, featurize
from modeling_focal import (
    FocalProcessor,
    FocalReasonerConfig,
    FocalReasonerForMultipleChoice,
    graph_spec,
    register_fact_extractor,
    register_graph_builder,
)
from modeling_focal.graphs import specs
from modeling_focal.graphs.triples import facts_of
from modeling_focal.layers.rgcn import GatedRelationalConv
from tests.modeling_focal.layers.test_equations import slow_equation_1
from tests.processes import ROOT, WITHOUT_THE_PACKAGE, python, snippets
from tests.samples import CLERK, HEIGHTS, NO_FACTS, batch_of, build, read_jsonl
from tests.test_extending import AUTO_CLASSES, QUESTION, commands, scores


@pytest.fixture(autouse=True)
def _own_table(monkeypatch):
    monkeypatch.setattr(specs, "_SPECS", dict(specs._SPECS))


def model_with(**names):
    config_class = type("Config", (FocalReasonerConfig,), {"model_type": "mine", **names})
    return type("Model", (FocalReasonerForMultipleChoice,), {"config_class": config_class})


def graph_of(bert, model_class, context, option="Yes", **settings):
    config = model_class.from_encoder_pretrained(bert, **settings).config
    question = Question(context=context, options=[option, "No"])
    return next(FocalProcessor.from_encoder_pretrained(bert, config=config).graphs([question]))[0]


def extracting(triples):
    @register_fact_extractor("given")
    def given(text):
        return triples.get(text, [])

    return model_with(builder="given")


def test_the_built_in_extractors_triples_give_the_built_in_graph(bert):
    context = "Anna owns a red box. She does not like the box. Most of the doctors slept. The doctors left."
    triples = [("Anna", "owns", "a red box"), ((21, 24), "does not like", [39, 46], True)]
    triples += [["the doctors", "left", ""], ("most of the  doctors", "slept", None), triples[0]]
    model_class = extracting({context: triples, "Anna left.": [("Anna", "left", None)]})
    graph = graph_of(bert, model_class, context, "Anna left.")
    assert graph == graph_of(bert, FocalReasonerForMultipleChoice, context, "Anna left.", graph_version=1)
    assert {relation for *_, relation in graph.node_edges + graph.supernode_edges} == set(range(8))
    assert graph != graph_of(bert, model_class, context, "Anna left.", shuffle_edges=True)
    with pytest.raises(ValueError, match="would replace the extractor given"):
        graph_of(bert, model_class, context, graph_units="entities")


@pytest.mark.parametrize(
    ("text", "triple", "starts"),
    [
        ("Ann really likes Bob. Bob likes Ann.", ("Ann", "likes", "Bob"), [0, 11, 17]),
        ("Ann likes Bob. Bob really likes Ann.", ("Bob", "likes", "Ann"), [15, 26, 32]),
        ("Joann likes Bob. Ann left. She likes Bob.", ("Ann", "left", "Bob"), [17, 21, 37]),
        ("Kim's late.", ("Kim", "'s", "late"), [0, 3, 6]),
    ],
)
def test_words_that_occur_twice_are_placed_where_the_triple_is_stated(parse, text, triple, starts):
    (fact,) = facts_of(parse(text), [triple])
    assert [phrase.start for phrase in (fact.subject, fact.predicate, fact.object)] == starts


@pytest.mark.parametrize(
    ("triples", "message"),
    [
        ([("Ann", "like", "Bob")], "given, on 'Ann likes Bob.': in the triple .*'like' is no word"),
        ([((0, 3), (4, 9), (10, 99))], "no span of a text with 14 characters"),
        ([((0, 3), (3, 4), None)], "is no word"),
        ([(None, "likes", "Bob")], "None is neither words nor a span"),
        ([("Ann", "likes")], "the form is wrong"),
        ([("Ann", "likes", "Bob", "today")], "the form is wrong"),
        (("Ann", "likes", "Bob"), "the form is wrong"),
        (None, "returned None"),
    ],
)
def test_a_wrong_triple_is_named(bert, triples, message):
    with pytest.raises(ValueError, match=message):
        graph_of(bert, extracting({"Ann likes Bob.": triples}), "Ann likes Bob.")


def test_an_extractor_needs_a_name_and_a_def():
    with pytest.raises(TypeError, match="Give the extractor a name"):
        register_fact_extractor(str.split)
    with pytest.raises(TypeError, match="written with def"):
        register_fact_extractor("mine")(lambda text: [])


def test_the_cache_tells_one_edit_of_an_extractor_from_another(bert, tmp_path):
    def before(text):
        return []

    def after(text):
        return [(text.split()[0], text.split()[0], None)]

    found = []
    for extract in (before, before, after):
        register_fact_extractor("mine")(extract)
        _, processor = build(bert, model_with(builder="mine"))
        found.append(featurize([CLERK], processor, cache_dir=tmp_path)[0]["lacks_facts"])
    assert found == [True, True, False] and len(list(tmp_path.rglob("*.arrow"))) == 2


def test_the_docs_extractor_finds_its_facts(bert):
    (snippet,) = snippets((ROOT / "docs" / "architectures.md").read_text(encoding="utf-8"))
    exec(snippet, found := {"__name__": __name__})
    graph = graph_of(bert, found["LikingsForMultipleChoice"], "Ann likes tea. It rains. Bob likes her.")
    assert [node.start for node in graph.nodes] == [0, 4, 10, 25, 29, 35]


def test_a_config_without_a_graph_version_takes_the_one_that_its_builder_has(bert):
    facts, config_class = graph_spec("facts", 1), model_with(builder="mine").config_class
    register_graph_builder("mine", extends=facts)(facts.builder)
    assert config_class().graph_version == 1
    with pytest.raises(ValueError, match="version 2, and it is registered only as version 1.*graph_version=1"):
        config_class.from_dict(config_class().to_dict() | {"graph_version": 2})
    for version in (2, 3):
        register_graph_builder("mine", version=version, extends=facts)(facts.builder)
    assert config_class().graph_version == 2  # As it always was for a builder that has that version.

    register_graph_builder("bare", extends=facts)(type("Bare", (), {}))
    with pytest.raises(TypeError, match="do not fit Bare.*Let it subclass"):
        build(bert, model_with(builder="bare"))


class SlowEquation1(GatedRelationalConv):
    def __init__(self, config, num_relations):
        super().__init__(width=config.encoder_config.hidden_size, num_relations=num_relations)

    def forward(self, nodes, edge_index, edge_type, query):
        edges = list(zip(*edge_index.tolist(), edge_type.tolist(), strict=True))
        by_query = {tuple(q.tolist()): q for q in query}
        by_query = {key: slow_equation_1(self, nodes, q, edges) for key, q in by_query.items()}
        return torch.stack([by_query[tuple(q.tolist())][node] for node, q in enumerate(query)])


@pytest.mark.parametrize("settings", [{"use_same_edges": False}, {"use_edge_types": False}])
def test_equation_1_written_as_an_own_layer_gives_the_built_in_scores(bert, settings):
    (stock, processor), (own, _) = (
        build(bert, **settings),
        build(bert, model_with(graph_layer=SlowEquation1), **settings),
    )
    weights = zip(own.state_dict(), stock.state_dict().values(), strict=True)
    own.load_state_dict(dict(weights))
    batch = batch_of(processor, Question(context="Ann met Bob. She likes Bob.", options=["Bob left.", "No"], label=0))
    with torch.no_grad():
        output = own(**batch, output_attentions=True, output_hidden_states=True)
        assert_close(output.logits, stock(**batch).logits)
    assert output.node_gates is None and len(output.node_states) == 3


def test_the_gat_example_has_a_gradient_for_every_weight_in_a_batch_without_facts(bert):
    model, processor = build(bert, runpy.run_path(ROOT / "examples" / "gat_layer.py")["GatForMultipleChoice"])
    model(**batch_of(processor, NO_FACTS)).loss.backward()
    assert not [name for name, weight in model.named_parameters() if weight.grad is None]


def test_a_wrong_graph_layer_is_named(bert):
    class Narrow(nn.Identity):
        def forward(self, nodes, *_):
            return nodes[:, :3]

    model, processor = build(bert, model_with(graph_layer=Narrow))
    with pytest.raises(ValueError, match=r"Narrow must return a tensor of its nodes' shape, \[\d+, 16\]"):
        model(**batch_of(processor, HEIGHTS))
    with pytest.raises(ValueError, match="do not call it"):
        model_with(graph_layer=Narrow()).config_class()
    with pytest.raises(ValueError, match="body of a subclass"):
        FocalReasonerConfig(graph_layer=Narrow)


@pytest.mark.parametrize("example", ["own_extractor:ComparisonsForMultipleChoice", "gat_layer:GatForMultipleChoice"])
def test_an_example_trains_and_its_checkpoint_works_without_its_file_or_the_package(bert, bank, example, tmp_path):
    assert (ROOT / "examples" / f"{example.partition(':')[0]}.py").read_text().count("\n") < 40
    shutil.copytree(ROOT / "examples", tmp_path / "author" / "examples")
    flags = ["train", "--use_cpu", "--max_steps", 3, "--learning_rate", 0.01, "--architecture", f"examples.{example}"]
    flags += ["--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank, "--output_dir"]
    printed = commands([*flags, tmp_path / "run"], [*flags, tmp_path / "lora", "--use_lora"], cwd=tmp_path / "author")
    assert all("eval_accuracy" in results for results in printed), printed
    shutil.rmtree(tmp_path / "author")

    trust = "--trust_remote_code"
    explained, adapted = commands(
        ["explain", "run", bank, "--output", "page.html", trust], ["predict", "lora/adapter", bank, trust], cwd=tmp_path
    )
    expected, of_lora = (scores((tmp_path / name / "eval_predictions.jsonl").read_text()) for name in ("run", "lora"))
    assert [row["scores"] for row in read_jsonl(explained)] == expected
    assert [row["scores"] for row in read_jsonl(adapted)] == of_lora
    found = python("-c", WITHOUT_THE_PACKAGE + AUTO_CLASSES, QUESTION, "run", cwd=tmp_path).stdout
    assert json.loads(found) == [expected[0]] * 2
    is_gat, card = example.startswith("gat"), (tmp_path / "run" / "README.md").read_text()
    assert ("geometric>=" in card) == (b"conv.att_src" in (tmp_path / "run/model.safetensors").read_bytes()) == is_gat
    assert ("London" in json.dumps(read_jsonl(explained)[0]["units"])) == is_gat  # It is in no comparison.
