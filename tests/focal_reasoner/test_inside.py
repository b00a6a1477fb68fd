import json
from dataclasses import replace

import pytest
import torch
from matplotlib import pyplot
from torch.testing import assert_close

from focal_reasoner.inside import draw_graph, look_inside
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.processes import ROOT, snippets
from tests.samples import HEIGHTS, NO_FACTS, batch_of, build

CONTEXT = "Anna is taller than Ben . Ben is taller than Carla . She does not like him . London is a city ."
OPTIONS = [
    "Anna is taller than Carla .",
    "Carla is taller than Anna .",
    "Ben likes London .",
    "Nobody is tall at all .",
]


@pytest.fixture(autouse=True)
def _no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def said(words, part, option=None):
    return " ".join(word.text for word in words if (word.part, word.option) == (part, option))


@pytest.mark.parametrize(
    ("model_type", "encoding"),
    [
        *[("bert", "separate"), ("roberta", "shared"), ("deberta-v2", "shared"), ("modernbert", "shared")],
        *[("t5", "listed"), ("llama", "listed")],
    ],
)
def test_every_row_is_mapped_back_to_the_questions_words(encoders, model_type, encoding):
    model, processor = build(encoders(model_type), option_encoding=encoding)
    before = model(**batch_of(processor, HEIGHTS)).logits
    implementations = [module.config._attn_implementation for module in model.modules() if hasattr(module, "config")]
    option = look_inside(model.train(), processor, HEIGHTS)[2]
    words = option.words
    assert said(words, "context") == CONTEXT and said(words, "question") == "Which statement must be true ?"
    assert [said(words, "option", n) for n in range(4)] == (
        ["", "", OPTIONS[2], ""] if encoding == "separate" else OPTIONS
    )
    assert all(HEIGHTS.options[w.option][w.start : w.end] == w.text for w in words if w.part == "option")
    assert option.attentions.shape[2:] == (len(words), len(words)) and option.hidden_states.shape == (3, len(words), 16)
    assert said(option.fusion_words, "option", 2) == OPTIONS[2] and not said(option.fusion_words, "context")
    for weights in (option.attentions, option.fusion):
        assert_close(weights.sum(-1), torch.ones(weights.shape[:-1]))
    assert model.head.training and torch.equal(model.eval()(**batch_of(processor, HEIGHTS)).logits, before)
    assert implementations == [
        module.config._attn_implementation for module in model.modules() if hasattr(module, "config")
    ]


def test_a_shared_row_whose_passage_sees_no_option_has_the_attention_that_its_mask_allows(bert):
    model, processor = build(bert, option_encoding="shared", passage_sees_options=False)
    (option, *_) = look_inside(model, processor, HEIGHTS)
    allowed = [[other.option in (None, word.option) for other in option.words] for word in option.words]
    assert (option.attentions.sum((0, 1)) > 0).tolist() == allowed


def test_a_words_state_and_attention_come_from_its_own_tokens(bert):
    model, processor = build(bert, attn_implementation="eager")
    question = replace(HEIGHTS, context="Quixotic zebras jump.")
    option = look_inside(model, processor, question)[1]
    encoded = processor.tokenizer(question.context, f"{question.question} {question.options[1]}", return_tensors="pt")
    stock = model.encoder(
        encoded.input_ids,
        token_type_ids=torch.tensor([[n or 0 for n in encoded.sequence_ids()[:-1]] + [1]]),
        output_attentions=True,
        output_hidden_states=True,
    )
    first, second = (slice(*encoded.word_to_tokens(word)) for word in (0, 1))
    assert [word.text for word in option.words[:3]] == ["[CLS]", "Quixotic", "zebras"] and first.stop - first.start > 1
    assert_close(option.hidden_states[-1, 2], stock.last_hidden_state[0, second].mean(0))
    assert_close(option.attentions[1, :, 1, 2], stock.attentions[1][0, :, first, second].sum(-1).mean(-1))


def test_the_graphs_have_the_models_gates_and_states_after_truncation(bert, caplog):
    model, processor = build(bert, max_seq_length=32, use_coref_edges=False)
    option, batch = look_inside(model, processor, HEIGHTS)[1], batch_of(processor, HEIGHTS)
    output = model(**batch, output_attentions=True, output_hidden_states=True)
    facts = [text for _, text in option.supernodes.nodes(data="text")]
    assert facts[1] == "Anna is taller than Ben" and facts[-1] == "Carla is taller than Anna"
    assert "London is a city" not in facts and "left out" in caplog.text
    for level, graph in (("node", option.nodes), ("supernode", option.supernodes)):
        edges = zip(batch[f"{level}_edges"][0, 1].tolist(), output[f"{level}_gates"][1][0, 1].tolist(), strict=True)
        expected = {(a, b, model.config.relations[r]): gate for (a, b, r), gate in edges if gate}
        found = {(a, b, edge["relation"]): edge["gates"][1] for a, b, edge in graph.edges(data=True)}
        assert found == pytest.approx(expected, abs=1e-5)
        assert_close(graph.nodes[2]["states"], torch.stack(output[f"{level}_states"])[:, 0, 1, 2])


@pytest.mark.parametrize("architecture", ["dependency", "dagn", "plain"])
def test_what_a_rival_does_not_have_is_none(bert, architecture):
    option = look_inside(*build(bert, ARCHITECTURES[architecture]), HEIGHTS)[0]
    assert said(option.words, "context") == CONTEXT and option.fusion is option.supernodes is None
    assert (option.nodes is None) == (architecture == "plain")
    if option.nodes is not None:
        assert option.nodes.nodes[0]["text"].startswith("Anna")
        assert (option.nodes.nodes[0]["states"] is None) == (architecture == "dagn")
        assert draw_graph(option.nodes).get_legend()


def test_the_picture_has_each_nodes_words_and_each_edges_gate(bert, tmp_path):
    model, processor = build(bert)
    option = look_inside(model, processor, HEIGHTS)[0]
    ax = draw_graph(option.nodes, layer=0, relations=["coref"])
    gates = [f"{edge['gates'][0]:.2f}" for *_, edge in option.nodes.edges(data=True) if edge["relation"] == "coref"]
    expected = [*gates, *(text for _, text in option.nodes.nodes(data="text"))]
    assert gates and sorted(filter(None, (text.get_text() for text in ax.texts))) == sorted(expected)
    empty = look_inside(model, processor, NO_FACTS)[0]
    priced = look_inside(model, processor, replace(HEIGHTS, context="Kim paid $5_ for the $^ hat."))[0]
    for graph in (empty.nodes, empty.supernodes, priced.supernodes):
        draw_graph(graph).figure.savefig(tmp_path / "picture.png", dpi=20)
    for wrong, message in (({"layer": 2}, "has 2 graph layers"), ({"relations": "same"}, "Give a list with some of")):
        with pytest.raises(ValueError, match=message):
            draw_graph(option.nodes, **wrong)
    with pytest.raises(ValueError, match="takes an option's `nodes`"):
        draw_graph(option)


def test_a_wrong_model_processor_or_question_is_refused(bert):
    model, processor = build(bert)
    for arguments, message in (
        (("outputs/demo", processor, HEIGHTS), "got a str"),
        ((model, build(bert, graph_version=1)[1], HEIGHTS), "does not belong"),
        ((model, processor, [HEIGHTS]), "is a list"),
    ):
        with pytest.raises(ValueError, match=message):
            look_inside(*arguments)


def test_the_docs_snippets_run(bert, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for part in build(bert, option_encoding="shared"):
        part.save_pretrained("outputs/demo")
    found = {}
    exec("\n".join(snippets((ROOT / "docs" / "inside.md").read_text(encoding="utf-8"))), found)
    assert "Omar same Omar [0." in capsys.readouterr().out and (tmp_path / "gates.png").exists()
    assert len(found["output"].attentions) == 2


def test_the_notebook_runs_and_loads_the_model_that_it_trained(bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "examples" / "train_and_look_inside.ipynb").read_bytes())["cells"]
    first, *others = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    exec(first, found := {})
    found |= {"ENCODER": bert, "EPOCHS": 0.25}
    for cell in others:
        exec(cell, found)
    assert found["trainer"].state.global_step == 3 and found["results"]["eval_recall_at_2"] == 1
    assert "is taller than" in [text.get_text() for text in found["picture"].texts]
    trained = found["model"].cpu().eval()(**found["inputs"]).logits[0].softmax(0)
    assert_close(found["scores"], trained)
