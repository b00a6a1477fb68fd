from dataclasses import replace

import pytest

from modeling_focal import PlainEncoderForMultipleChoice
from modeling_focal.text.parsing import load_parser
from tests.samples import FERRY, HEIGHTS, batch_of, build


@pytest.fixture(params=["bert", "roberta"])
def encoder(request, encoders):
    return encoders(request.param)


def squeezed(processor, ids):
    return processor.tokenizer.decode(ids, skip_special_tokens=True).replace(" ", "").lower()


def parts(processor, batch, option=0):
    ids, segments = batch["input_ids"][0, option], batch["segment_ids"][0, option]
    return [squeezed(processor, ids[segments == segment]) for segment in (1, 2, 3)]


def nodes(processor, batch, option=0):
    ids = batch["input_ids"][0, option]
    return [squeezed(processor, ids[start:end]) for start, end in batch["node_spans"][0, option].tolist() if end]


@pytest.mark.parametrize("asked", [FERRY.question, ""])
def test_a_view_is_what_the_tokenizer_makes_of_the_pair(encoder, asked):
    _, processor = build(encoder)
    batch = batch_of(processor, replace(FERRY, question=asked))
    for index, option in enumerate(FERRY.options):
        expected = processor.tokenizer(FERRY.context, f"{asked} {option}".strip(), return_token_type_ids=True)
        real = batch["attention_mask"][0, index].bool()
        assert batch["input_ids"][0, index, real].tolist() == expected["input_ids"]
        if any(expected["token_type_ids"]):
            assert (batch["segment_ids"][0, index, real] >= 2).long().tolist() == expected["token_type_ids"]


def test_nodes_cover_their_own_occurrence_of_a_repeated_word(encoder):
    _, processor = build(encoder)
    question = replace(
        FERRY, context="Ben likes Anna.Anna likes Ben.", question="Who likes Ben?", options=["Anna is singing.", "No"]
    )
    batch = batch_of(processor, question)
    assert nodes(processor, batch) == "ben likes anna anna likes ben who likes ben anna issinging".split()
    starts = batch["node_spans"][0, 0, :, 0].tolist()
    assert starts == sorted(set(starts))


def test_truncation_takes_the_context_then_the_question_then_the_option(encoder):
    whole = batch_of(processor := build(encoder)[1], HEIGHTS)
    context, asked, option = parts(processor, whole)
    count = [(whole["segment_ids"][0, 0] == segment).sum().item() for segment in range(4)]
    length = whole["attention_mask"][0, 0].sum().item()
    tokens_of_context = len(processor.tokenizer.tokenize(HEIGHTS.context))

    def cut_by(tokens):
        processor.max_seq_length = length - tokens
        batch = batch_of(processor, HEIGHTS)
        assert batch["input_ids"].shape[-1] == processor.max_seq_length
        return parts(processor, batch)

    assert cut_by(1) == [context[:-1], asked, option]
    assert cut_by(tokens_of_context + 1) == ["", asked[:-1], option]
    assert cut_by(tokens_of_context + count[2] + 1) == ["", "", option[:-1]]


def test_a_dialogue_keeps_its_last_turns_and_the_graph_loses_the_rest(encoder):
    _, processor = build(encoder)
    kept = "f : the ferry is late ."
    question = replace(FERRY, context=f"m : i like the book . {kept}", question="", options=["No", "No"])
    processor.max_seq_length = len(processor.tokenizer(f" {kept}", "No")["input_ids"])
    batch = batch_of(processor, question)
    assert parts(processor, batch)[0] == kept.replace(" ", "")
    assert nodes(processor, batch) == ["theferry", "is", "late"]
    assert batch["supernodes"][0, 0].tolist() == [[0, 1, 2]]
    assert batch["node_edges"][0, 0, :, :2].max() == 2
    assert batch["supernode_edges"][0, 0, :, :2].max() == 1


def test_under_shared_all_options_keep_the_same_context(encoder):
    contexts = {}
    for encoding in ("shared", "separate"):
        _, processor = build(encoder, option_encoding=encoding, max_seq_length=36)
        batch = batch_of(processor, FERRY)
        assert batch["input_ids"].shape[-1] == 36
        contexts[encoding] = {parts(processor, batch, option)[0] for option in range(4)}
    assert len(contexts["shared"]) == 1 < len(contexts["separate"])


def test_a_special_token_in_the_users_text_stays_text(encoder):
    _, processor = build(encoder)
    batch = batch_of(processor, replace(FERRY, context="Press [SEP] or [PAD]."))
    assert parts(processor, batch)[0] == "press[sep]or[pad]."


def test_each_distinct_text_is_parsed_once(bert, monkeypatch):
    _, processor = build(bert)
    parser, seen = load_parser("en_core_web_sm", entities=False), []
    tokenise = parser._tokenise
    monkeypatch.setattr(parser, "_tokenise", lambda text, how: seen.append(text.text) or tokenise(text, how))
    batch_of(processor, FERRY, FERRY)
    assert sorted(seen) == sorted([FERRY.context, FERRY.question, *FERRY.options])


def test_the_plain_model_gets_no_graph_and_focal_refuses_its_batch(bert):
    batch = batch_of(build(bert, PlainEncoderForMultipleChoice)[1], FERRY)
    assert set(batch) == {"input_ids", "attention_mask", "segment_ids", "option_mask", "labels"}
    with pytest.raises(ValueError, match="needs a graph"):
        build(bert)[0](**batch)


@pytest.mark.parametrize("options", [["Only"], ["Many"] * 27, "Yes"])
def test_options_outside_the_limits_are_refused(bert, options):
    with pytest.raises(ValueError, match="2 to 26|one text per option"):
        build(bert)[1](context="Text.", options=options)


@pytest.mark.parametrize(("model_type", "limit"), [("bert", 258), ("roberta", 256)])
def test_the_length_defaults_to_what_the_encoder_takes_and_cannot_exceed_it(encoders, model_type, limit):
    model, processor = build(encoders(model_type), option_encoding="shared")
    batch = batch_of(processor, replace(FERRY, context=FERRY.context * 30))
    assert batch["input_ids"].shape[-1] == limit
    assert model(**batch).loss.isfinite()
    with pytest.raises(ValueError, match=f"takes {limit} tokens"):
        build(encoders(model_type), max_seq_length=limit + 1)
