import json
import random
import re
from collections import Counter, defaultdict

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForMaskedLM, AutoProcessor

from focal_questions.reading.settings import ReadingOptions
from focal_reasoner.cli import main
from focal_reasoner.merit.corpus import hold_out, read_documents
from focal_reasoner.merit.entities import Entity, Sentence, link, parse_paragraphs
from focal_reasoner.merit.instances import build_instances, meta_path
from focal_reasoner.merit.training import MeritModel
from focal_reasoner.settings.arguments import CorpusArguments
from modeling_focal import PlainEncoderForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import HEIGHTS, batch_of, build, write_jsonl

PEOPLE = "Maria Lopez, John Carter, Emma Wilson, David Brown, Laura Fischer, Peter Novak, Sarah Kim, Mark Davis"
PLACES = "London, Paris, Madrid, Chicago, Berlin, Tokyo, Boston, Sydney"
FRAMES = [
    "{a} met {b} at a small party.",
    "{a} wrote a long letter to {b} that winter.",
    "{a} was born in {x} to a poor family.",
    "{b} later moved to {x} with a friend.",
    "{b} opened a shop in {y} and sold it again.",
    "In the end {short} left {y} for good.",
    "The road from {x} to {y} was closed by snow.",
    "{c} praised {b} in front of the whole school.",
    "Nobody in {y} had heard of {c} before.",
]


def article(number):
    draw = random.Random(number)
    (a, b, c), (x, y) = draw.sample(PEOPLE.split(", "), 3), draw.sample(PLACES.split(", "), 2)
    sentences = [frame.format(a=a, b=b, c=c, x=x, y=y, short=a.split()[1]) for frame in FRAMES]
    return [" ".join(sentences[:4]), " ".join(sentences[4:])]


def section(paragraphs):
    parses = parse_paragraphs("en_core_web_sm", paragraphs)
    return link(paragraphs, [dict(zip(parses, row, strict=True)) for row in zip(*parses.values(), strict=True)])


@pytest.fixture(scope="module")
def instances():
    return list(build_instances([section(article(number)) for number in range(30)], random.Random(0)))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    path.write_text("".join(f" = Title {n} = \n\n" + "\n = = Part = = \n".join(article(n)) + "\n" for n in range(4)))
    return path


def pretrain(bert, corpus, folder, *more):
    flags = "--max_steps 4 --save_steps 2 --logging_steps 2 --learning_rate 0.01 --use_cpu --validation_fraction 0.2"
    paths = ["--model_name_or_path", bert, "--train_file", corpus, "--output_dir", folder]
    main(["pretrain", "merit-small", *flags.split(), *map(str, [*paths, "--total_batch_size", 4, *more])])
    return folder


@pytest.fixture(scope="module")
def pretrained(bert, corpus, tmp_path_factory):
    return pretrain(bert, corpus, tmp_path_factory.mktemp("merit"))


def names_in(text):
    return {word for word in re.findall(r"\w+", f"{PEOPLE} {PLACES}") if word in re.findall(r"\w+", text)}


def test_a_meta_path_is_the_shortest_way_round_the_sentences_that_hold_both():
    a, b, c, d, e = (Entity(name, "PERSON") for name in "ABCDE")
    ab, ac, cd, db, cb, ea = (Sentence(pair, "") for pair in [(a, b), (a, c), (c, d), (d, b), (c, b), (e, a)])

    def path(sentences, head, tail):
        return meta_path({x: [s for s in sentences if x in s.entities] for x in (a, b, c, d, e)}, head, tail)

    assert path([ab, ac, cd, db, cb], a, b) == [ac, cb]
    assert path([ab, ac, cd, db], a, b) == [ac, cd, db]
    assert path([ab, ac, cd], a, b) == path([ea, ac, cd, db], e, b) == []


def test_a_surname_is_the_same_entity_as_the_full_name():
    sentences = section(["Maria Lopez was born in Madrid in 1950. Years later Lopez left London for good."])
    assert [str(sentence) for sentence in sentences][1] == "Years later Maria Lopez left London for good."
    assert [entity.name for entity in sentences[0].entities] == ["Maria Lopez", "Madrid"]


def test_the_true_candidate_is_original_text_and_the_false_ones_differ_in_one_sentence(instances):
    assert Counter((i.kind, i.is_counterfactual) for i in instances).keys() == {
        (kind, copy) for kind in ("option", "context") for copy in (False, True)
    }
    texts = {str(sentence) for number in range(30) for sentence in section(article(number))}
    for instance in instances:
        true, *false = instance.candidates
        (answer,), path = (true, instance.given) if instance.kind == "option" else (instance.given, true)
        assert len(path) >= 2
        assert set(answer.entities) & set(path[0].entities) and set(answer.entities) & set(path[-1].entities)
        assert instance.is_counterfactual or {str(answer), *map(str, path)} <= texts
        changed = [tuple(str(a) != str(b) for a, b in zip(true, each, strict=True)) for each in false]
        assert len(changed) == 3 and len(set(changed)) == 1 and sum(changed[0]) == 1


def test_no_counterfactual_instance_keeps_an_original_name(instances):
    pairs = [(a, b) for a, b in zip(instances, instances[1:], strict=False) if b.is_counterfactual]
    assert len(pairs) > 200
    for original, copy in pairs:
        old, new = (" ".join(map(str, each.sentences)) for each in (original, copy))
        assert names_in(old) and names_in(old).isdisjoint(names_in(new))
        assert [s.frame for s in copy.sentences] == [s.frame for s in original.sentences]
        renamed = defaultdict(set)
        for before, after in zip(original.sentences, copy.sentences, strict=True):
            for entity, name in zip(before.entities, after.entities, strict=True):
                renamed[entity].add(name)
        assert len(set.union(*renamed.values())) == sum(map(len, renamed.values())) == len(renamed)


def test_neither_position_nor_the_entities_presence_gives_the_answer_away(instances):
    generator = random.Random(0)
    questions = [instance.question(number, generator) for number, instance in enumerate(instances)]
    assert max(Counter(question.label for question in questions).values()) < 0.3 * len(questions)
    for question, instance in zip(questions, instances, strict=True):
        assert question.options[question.label] == " ".join(map(str, instance.candidates[0]))
        assert len({frozenset(names_in(option)) for option in question.options}) == 1


def test_documents_open_at_titles_or_else_at_rows_and_the_last_are_held_out(corpus, tmp_path):
    def read(**flags):
        return read_documents(CorpusArguments(**flags), ReadingOptions())

    expected = [article(number) for number in range(4)]
    rows = write_jsonl(tmp_path / "set" / "train.jsonl", [{"body": "\n".join(text)} for text in expected])
    assert read(train_file=[corpus]) == read(train_file=[rows], text_column="body") == expected
    assert read(dataset_name=str(rows.parent), text_column="body", max_paragraphs=3) == [expected[0], expected[1][:1]]
    (tmp_path / "lines.txt").write_text("A well @-@ known line.\n\nAnother.\n")
    assert read(train_file=[tmp_path / "lines.txt"]) == [["A well-known line."], ["Another."]]
    with pytest.raises(ValueError, match="line 1.*--text_column one of 'body'"):
        read(train_file=[rows])
    assert hold_out(expected, 0.3) == {"train": expected[:2], "validation": expected[2:]}


def test_text_without_instances_is_refused_with_its_counts(bert, tmp_path):
    (tmp_path / "text.txt").write_text("It rained all day. Maria Lopez met John Carter at a party.")
    with pytest.raises(SystemExit, match="1 sentences with two entities or more. They gave 0 instances"):
        pretrain(bert, tmp_path / "text.txt", tmp_path / "run")


@pytest.mark.parametrize("model_type", ["bert", "roberta", "distilbert", "albert", "deberta-v2", "modernbert"])
def test_the_loss_adds_the_stock_masked_language_loss_on_the_same_encoder(encoders, model_type):
    reasoner, processor = build(encoders(model_type), PlainEncoderForMultipleChoice)
    model, batch = MeritModel(reasoner, encoders(model_type)).eval(), batch_of(processor, HEIGHTS)
    ids = batch["input_ids"][0]
    labels = ids.masked_fill(torch.arange(ids.shape[1]) % 5 > 0, -100)
    inputs = {"input_ids": ids, "attention_mask": batch["attention_mask"][0], "labels": labels}
    output = model(**batch, mlm_inputs=inputs)
    assert_close(output["loss"], reasoner(**batch).loss + model.language_model(**inputs).loss)
    output["mlm_loss"].backward()
    assert all(weight.grad is not None for weight in reasoner.encoder.parameters())
    assert model.language_model.get_output_embeddings().weight is reasoner.get_input_embeddings().weight


def test_a_run_reports_both_losses_and_the_start_and_resumes_to_the_same_weights(pretrained, bert, corpus, tmp_path):
    results = json.loads((pretrained / "all_results.json").read_text())
    assert {"start_accuracy", "eval_accuracy", "eval_accuracy[kind=context]"} <= results.keys()
    entry = json.loads((pretrained / "trainer_state.json").read_text())["log_history"][0]
    assert entry["loss"] == pytest.approx(entry["answer_loss"] + entry["mlm_loss"], rel=1e-4)
    assert "jiao2022merit" in (pretrained / "README.md").read_text()
    whole = pretrain(bert, corpus, tmp_path / "whole", "--save_total_limit", 2)
    resumed = pretrain(bert, corpus, tmp_path / "resumed", "--resume_from_checkpoint", whole / "checkpoint-2")
    for name in ("model.safetensors", "mlm_head.safetensors"):
        assert_close(load_file(resumed / name), load_file(pretrained / name), rtol=0, atol=0)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_starts_from_the_result(train, pretrained, bank, tmp_path, architecture):
    train(
        "--model_name_or_path", pretrained, "--architecture", architecture, "--train_file", bank, "--learning_rate", 0
    )
    model, source = AutoModel.from_pretrained(tmp_path / "run"), AutoModel.from_pretrained(pretrained)
    assert (type(model), type(source)) == (ARCHITECTURES[architecture], PlainEncoderForMultipleChoice)
    assert_close(model.encoder.state_dict(), source.encoder.state_dict())


def test_prompt_tuning_puts_new_tokens_before_the_question_and_keeps_the_head(train, pretrained, bank, tmp_path):
    flags = ["--prompt_tokens", 5, "--learning_rate", 0.01, "--head_learning_rate", 0]
    train("--model_name_or_path", pretrained, "--train_file", bank, *flags)
    folders = (tmp_path / "run", pretrained)
    new, old = (AutoModel.from_pretrained(folder) for folder in folders)
    assert_close(new.head.state_dict(), old.head.state_dict())
    prompted, bare = (batch_of(AutoProcessor.from_pretrained(folder), HEIGHTS) for folder in folders)
    ids, start = bare["input_ids"][0, 0].tolist(), bare["segment_ids"][0, 0].tolist().index(2)
    size = old.get_input_embeddings().num_embeddings
    assert prompted["input_ids"][0, 0].tolist() == [*ids[:start], *range(size, size + 5), *ids[start:]]
    new(**prompted).loss.backward()
    assert new.get_input_embeddings().weight.grad[size:].abs().sum(1).count_nonzero() == 5


def test_a_checkpoint_in_the_published_layout_loads_as_an_encoder(train, encoders, bank, tmp_path):
    published = AutoModelForMaskedLM.from_pretrained(encoders("roberta"))
    published.save_pretrained(tmp_path / "merit")
    AutoProcessor.from_pretrained(encoders("roberta")).save_pretrained(tmp_path / "merit")
    weights = load_file(tmp_path / "merit" / "model.safetensors")
    weights |= {"pooler.0.weight": torch.ones(16, 16), "pooler.0.bias": torch.ones(16), "cls.weight": torch.ones(1, 16)}
    save_file(weights, tmp_path / "merit" / "model.safetensors", {"format": "pt"})
    assert {name.split(".")[0] for name in weights} == {"roberta", "lm_head", "pooler", "cls"}
    train(
        "--model_name_or_path", tmp_path / "merit", "--architecture", "dagn", "--train_file", bank, "--learning_rate", 0
    )
    assert_close(AutoModel.from_pretrained(tmp_path / "run").encoder.state_dict(), published.roberta.state_dict())


def test_scoring_in_half_precision_does_not_round_the_weights_before_training(pretrained, bert, corpus, tmp_path):
    folder = pretrain(bert, corpus, tmp_path / "run", "--bf16_full_eval")
    assert_close(load_file(folder / "model.safetensors"), load_file(pretrained / "model.safetensors"), rtol=0, atol=0)
