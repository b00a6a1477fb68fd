"""The collator, on the rows that a Hugging Face user makes with `Dataset.map`, and in a stock Trainer."""

from functools import partial

import pytest
import torch
from datasets import Dataset
from torch.testing import assert_close
from transformers import Trainer, TrainingArguments

from data_collators import DataCollatorForFocal, Question, featurize
from modeling_focal import DagnForMultipleChoice, PlainEncoderForMultipleChoice
from tests.samples import CLERK, FERRY, HEIGHTS, NO_FACTS, QUESTIONS, RULES, as_row, batch_of, build

ALL = [*QUESTIONS, RULES]
MODELS = {
    "focal": ("bert", {"option_encoding": "separate"}),
    "shared with chains": ("roberta", {"option_encoding": "shared", "use_chains": True}),
    "dagn": ("bert", {"model_class": DagnForMultipleChoice}),
    "listed": ("llama", {"model_class": PlainEncoderForMultipleChoice}),
}


def mapped(processor, questions, *, return_tensors=None, **how):
    def encode(rows):
        texts = {name: rows[name] for name in ("context", "question", "options")}
        return processor(**texts, return_tensors=return_tensors)

    return Dataset.from_list(list(map(as_row, questions))).map(encode, new_fingerprint="mapped", **how)


def trainer_of(model, processor, features, folder, trainer=Trainer, **settings):
    args = TrainingArguments(folder, use_cpu=True, save_strategy="no", disable_tqdm=True, **settings)
    return trainer(model, args, DataCollatorForFocal(processor), features, processing_class=processor)


@pytest.mark.parametrize("name", MODELS)
def test_mapped_rows_make_the_batch_of_a_direct_call(encoders, name):
    encoder, settings = MODELS[name]
    model, processor = build(encoders(encoder), **settings)
    batched = {"batched": True, "batch_size": 3}
    for how in ({}, {"return_tensors": "pt"}, {"batched": True}, batched, batched | {"return_tensors": "pt"}):
        dataset = mapped(processor, ALL, **how)
        for form in (None, "numpy", "torch"):
            for picks in ([0, 1, 2, 3, 4], [4, 2], [3]):  # Rows of several calls, and without their longest neighbour.
                batch = DataCollatorForFocal(processor)([dataset.with_format(form)[pick] for pick in picks])
                direct = batch_of(processor, *(ALL[pick] for pick in picks))
                assert_close({name: batch[name] for name in direct}, direct)
    assert model(**batch).logits.equal(model(**direct).logits)


@pytest.mark.parametrize("dropped", [[], ["option_mask"], ["attention_mask", "option_mask"]], ids=str)
def test_trainer_predicts_mapped_rows_as_each_question_alone(bert, tmp_path, dropped):
    model, processor = build(bert)
    dataset = mapped(processor, ALL, batched=True).remove_columns(dropped)
    logits = trainer_of(model, processor, None, tmp_path, per_device_eval_batch_size=2).predict(dataset).predictions
    for row, question in zip(torch.tensor(logits), ALL, strict=True):
        assert_close(row[: len(question.options)], model(**batch_of(processor, question)).logits[0])
        assert (row[len(question.options) :] <= -100).all()


def test_a_token_or_option_that_the_user_masked_stays_masked(bert):
    _, processor = build(bert)
    direct = batch_of(processor, HEIGHTS, CLERK)
    direct["attention_mask"][:, :, 2] = direct["option_mask"][0, 1] = 0
    rows = [{name: values[number] for name, values in direct.items()} for number in range(2)]
    assert_close(DataCollatorForFocal(processor)(rows), direct)


def test_rows_of_another_processor_or_of_several_questions_are_refused(bert):
    _, processor = build(bert)
    with pytest.raises(ValueError, match="another processor"):
        DataCollatorForFocal(processor)(list(mapped(build(bert, DagnForMultipleChoice)[1], ALL, batched=True)))
    with pytest.raises(ValueError, match="holds 2 questions"):
        DataCollatorForFocal(processor)([batch_of(processor, HEIGHTS, FERRY)])
    with pytest.raises(ValueError, match="has no input_ids"):
        DataCollatorForFocal(processor)([as_row(HEIGHTS)])


SOFT = [[0.5, 0.25, 0.25, 0.0], [0.1, 0.9], [0.2, 0.3, 0.5]]


def with_labels(processor, questions, labels):
    return [row | {"labels": label} for row, label in zip(processor.features(questions), labels, strict=True)]


def test_soft_labels_give_the_cross_entropy_with_each_questions_own_options(bert):
    model, processor = build(bert, PlainEncoderForMultipleChoice)
    questions = [HEIGHTS, CLERK, NO_FACTS]
    batch = DataCollatorForFocal(processor)(with_labels(processor, questions, SOFT))
    assert_close(batch["labels"], torch.tensor([SOFT[0], [*SOFT[1], 0, 0], [*SOFT[2], 0]]))
    alone = [model(**batch_of(processor, question)).logits[0].log_softmax(0) for question in questions]
    assert_close(model(**batch).loss, -sum(torch.tensor(p) @ row for p, row in zip(SOFT, alone, strict=True)) / 3)


@pytest.mark.parametrize("accumulation", [1, 2])
def test_one_hot_labels_train_as_their_indices_do(bert, tmp_path, accumulation):
    trained = []
    for labels in ([0, 1], torch.eye(4)[:2].tolist()):
        model, processor = build(bert)
        rows = with_labels(processor, [HEIGHTS, FERRY], labels)
        sizes = {"per_device_train_batch_size": 2 // accumulation, "gradient_accumulation_steps": accumulation}
        steps = {"max_steps": 1, "optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0}
        loss = trainer_of(model, processor, rows, tmp_path, **sizes, **steps).train().training_loss
        trained.append([torch.tensor(loss), *model.parameters()])
    assert_close(*trained)


@pytest.mark.parametrize("labels", [[2.0, 1.0], ["2", "1"], torch.tensor([2.0, 1.0])], ids=str)
def test_a_whole_number_of_any_type_is_an_index(bert, labels):
    _, processor = build(bert, PlainEncoderForMultipleChoice)
    batch = DataCollatorForFocal(processor)(with_labels(processor, [HEIGHTS, CLERK], labels))
    assert_close(batch["labels"], torch.tensor([2, 1]))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        *(([0, bad], "has 2 options and the label") for bad in (0.7, float("nan"), 2, -1, "B", [0.2, 0.3, 0.5])),
        ([0, [0.5, 0.5]], "Some labels of this batch are indices"),
        ([0, None], "Only some questions"),
    ],
    ids=str,
)
def test_a_label_that_names_no_option_is_refused(bert, labels, message):
    _, processor = build(bert, PlainEncoderForMultipleChoice)
    with pytest.raises(ValueError, match=message):
        DataCollatorForFocal(processor)(with_labels(processor, [HEIGHTS, CLERK], labels))


@pytest.mark.parametrize("form", [None, "numpy", "torch"])
def test_a_users_own_columns_reach_their_loss(bert, tmp_path, form):
    model, processor = build(bert)
    own = {"weight": [0.5, 2.0], "teacher": SOFT[:2], "place": [[1, 2, 3], [4, 5, 6]], "topic": ["heights", "books"]}
    features, seen = featurize([HEIGHTS, CLERK], processor), []
    for name, values in own.items():
        features = features.add_column(name, values)

    class Watching(Trainer):
        def compute_loss(self, model, inputs, *args, **kwargs):
            seen.append(dict(inputs))
            return super().compute_loss(model, inputs, *args, **kwargs)

    direct = batch_of(processor, HEIGHTS, CLERK)
    settings = {"remove_unused_columns": False, "train_sampling_strategy": "sequential", "max_steps": 1}
    trainer_of(model, processor, features.with_format(form), tmp_path, Watching, **settings).train()
    assert seen[0].pop("topic") == own.pop("topic")
    own["teacher"] = [SOFT[0], [*SOFT[1], 0, 0]]
    assert_close(seen, [direct | {name: torch.tensor(values) for name, values in own.items()}])


def test_an_argument_of_the_backbone_is_not_ignored_as_a_column(bert):
    model, processor = build(bert)
    batch = batch_of(processor, HEIGHTS)
    with pytest.raises(TypeError, match="position_ids"):
        model(**batch, position_ids=torch.zeros_like(batch["input_ids"]))


@pytest.mark.parametrize("encode", [lambda p, q: featurize(q, p), mapped, partial(mapped, batched=True)])
def test_group_by_length_sorts_by_tokens(bert, tmp_path, encode):
    model, processor = build(bert, PlainEncoderForMultipleChoice)
    # The longer a passage, the fewer its options.
    questions = [Question(context="Ben " * 3 * n, options=list("abcdefghij"[n:]), label=0) for n in range(8)]
    settings = {"train_sampling_strategy": "group_by_length", "per_device_train_batch_size": 8}
    (batch,) = trainer_of(model, processor, encode(processor, questions), tmp_path, **settings).get_train_dataloader()
    assert batch["option_mask"].sum(1).tolist() == list(range(3, 11))
