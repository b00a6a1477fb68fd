"""Language models as backbones, against a direct call of the stock model."""

from dataclasses import replace
from string import ascii_uppercase

import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch.testing import assert_close
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoProcessor, AutoTokenizer
from transformers.models.t5.modeling_t5 import T5Attention

from data_collators import DataCollatorForFocal
from modeling_focal import FocalProcessor
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.backbones import language_model
from modeling_focal.backbones.t5_attention import OneQueryAttention
from modeling_focal.base import config as config_module
from modeling_focal.base.inputs import CLOSING, LETTER, OPTION
from modeling_focal.base.processor_checks import check_processor
from tests.samples import CLERK, FERRY, HEIGHTS, LANGUAGE_MODELS, QUESTIONS, RULES, batch_of, build, reordered

UNEVEN = [*QUESTIONS, replace(RULES, context=RULES.context * 3)]


def untrained(folder, architecture="plain", *, max_seq_length=None, **settings):
    model = ARCHITECTURES[architecture].from_encoder_pretrained(folder, **settings).eval()
    return model, FocalProcessor.from_encoder_pretrained(folder, config=model.config, max_seq_length=max_seq_length)


@torch.no_grad()
def stock_logits(model, tokenizer, q, options, *, reply=""):
    """The stock model's logits for the letters of one prompt, after it has written `reply`."""
    lines = [f"{q.context}\n"] * bool(q.context) + [f"Question: {q.question}"] * bool(q.question) + ["Options:"]
    text = "\n".join([*lines, *(f"({a}) {b}" for a, b in zip(ascii_uppercase, options, strict=False)), "Answer:"])
    is_t5 = model.config.is_encoder_decoder
    ids, gap = tokenizer.encode(text), "" if is_t5 else " "
    if tokenizer.chat_template:
        chat = [{"role": "user", "content": text}]
        ids, gap = tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"], ""
    replies = [tokenizer.encode(gap + reply + a, add_special_tokens=False) for a in ascii_uppercase[: len(options)]]
    lead = replies[0][:-1]
    start = {"decoder_input_ids": torch.tensor([[1, *lead]])} if is_t5 else {}
    return model(torch.tensor([ids if is_t5 else ids + lead]), **start).logits[0, -1, [each[-1] for each in replies]]


def stock_model(folder, model_type):
    auto = AutoModelForSeq2SeqLM if model_type == "t5" else AutoModelForCausalLM
    return auto.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def stock_scores(folder, model_type, questions, *, reply="", last=()):
    """The stock model's probabilities, from its mean logits over the rotations of the sorted options."""
    stock, found = stock_model(folder, model_type), []
    for q in questions:
        free = sorted(set(q.options) - set(last))
        orders = [[*free[turn:], *free[:turn], *last] for turn in range(len(free))]
        logits = [stock_logits(*stock, q, o, reply=reply)[[o.index(each) for each in q.options]] for o in orders]
        found.append(torch.stack(logits).mean(0).softmax(0))
    return found


def own_scores(model, processor, questions):
    logits = model(**batch_of(processor, *questions)).logits
    return [row[: len(q.options)].softmax(0) for row, q in zip(logits, questions, strict=True)]


@pytest.mark.parametrize("model_type", LANGUAGE_MODELS)
def test_untrained_it_is_the_stock_model_and_stays_so_when_saved(encoders, model_type, tmp_path):
    model, processor = untrained(encoders(model_type), "focal")
    expected = stock_scores(encoders(model_type), model_type, UNEVEN)
    assert model.config.option_encoding == "listed" and expected[0].std() > 1e-4
    assert_close(own_scores(model, processor, UNEVEN), expected, atol=1e-6, rtol=0)
    vocabulary = model.config.encoder_config.vocab_size
    assert sum(vocabulary in weight.shape for weight in model.state_dict().values()) == 1
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path), AutoProcessor.from_pretrained(tmp_path)
    assert_close(own_scores(*loaded, UNEVEN), expected, atol=1e-6, rtol=0)


@pytest.mark.parametrize("model_type", ["llama", "t5"])
@pytest.mark.parametrize(
    ("architecture", "settings"), [*((name, {}) for name in ARCHITECTURES), ("focal", {"use_chains": True})]
)
def test_every_head_starts_silent_and_then_learns(encoders, model_type, architecture, settings):
    model, processor = untrained(encoders(model_type), architecture, **settings)
    expected, batch = stock_scores(encoders(model_type), model_type, UNEVEN), batch_of(processor, RULES, CLERK)
    assert_close(own_scores(model, processor, UNEVEN), expected, atol=1e-5, rtol=0)
    optimizer, losses = torch.optim.Adam(model.head.parameters(), 0.01), []
    for _ in range(4):
        optimizer.zero_grad()
        losses.append((output := model(**batch)).answer_loss.item())
        output.loss.backward()
        optimizer.step()
    assert losses[-1] < losses[0]
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


@pytest.mark.parametrize("model_type", ["gpt2", "t5"])
def test_training_deals_the_options_to_the_letters_by_the_seed(encoders, model_type):
    model, processor = build(encoders(model_type), ARCHITECTURES["plain"], rotate_options=False)
    orders = [[a, b, 3 - a - b] for a in range(3) for b in range(3) if a != b]
    by_order = [own_scores(model, processor, [reordered(RULES, o)])[0][torch.tensor(o).argsort()] for o in orders]

    def dealt(seed):
        torch.manual_seed(seed)
        scores = own_scores(model.train(), processor, [RULES, HEIGHTS])[0]
        (order,) = [number for number, each in enumerate(by_order) if torch.allclose(scores, each, atol=1e-5)]
        return order

    assert len({dealt(seed) for seed in range(30)}) == 6 and dealt(3) == dealt(3)
    model.config.shuffle_options = False
    assert {dealt(seed) for seed in range(5)} == {0}


@pytest.mark.parametrize("length", [75, 90, 120])
def test_truncation_keeps_every_letter_and_the_cue(encoders, length):
    def parts(processor, *segments):
        (row,) = processor.features([HEIGHTS])
        views = [zip(*view, strict=True) for view in zip(row["input_ids"], row["segment_ids"], strict=True)]
        return [[token for token, segment in view if segment in segments] for view in views]

    (model, whole), (_, cut) = untrained(encoders("llama")), untrained(encoders("llama"), max_seq_length=length)
    assert parts(cut, LETTER, CLOSING) == parts(whole, LETTER, CLOSING) and all(parts(cut, OPTION))
    assert model(**batch_of(cut, HEIGHTS), output_hidden_states=True).hidden_states[0].shape[1] == length


def test_a_length_too_short_for_the_letters_is_refused(encoders):
    with pytest.raises(ValueError, match="'ferry' needs .* Raise --max_seq_length from 20"):
        untrained(encoders("t5"), max_seq_length=20)[1].features([FERRY])


@pytest.mark.parametrize("model_type", ["llama", "t5"])
def test_nodes_cover_their_words_and_a_special_token_in_the_text_is_none(encoders, model_type):
    _, processor = untrained(encoders(model_type), "focal")
    question = replace(HEIGHTS, context=f"[SEP] {HEIGHTS.context}")
    (row, clean), (graphs,) = processor.features([question, HEIGHTS]), processor.graphs([question])
    assert row["input_ids"][0].count(2) == clean["input_ids"][0].count(2)
    for option, graph, ids, spans in zip(question.options, graphs, row["input_ids"], row["node_spans"], strict=True):
        words = [
            (question.context, question.question, option)[node.part][node.start : node.end] for node in graph.nodes
        ]
        assert [processor.tokenizer.decode(ids[start:end]).strip() for start, end in spans][1:] == words[1:]


def test_a_wide_backbone_gets_a_narrower_head(encoders, monkeypatch):
    for module in (config_module, language_model):
        monkeypatch.setattr(module, "WIDEST_HEAD", 6)
    model, processor = build(encoders("llama"), use_chains=True)
    assert model.head.score.in_features == 12 and model(**batch_of(processor, RULES)).loss.isfinite()


@pytest.mark.parametrize("width", [1152, 2048, 3584])
def test_narrowing_gives_what_adaptive_pooling_does(width):
    states = torch.randn(2, 3, width, generator=torch.Generator().manual_seed(0))
    pooled = torch.nn.functional.adaptive_avg_pool1d(states, 1024)
    with torch.profiler.profile() as profile:
        assert_close(language_model.to_head_states(states), torch.nn.functional.layer_norm(pooled, [1024]))
    assert not [event.name for event in profile.events() if "pool" in event.name]


def test_a_processor_of_another_encoding_is_refused(encoders):
    (listed, own), (separate, other) = (untrained(encoders("gpt2"), option_encoding=e) for e in ("listed", "separate"))
    for processor, model in ((other, listed), (own, separate)):
        with pytest.raises(ValueError, match="option encoding"):
            check_processor(processor, model.config)


def test_peft_may_not_leave_a_new_head_out_of_its_adapter(bert, trained):
    model, processor = untrained(bert)
    batch, targets = batch_of(processor, FERRY), r"encoder\..*\.query"
    with pytest.raises(ValueError, match='modules_to_save=\\["head"\\]'):
        get_peft_model(model, LoraConfig(target_modules=targets)).train()(**batch)
    with_head = get_peft_model(untrained(bert)[0], LoraConfig(target_modules=targets, modules_to_save=["head"]))
    assert with_head.train()(**batch).loss.requires_grad
    stored = get_peft_model(AutoModel.from_pretrained(trained), LoraConfig(target_modules=targets))
    assert stored.train()(**batch_of(AutoProcessor.from_pretrained(trained), FERRY)).loss.requires_grad


def test_the_collator_takes_label_as_well_as_labels(bert):
    _, processor = untrained(bert)
    assert DataCollatorForFocal(processor)([processor.features([FERRY])[0] | {"label": 2}])["labels"].tolist() == [2]


@pytest.mark.parametrize(("adapted", "is_cheaper"), [([], True), (["q", "v", "o"], True), (["k"], False)])
def test_t5s_one_query_gives_the_stock_scores_and_gradients_for_less(encoders, adapted, is_cheaper, monkeypatch):
    model, processor = untrained(encoders("t5"))
    if adapted:
        model = get_peft_model(model, LoraConfig(target_modules=adapted, init_lora_weights=False)).eval()
    weights = [weight for name, weight in model.named_parameters() if weight.requires_grad and "head." not in name]

    def measure():
        with FlopCounterMode(display=False) as counter:
            output = model(**batch_of(processor, FERRY, CLERK))
        return [output.logits, *torch.autograd.grad(output.loss, weights)], counter.get_total_flops()

    found, cost = measure()
    monkeypatch.setattr(OneQueryAttention, "forward", T5Attention.forward)
    expected, stock_cost = measure()
    assert_close(found, expected, atol=1e-4, rtol=1e-4)
    assert (cost < stock_cost) == is_cheaper
