"""Where a language model's letter is read, and how symbols that its tokenizer lacks reach it."""

from dataclasses import replace

import pytest
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch.testing import assert_close
from transformers import AutoModel, AutoProcessor, PreTrainedTokenizerFast

from data_collators import Question
from modeling_focal import FocalProcessor
from modeling_focal.base.processor_checks import check_processor
from modeling_focal.checkpoints.answer_tokens import _TRIALS, chat_frame_of, possible_places
from modeling_focal.graphs.walks import Span
from modeling_focal.processing.prompt import written_prompt
from modeling_focal.processing.symbol_spelling import Spelled, spellings_for
from tests.modeling_focal.backbones.test_listed import UNEVEN, own_scores, stock_model, stock_scores, untrained
from tests.processes import ROOT
from tests.samples import read_jsonl

UNKNOWN = [Question(**row) for row in read_jsonl((ROOT / "tests/cases/unknown_tokens.jsonl").read_text("utf-8"))]


def taught_to_write(reply, folder, model_type, target):
    """Save a copy of a backbone that has learned to begin its answers so."""
    model, tokenizer = stock_model(folder, model_type)
    optimizer, written = torch.optim.Adam(model.parameters(), 0.02), tokenizer.encode(reply, add_special_tokens=False)
    for question in _TRIALS * 10:
        ids = tokenizer.encode(written_prompt(question, None))
        inputs, labels = (ids, written) if model_type == "t5" else (ids + written, [-100] * len(ids) + written)
        optimizer.zero_grad()
        model(torch.tensor([inputs]), labels=torch.tensor([labels])).loss.backward()
        optimizer.step()
    model.save_pretrained(target)
    tokenizer.save_pretrained(target)
    return target


@pytest.mark.parametrize("model_type", ["gpt2", "t5"])
@pytest.mark.parametrize("opening", ["", "("])
def test_the_letter_is_read_where_the_model_writes_it(encoders, model_type, opening, tmp_path):
    reply = " " * (model_type != "t5") + opening + "B"
    folder = taught_to_write(reply, encoders(model_type), model_type, tmp_path / "backbone")
    model, processor = untrained(folder)
    assert processor.tokenizer.decode([*model.config.answer_token_ids, model.config.letter_token_ids[1]]) == reply
    model.save_pretrained(tmp_path / "saved")
    processor.save_pretrained(tmp_path / "saved")
    loaded = AutoModel.from_pretrained(tmp_path / "saved"), AutoProcessor.from_pretrained(tmp_path / "saved")
    expected = stock_scores(folder, model_type, UNEVEN, reply=opening)
    for each in ((model, processor), loaded, untrained(tmp_path / "saved", "focal")):
        assert_close(own_scores(*each, UNEVEN), expected, atol=1e-6, rtol=0)


def pieces_tokenizer(*more):
    """Like T5's and Mistral's, it marks a space on the next token, flattens its text, and lacks most symbols."""
    known = [chr(code) for code in range(33, 127) if chr(code) not in "<^{}"]
    vocabulary = ["<unk>", "</s>", "▁", *known, "▁(", *(f"▁{each}" for each in known if each.isupper()), *more]
    tokenizer = Tokenizer(models.Unigram([(each, -1.0) for each in vocabulary], unk_id=0))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Replace("\n", " ")])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="<unk>", eos_token="</s>")


@pytest.mark.parametrize(
    ("ending", "gap", "more", "expected"),
    [
        ("[/INST]", " ", [], [["▁A"], ["▁(", "A"]]),
        ("ASSISTANT: ", "", [], [["▁A"], ["▁(", "A"]]),
        ("[/INST]", "", [], [["A"], ["(", "A"]]),
        ("[/INST]", "", [f"({chr(code)}" for code in range(65, 91)], [["A"], ["(A"]]),
        ("[/INST]", "", ["(B"], [["A"]]),
    ],
    ids=["a space before the reply", "a space ends the prompt", "no space", "joined brackets", "some joined"],
)
def test_the_template_and_the_vocabulary_say_how_a_reply_can_begin(ending, gap, more, expected):
    tokenizer = pieces_tokenizer(*more)
    tokenizer.chat_template = (
        "{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }}" + ending
        + "{% else %}" + gap + "{{ m.content }}</s>{% endif %}{% endfor %}"
    )  # fmt: skip
    found = possible_places(tokenizer, chat_frame_of(tokenizer, 2), is_encoder_decoder=False)
    assert [tokenizer.convert_ids_to_tokens([*place.lead, place.letters[0]]) for place in found] == expected


def test_a_processor_with_another_prompt_is_refused(encoders):
    model, processor = untrained(encoders("llama"))
    processor.prompt = None
    with pytest.raises(ValueError, match="has the prompt None"):
        check_processor(processor, model.config)


@pytest.fixture(scope="module")
def lacking():
    prompt = {"version": 2, "closing_token_ids": []}
    return FocalProcessor(pieces_tokenizer(), option_encoding="listed", prompt=prompt)


PAIRS = [("10²", "102"), ("x₂", "x2"), ("año", "ano"), ("中", "国"), ("p ∧ q", "p and q"), ("1½", "11/2"), ("🐈", "🐕")]


@pytest.mark.parametrize("question", [*UNKNOWN, *(Question(context="", options=pair) for pair in PAIRS)])
def test_options_that_differ_reach_the_model_as_different_tokens(lacking, question):
    (views, _), unknown = next(lacking.views([question])), lacking.tokenizer.unk_token_id
    assert views[0].option.ids != views[1].option.ids and unknown not in views[0].input_ids + views[1].input_ids


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x≤y<z", "x less than or equal to y less than z"),
        ("¬p ∨ q", "not p or q"),
        ("a =\u0338 b", "a not equal to b"),
        ("6 × 10⁻²³", "6 times 10 to the power of -23"),
        ("1½ α", "1 1/2 alpha"),
        ("Muñoz, Łukasz, Jose\u0301, soft\u00adly", "Munoz, Lukasz, Jose, softly"),
        ("Plain > text.", "Plain > text."),
    ],
)
def test_a_symbol_is_written_as_it_is_said(lacking, text, expected):
    spellings = spellings_for(lacking.tokenizer, Question(context=text, options=["Yes", "No"]))
    assert " ".join(Spelled.of(text, spellings).text.split()) == expected


def test_a_span_after_a_symbol_still_covers_its_own_words(lacking):
    question = replace(UNKNOWN[0], context="Mia ≤ Leo < Ada")
    (view, _), _ = next(lacking.views([question]))

    def words(part, start, end):
        tokens = lacking.tokenizer.convert_ids_to_tokens(view.input_ids[slice(*view.span(Span(part, start, end)))])
        return " ".join("".join(tokens).replace("▁", " ").split())

    assert [words(0, 6, 9), words(0, 10, 15), words(2, 0, 3), words(2, 6, 9)] == ["Leo", "less than Ada", "Mia", "Leo"]
