"""Backbones whose config, attention or range of values is out of the ordinary."""

import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch.testing import assert_close
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer

from modeling_focal import FocalReasonerForMultipleChoice
from tests.modeling_focal.backbones.test_listed import own_scores, stock_model, stock_scores, untrained
from tests.samples import QUESTIONS, batch_of, build, read_jsonl


def with_tokenizer_of(folder, model, target):
    model.save_pretrained(target)
    AutoTokenizer.from_pretrained(folder).save_pretrained(target)
    return target


def test_gemma_3_with_a_vision_tower_answers_and_trains_by_its_text_model(encoders, command, train, bank, tmp_path):
    text = encoders("gemma3_text")
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = AutoConfig.for_model(
        "gemma3",
        text_config=AutoConfig.from_pretrained(text).to_dict(),
        vision_config=vision | {"image_size": 8, "patch_size": 4},
        mm_tokens_per_image=4,
    )
    torch.manual_seed(0)
    folder = with_tokenizer_of(text, AutoModelForCausalLM.from_config(config), tmp_path / "gemma3")
    expected = [pytest.approx(scores.tolist(), abs=1e-6) for scores in stock_scores(folder, "gemma3", QUESTIONS)]
    train("--model_name_or_path", folder, "--train_file", bank, "--use_lora", "--learning_rate", 0)
    for name in (folder, tmp_path / "run", tmp_path / "run/adapter"):
        assert [row["scores"] for row in read_jsonl(command("predict", name, bank, "--prove", "false"))] == expected
    assert not [name for name in AutoModel.from_pretrained(tmp_path / "run").state_dict() if "vision" in name]


def test_xlnet_has_no_limit_on_its_length_and_learns(bert, command, train, bank, tmp_path):
    sizes = {"d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 32, "dropout": 0.0}
    config = AutoConfig.for_model("xlnet", vocab_size=AutoConfig.from_pretrained(bert).vocab_size, **sizes)
    torch.manual_seed(0)
    folder = with_tokenizer_of(bert, AutoModel.from_config(config), tmp_path / "xlnet")
    flags = "--architecture plain --max_steps 30 --learning_rate 0.01 --max_seq_length 600".split()
    train("--model_name_or_path", folder, "--train_file", bank, *flags)
    rows = read_jsonl(command("predict", tmp_path / "run", bank, "--prove", "false"))
    assert [row["label"] for row in rows] == [question.label for question in QUESTIONS]


def test_an_encoder_with_flash_attention_gets_one_that_takes_our_masks(bert):
    model, processor = build(bert, option_encoding="shared")
    expected = model(**batch_of(processor, *QUESTIONS)).logits
    model.encoder.config._attn_implementation = "flash_attention_2"
    remade = FocalReasonerForMultipleChoice(model.config, model.encoder).eval()
    remade.head = model.head
    assert remade.encoder.config._attn_implementation == "sdpa"
    assert_close(remade(**batch_of(processor, *QUESTIONS)).logits, expected)


@pytest.fixture(scope="module")
def loud(encoders, tmp_path_factory):
    """Backbones whose states pass fp16's range, as the real ones' do."""
    folders = {}
    for model_type in ("t5", "gemma3_text"):
        model, _ = stock_model(encoders(model_type), model_type)
        for name, weight in model.named_parameters():
            if name.endswith("wo.weight"):
                weight.data *= 1e5
            elif name.endswith("post_feedforward_layernorm.weight"):
                weight.data += 1e5
        folders[model_type] = with_tokenizer_of(encoders(model_type), model, tmp_path_factory.mktemp(model_type))
    return folders


@pytest.mark.parametrize(
    ("model_type", "dtype", "lora"),
    [("t5", "float32", False), ("t5", "float32", True), ("t5", "float16", True), ("gemma3_text", "float32", False)],
)
def test_a_backbone_with_huge_states_trains_under_fp16(loud, model_type, dtype, lora):
    stock, _ = stock_model(loud[model_type], model_type)
    with torch.autocast("cpu", torch.float16):
        assert stock(torch.arange(5, 25)[None], labels=torch.arange(5, 25)[None]).loss.isnan()
    settings = {"shuffle_options": False, "rotate_options": False}
    expected = own_scores(*untrained(loud[model_type], **settings), QUESTIONS)
    model, processor = untrained(loud[model_type], dtype=dtype, **settings)
    if lora:
        model = get_peft_model(model, LoraConfig(target_modules=["q", "wo"], modules_to_save=["head"]))
    with torch.autocast("cpu", torch.float16):
        found, loss = own_scores(model.train(), processor, QUESTIONS), model(**batch_of(processor, *QUESTIONS)).loss
    loss.backward()
    assert_close(found, expected, atol=0.01, rtol=0)
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.grad is not None)


def test_gemma_3_is_refused_in_fp16_weights(encoders):
    with pytest.raises(ValueError, match="overflows in float16. Use --dtype bfloat16"):
        untrained(encoders("gemma3_text"), dtype="float16")
