"""The cards and pushes of transformers' own Trainer."""

import json

import pytest
from datasets import Dataset, concatenate_datasets
from huggingface_hub import ModelCard
from peft import LoraConfig, get_peft_model
from transformers import AutoModel, AutoModelForMultipleChoice, Trainer, TrainerCallback, TrainingArguments

from data_collators import DataCollatorForFocal, featurize, load_questions
from modeling_focal import PlainEncoderForMultipleChoice
from tests.focal_hub.test_lineage import OWN, assert_has_reclors_terms, card_in
from tests.focal_hub.test_publishing import answers_from_the_hub
from tests.samples import QUESTIONS, build, write_reclor


@pytest.fixture
def parts(bert):
    return build(bert, PlainEncoderForMultipleChoice)


@pytest.fixture
def reclor(parts, tmp_path):
    return featurize(load_questions(write_reclor(tmp_path / "train.json")), parts[1])


def trainer_of(model, processor, data, folder, *, model_init=None, **flags):
    args = TrainingArguments(folder, **{"max_steps": 2, "use_cpu": True, "learning_rate": 0.01} | flags)
    collator = DataCollatorForFocal(processor)
    return Trainer(model, args, collator, data, data, processing_class=processor, model_init=model_init)


def test_each_way_to_save_gives_our_card_with_the_terms_and_the_results(parts, reclor, tmp_path):
    trainer = trainer_of(*parts, reclor, run := tmp_path / "run")
    trainer.train()
    loss = trainer.evaluate()["eval_loss"]
    trainer.save_model(tmp_path / "saved")
    trainer.create_model_card(tags="mine", finetuned_from=str(tmp_path / "encoder"))
    trainer.save_model()
    parts[0].save_pretrained(tmp_path / "model")
    cards = [card_in(folder) for folder in (run, tmp_path / "saved", run / "checkpoint-2", tmp_path / "model")]
    for card in cards:
        assert_has_reclors_terms(card, ["reclor"])
        assert 'pipeline("multiple-choice", model="."' in card.text and card.data.base_model is None
        assert "None" not in card.content and str(tmp_path.parent) not in card.content
    for card in cards[:2]:
        assert [(each.dataset_type, each.metric_type, each.metric_value) for each in card.data.eval_results] == [
            ("reclor", "loss", loss)
        ]
        assert "| learning_rate | 0.01 |" in card.text
    assert "mine" in cards[0].data.tags


def test_a_card_has_the_results_of_the_weights_that_are_saved(parts, reclor, tmp_path):
    worst_is_best = {"load_best_model_at_end": True, "greater_is_better": True, "metric_for_best_model": "loss"}
    trainer = trainer_of(*parts, reclor, tmp_path, eval_strategy="steps", eval_steps=1, save_steps=1, **worst_is_best)
    trainer.train()
    trainer.create_model_card()
    (reported,) = card_in(tmp_path).data.eval_results
    assert trainer.state.best_global_step == 1
    assert reported.metric_value == pytest.approx(trainer.evaluate()["eval_loss"])

    trainer = trainer_of(*parts, reclor, tmp_path, max_steps=3, eval_strategy="steps", eval_steps=2)
    trainer.add_callback(EvaluatesOnlyAtStepTwo)
    trainer.train()
    trainer.create_model_card()
    assert card_in(tmp_path).data.eval_results is None


class EvaluatesOnlyAtStepTwo(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        control.should_evaluate = state.global_step == 2


def test_resuming_is_one_training_and_training_further_is_another(parts, reclor, tmp_path):
    processor, checkpoint = parts[1], tmp_path / "checkpoint-1"
    trainer_of(*parts, reclor, tmp_path, save_steps=1).train()
    trainer_of(model := AutoModel.from_pretrained(checkpoint), processor, reclor, tmp_path).train(str(checkpoint))
    model.save_pretrained(tmp_path / "first")

    own = featurize(QUESTIONS, processor)
    trainer = trainer_of(
        None, processor, own, tmp_path, model_init=lambda: AutoModel.from_pretrained(tmp_path / "first")
    )
    trainer.train()
    trainer.create_model_card()
    assert_has_reclors_terms(card_in(tmp_path), ["reclor", "custom"])
    assert f"\n2. {OWN}" in card_in(tmp_path).text


def test_beginning_again_with_a_smaller_batch_is_one_training(parts, reclor, tmp_path):
    failures = [RuntimeError("CUDA out of memory.")]

    class FailsOnce(TrainerCallback):
        def on_step_begin(self, *args, **kwargs):
            if failures:
                raise failures.pop()

    trainer = trainer_of(*parts, reclor, tmp_path, auto_find_batch_size=True)
    trainer.add_callback(FailsOnce)
    trainer.train()
    assert not failures
    assert_has_reclors_terms(card_in(tmp_path / "checkpoint-2"), ["reclor"])


def test_the_terms_outlast_memory_mixing_and_selecting(parts, tmp_path):
    reclor = featurize(Dataset.from_list(json.loads(write_reclor(tmp_path / "train.json").read_text())), parts[1])
    mixed = concatenate_datasets([reclor, featurize(QUESTIONS, parts[1])]).shuffle(seed=0).select(range(5))
    trainer = trainer_of(*parts, mixed, tmp_path)
    trainer.train()
    trainer.create_model_card()
    card = card_in(tmp_path)
    assert (card.data.datasets, card.data.license) == (["reclor", "custom"], "other")


def test_the_data_and_the_licence_that_a_user_names_go_into_later_cards(parts, tmp_path):
    trainer = trainer_of(*parts, featurize(QUESTIONS, parts[1]), tmp_path / "run")
    trainer.train()
    trainer.create_model_card(license="mit", dataset_tags=["org/ReClor", "org/quiz", str(tmp_path / "acme")])
    trainer.save_model()
    AutoModel.from_pretrained(tmp_path / "run").save_pretrained(tmp_path / "again")
    card = card_in(tmp_path / "again")
    assert (card.data.datasets, card.data.license) == (["org/ReClor", "org/quiz", "acme"], "mit")
    assert "non-commercial research only" in card.text


def test_trainers_earlier_card_is_set_aside_and_other_models_keep_that_card(bert, parts, reclor, tmp_path):
    ours = trainer_of(*parts, reclor, tmp_path)
    Trainer(AutoModelForMultipleChoice.from_pretrained(bert), ours.args).create_model_card()
    assert "More information needed" in (stock := (tmp_path / "README.md").read_text())
    ours.create_model_card()
    assert "## Use" in card_in(tmp_path).text and (tmp_path / "README.1.md").read_text() == stock


def test_a_peft_adapters_card_has_the_licence(parts, reclor, tmp_path):
    config = LoraConfig(target_modules=r"encoder\..*\.query", modules_to_save=["head"])
    trainer = trainer_of(get_peft_model(parts[0], config), parts[1], reclor, tmp_path)
    trainer.train()
    trainer.save_model()
    trainer.create_model_card()
    card = card_in(tmp_path)
    assert (card.data.library_name, card.data.license, card.data.datasets) == ("peft", "other", ["reclor"])


PUSHING = """
import json, sys
from huggingface_hub import hf_hub_download, list_repo_files
from transformers import Trainer, TrainingArguments
from data_collators import DataCollatorForFocal, featurize, load_questions
from modeling_focal import FocalProcessor, PlainEncoderForMultipleChoice

model = PlainEncoderForMultipleChoice.from_encoder_pretrained(sys.argv[1])
processor = FocalProcessor.from_encoder_pretrained(sys.argv[1], config=model.config)
args = TrainingArguments("run", max_steps=1, use_cpu=True, push_to_hub=True, hub_model_id="model", disable_tqdm=True)
data = featurize(load_questions("train.json"), processor)
trainer = Trainer(model, args, DataCollatorForFocal(processor), data, processing_class=processor)
trainer.train()
print(json.dumps(list_repo_files("tester/model")))
trainer.push_to_hub()
"""


def test_what_trainer_pushes_has_our_card_and_its_snippet_runs(hub, bert, tmp_path):
    write_reclor(tmp_path / "train.json")
    during_training = json.loads(hub.python("-c", PUSHING, bert).stdout.splitlines()[-1])
    assert {"README.md", "auto_model.py"} <= set(during_training)
    assert_has_reclors_terms(ModelCard(hub.repos["tester/model"]["README.md"].decode()), ["reclor"])
    printed, local = answers_from_the_hub(hub, "tester/model", tmp_path / "run")
    assert printed == local
