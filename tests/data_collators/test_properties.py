"""What holds for any Unicode text. The draws are seeded, so a failure comes back."""

import csv
import json
import random
from dataclasses import replace
from string import ascii_uppercase

import pytest

from data_collators import Question, featurize, load_questions
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.inputs import OPTION
from modeling_focal.graphs import structure
from modeling_focal.graphs.specs import graph_builder
from tests.samples import FERRY, HEIGHTS, batch_of, build

PIECES = [
    *f"{HEIGHTS.context} {FERRY.context} and because who m : f : don' t ttherefore <b> [SEP] NA 007 İß ﬁ".split(),
    *"\n \t \u00a0 \u2028 \u200b \ufeff \x00 \x1c e\u0301 👩‍👩‍👧 中文 שלום \" ' , ; | \\ - . (A)".split(" "),
]


def text(draw, most):
    def piece():
        return (
            draw.choice(PIECES)
            if draw.random() < 0.85
            else chr(draw.choice([draw.randrange(0xD800), draw.randrange(0xE000, 0x110000)]))
        )

    return "".join(piece() + " " * (draw.random() < 0.8) for _ in range(draw.randrange(most)))


def questions(seed, count):
    draw = random.Random(seed)
    for number in range(count):
        options = [f"{text(draw, 6)}x{n}".strip() for n in range(draw.randint(2, 5))]
        parts = {"context": text(draw, 60).strip(), "question": text(draw, 8).strip()}
        yield Question(id=f"q{number}", **parts, options=options, label=draw.randrange(len(options)))


@pytest.mark.parametrize("architecture", ["focal", "dagn", "dependency"])
@pytest.mark.parametrize(("model_type", "encoding"), [("bert", "separate"), ("roberta", "shared")])
def test_spans_align_indices_stay_in_range_and_the_option_survives(encoders, architecture, model_type, encoding):
    model, processor = build(encoders(model_type), ARCHITECTURES[architecture], option_encoding=encoding)
    tokenizer, drawn, nodes_seen = processor.tokenizer, list(questions(architecture + model_type, 25)), 0

    def tokens(value, lead=""):
        found = tokenizer(
            lead + value, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )
        return found["input_ids"], [(start - len(lead), end - len(lead)) for start, end in found["offset_mapping"]]

    processor.max_seq_length = 5000
    for question, graphs, features in zip(drawn, processor.graphs(drawn), processor.features(drawn), strict=True):
        for number, (option, graph) in enumerate(zip(question.options, graphs, strict=True)):
            parts = [tokens(question.context), tokens(question.question), tokens(option, " " * bool(question.question))]
            covered = [
                [i for i, (start, end) in zip(*parts[node.part], strict=True) if start < node.end and end > node.start]
                for node in graph.nodes
            ]
            ids = features["input_ids"][number]
            assert [ids[start:end] for start, end in features["node_spans"][number]] == list(filter(None, covered))
            nodes_seen += len(covered)
    assert nodes_seen > 100

    processor.max_seq_length = 64
    for question, features in zip(drawn, processor.features(drawn), strict=True):
        assert len(features["input_ids"]) == len(question.options)
        for number, ids in enumerate(features["input_ids"]):
            view = {name: rows[number] for name, rows in features.items() if name not in ("cut", "lacks_facts")}
            own = [token for token, segment in zip(ids, view["segment_ids"], strict=True) if segment == OPTION]
            assert own[:-1] == tokens(question.options[number], " " * bool(question.question))[0][:60]
            assert all(0 < start < end < len(ids) <= 64 for start, end in view["node_spans"])
            assert all(0 <= node < len(view["node_spans"]) for edge in view["node_edges"] for node in edge[:2])
            assert all(-1 <= node < len(view["node_spans"]) for group in view["supernodes"] for node in group)
            assert all(0 <= node <= len(view["supernodes"]) for edge in view["supernode_edges"] for node in edge[:2])
    assert model(**batch_of(processor, *drawn)).loss.isfinite()


@pytest.mark.parametrize("seed", range(4))
def test_writing_then_reading_a_bank_changes_nothing(command, tmp_path, seed):
    # A carriage return is a line end in a table, and reads as a line feed.
    bank = [q for q in questions(seed, 100) if "\\r" not in repr(q)]
    with (tmp_path / "bank.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=",;\t|"[seed])
        writer.writerow(["id", "context", "question", "label", *"ABCDE"])
        writer.writerows([q.id, q.context, q.question, ascii_uppercase[q.label], *q.options] for q in bank)
    assert load_questions(tmp_path / "bank.csv") == bank
    (tmp_path / "bank.jsonl").write_text(command("data", tmp_path / "bank.csv", "--jsonl"), encoding="utf-8")
    assert load_questions(tmp_path / "bank.jsonl") == bank


@pytest.mark.parametrize(
    "passage",
    [lambda n: "The cat sees the cat. " * n, lambda n: f"The {'cats, the ' * n}dogs see the {'cats, the ' * n}birds."],
    ids=["one noun", "conjuncts"],
)
def test_the_graph_grows_no_faster_than_a_repetitive_passage(parse, passage):
    builder = graph_builder({"builder": "facts", "version": 1})
    small, large = (next(builder.build(parse(passage(n)), parse(""), [parse("")])) for n in (100, 400))
    assert 0 < len(large.node_edges) < 5 * len(small.node_edges)


def test_a_graph_past_the_limit_is_refused_by_its_id(bert, monkeypatch):
    monkeypatch.setattr(structure, "MAX_GRAPH_SIZE", 1000)
    with pytest.raises(ValueError, match="question 'long' have more than 1,000 nodes and edges"):
        featurize([FERRY, replace(FERRY, id="long", context=FERRY.context * 9)], build(bert)[1])


def test_text_that_is_not_english_gets_answers_and_a_warning(command, trained, tmp_path, caplog):
    rows = [{"context": context, "options": ["是", "不是"]} for context in ("小王比小李高。", "🙂🙃", "")]
    (tmp_path / "bank.json").write_text(json.dumps(rows))
    assert len(command("predict", trained, tmp_path / "bank.json").splitlines()) == 3
    featurize(load_questions(tmp_path / "bank.json"), build(trained)[1], name="train questions")
    assert "3 of 3 train questions have no facts" in caplog.text
