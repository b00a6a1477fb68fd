"""Questions and tiny random encoders for the tests. Nothing here needs a network."""

import json
from dataclasses import replace

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    PreTrainedTokenizerFast,
)

from data_collators import Question
from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice
from modeling_focal.chains.symbols import SymbolNetwork

HEIGHTS = Question(
    id="heights",
    context="Anna is taller than Ben. Ben is taller than Carla. She does not like him. London is a city.",
    question="Which statement must be true?",
    options=["Anna is taller than Carla.", "Carla is taller than Anna.", "Ben likes London.", "Nobody is tall at all."],
    label=0,
)
FERRY = Question(
    id="ferry",
    context="If it rains, the ferry stays in port. The ferry has left port.",
    question="What follows?",
    options=["It is raining.", "It is not raining in the old port today.", "The ferry is late.", "A storm is coming."],
    label=1,
)
CLERK = Question(id="clerk", context="Every clerk signs the book. Kim did not sign it.", options=["Yes", "No"], label=1)
NO_FACTS = Question(id="none", context="", options=["Red", "Blue", "Green"], label=2)
QUESTIONS = [HEIGHTS, FERRY, CLERK, NO_FACTS]
RULES = Question(
    id="rules",
    context="Kim is red. Kim is cold. Red, cold things are round. If someone is round, they like Bo. Kim is not big.",
    question="True, false or unknown? Kim likes Bo.",
    options=["True", "False", "Unknown"],
    label=0,
)

_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
ENCODERS = {
    "bert": _SIZES,
    "roberta": _SIZES | {"type_vocab_size": 1},
    "xlm-roberta": _SIZES | {"type_vocab_size": 1},
    "distilbert": {"dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 32},
    "albert": _SIZES | {"embedding_size": 8},
    "electra": _SIZES | {"embedding_size": 8},
    "deberta": _SIZES | {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["c2p", "p2c"]},
    "deberta-v2": _SIZES
    | {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["c2p", "p2c"]}
    | {"position_buckets": 32, "share_att_key": True, "norm_rel_ebd": "layer_norm", "pooler_hidden_size": 16},
    "mpnet": _SIZES,
    "modernbert": _SIZES
    | {"local_attention": 8, "cls_token_id": 0, "sep_token_id": 2, "bos_token_id": 0, "eos_token_id": 2},
}
_DECODER = _SIZES | {"num_key_value_heads": 1, "head_dim": 8}
LANGUAGE_MODELS = {
    **dict.fromkeys(["llama", "mistral", "qwen2", "qwen3", "gemma", "gemma3_text"], _DECODER),
    "gemma2": _DECODER | {"final_logit_softcapping": 2.0, "sliding_window": 16},
    "gpt2": {"n_embd": 16, "n_layer": 2, "n_head": 2},
    "t5": {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 3, "decoder_start_token_id": 1},
}
CHAT = "[CLS]user\n{{ messages[0].content }}[SEP]{% if add_generation_prompt %}[CLS]assistant\n{% endif %}"


def train_tokenizer(*, byte_level):
    """A RoBERTa-like or BERT-like tokenizer, small enough that some words split."""
    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    if byte_level:
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        tokenizer.post_processor = processors.RobertaProcessing(("[SEP]", 2), ("[CLS]", 0), add_prefix_space=False)
    else:
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    alphabet = pre_tokenizers.ByteLevel.alphabet() if byte_level else [chr(code) for code in range(33, 127)]
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + 91, special_tokens=specials, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([text for q in QUESTIONS for text in (q.context, q.question, *q.options)], trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        cls_token="[CLS]",
        pad_token="[PAD]",
        sep_token="[SEP]",
        unk_token="[UNK]",
        mask_token="[MASK]",
    )


def save_encoder(model_type, folder, **changes):
    """Save a tiny random backbone. Llama's and Qwen's have a chat template, and no decoder has a pad token."""
    tokenizer = train_tokenizer(byte_level=model_type in ("roberta", "deberta", "modernbert", *LANGUAGE_MODELS))
    auto = (
        AutoModelForSeq2SeqLM
        if model_type == "t5"
        else AutoModelForCausalLM
        if model_type in LANGUAGE_MODELS
        else AutoModel
    )
    if auto is AutoModelForCausalLM:
        tokenizer.pad_token, tokenizer.eos_token = None, "[SEP]"
        tokenizer.chat_template = CHAT if model_type.startswith(("llama", "qwen")) else None
    # Large weights, so that a token's state depends visibly on everything that it may see.
    config = AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        pad_token_id=1,
        max_position_embeddings=514 if model_type in LANGUAGE_MODELS else 258,
        initializer_range=0.3,
        **(ENCODERS | LANGUAGE_MODELS)[model_type] | changes,
        **({"bos_token_id": 0, "eos_token_id": 2} if model_type in LANGUAGE_MODELS else {}),
    )
    for name, value in config.to_dict().items():
        if ("dropout" in name or "pdrop" in name) and value:
            setattr(config, name, 0.0)
    torch.manual_seed(0)
    auto.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def save_entailment_model(model_type, folder, **changes):
    """Save a tiny random classifier of sentence pairs, whose second label is entailment."""
    config = AutoConfig.from_pretrained(save_encoder(model_type, folder, **changes))
    config.id2label = dict(enumerate(["contradiction", "ENTAILMENT", "neutral"]))
    config.label2id = {name: number for number, name in config.id2label.items()}
    AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    return str(folder)


def loud_model(encoder, model_class, **settings):
    """A model in eval mode, whose head is loud enough for every part of it to show."""
    torch.manual_seed(0)
    model = model_class.from_encoder_pretrained(encoder, head_dropout=0.0, **settings)
    for module in model.head.modules():
        if isinstance(module, torch.nn.Linear):
            torch.nn.init.normal_(module.weight, std=module.in_features**-0.5)
        elif isinstance(module, SymbolNetwork):
            for weight, size in ((module.output, 0.1), (module.text, 1.0)):
                torch.nn.init.normal_(weight, std=size)
    return model.eval()


def build(encoder, model_class=FocalReasonerForMultipleChoice, *, max_seq_length=None, **settings):
    model = loud_model(encoder, model_class, **settings)
    return model, FocalProcessor.from_encoder_pretrained(encoder, config=model.config, max_seq_length=max_seq_length)


def checkpoint_activations(model, *settings):
    """Switch it on, by whichever name the installed transformers has for that."""
    getattr(model, "activation_checkpointing_enable", model.gradient_checkpointing_enable)(*settings)


def batch_of(processor, *questions):
    batch = processor(
        context=[q.context for q in questions],
        question=[q.question for q in questions],
        options=[q.options for q in questions],
        return_tensors="pt",
    )
    return {**batch, "labels": torch.tensor([q.label for q in questions])}


def reordered(question, order):
    return replace(question, options=[question.options[index] for index in order], label=order.index(question.label))


def as_row(question, /, **changes):
    fields = ("id", "context", "question", "options", "label")
    return {name: getattr(question, name) for name in fields} | changes


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def read_jsonl(text):
    return [json.loads(line) for line in text.splitlines()]


def write_mutual(folder, count):
    """A split in MuTual's layout. Question n has the label n % 4, unless the folder is named test."""
    folder.mkdir(parents=True)
    (folder / ".DS_Store").write_bytes(b"\0\xff")
    for number in range(1, count + 1):
        row = {
            "answers": " " if folder.name == "test" else "ABCD"[number % 4],
            "options": [f"m : {option.lower()}" for option in FERRY.options],
            "article": f"m : is ferry {number} late ? f : no , it is n't .",
            "id": f"{folder.name}_{number}",
        }
        (folder / f"{folder.name}_{number}.txt").write_text(json.dumps(row))
    return folder


def write_reclor(path, questions=(HEIGHTS, FERRY)):
    """Questions of our own, in ReClor's layout and with its ids."""
    rows = [
        {
            "context": q.context,
            "question": q.question,
            "answers": q.options,
            "label": q.label,
            "id_string": f"train_{n}",
        }
        for n, q in enumerate(questions)
    ]
    path.write_text(json.dumps(rows))
    return path
