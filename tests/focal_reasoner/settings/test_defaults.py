"""The defaults, which are the same for every way in, and `train`'s warnings about guessing."""

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import AutoConfig, TrainingArguments, set_seed

from data_collators import DataCollatorForFocal, featurize, load_questions
from focal_reasoner import loading
from focal_reasoner.cli import main
from focal_reasoner.runs.record import RunRecord
from focal_reasoner.settings import recipes
from focal_reasoner.training import run, study
from focal_reasoner.training.initial_model import initial_model
from focal_reasoner.training.loss_monitoring import beats_guessing, mean_loss
from focal_reasoner.training.trainer import ReasonerTrainer
from modeling_focal import FocalProcessor, FocalReasonerConfig, FocalReasonerForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.checkpoints.adapter import config_settings
from tests.processes import ROOT
from tests.samples import QUESTIONS, as_row, write_jsonl

DEBERTA, MINILM = "cross-encoder/nli-deberta-v3-small", "sentence-transformers/all-MiniLM-L6-v2"
OTHER_RULE = {"times": 3, "ceiling": 1}


@pytest.mark.parametrize(
    ("model_type", "architecture", "expected"),
    [
        ("bert", "focal", {"option_encoding": "separate", "regulariser_weight": 0.01}),
        ("deberta", "plain", {"option_encoding": "separate", "pooling": "mean"}),
        ("gpt2", "dagn", {"option_encoding": "listed"}),
    ],
)
def test_flags_a_file_and_python_train_the_same_model(
    train, encoders, bank, tmp_path, model_type, architecture, expected
):
    words = {"architecture": architecture, "train_file": str(bank), "max_steps": 3, "save_strategy": "no"}
    backbone = encoders(model_type)
    (recipe := tmp_path / "mine.json").write_text(json.dumps(words))
    train("--model_name_or_path", backbone, "--max_steps", 3, "--output_dir", tmp_path / "file", recipe=recipe)
    train("--model_name_or_path", backbone, *recipes.as_flags(words))

    set_seed(42)
    model = ARCHITECTURES[architecture].from_encoder_pretrained(backbone)
    processor = FocalProcessor.from_encoder_pretrained(backbone, config=model.config)
    trainer = ReasonerTrainer(
        model,
        TrainingArguments(tmp_path / "python", max_steps=3, warmup_steps=0.1, save_strategy="no", use_cpu=True),
        train_dataset=featurize(load_questions(bank), processor),
        data_collator=DataCollatorForFocal(processor),
        processing_class=processor,
    )
    trainer.train()
    trainer.save_model()
    assert sorted({group["initial_lr"] for group in trainer.optimizer.param_groups}) == pytest.approx([5e-5, 5e-4])

    flags, *others = (tmp_path / name for name in ("run", "file", "python"))
    assert head_of(flags).items() >= expected.items()
    for folder in others:
        assert head_of(folder) == head_of(flags)
        assert_close(load_file(folder / "model.safetensors"), load_file(flags / "model.safetensors"), rtol=0, atol=1e-7)


def head_of(folder):
    return config_settings(AutoConfig.from_pretrained(folder)) | {"encoder_config": None}


def test_a_checkpoint_keeps_its_head_in_further_training(train, bank, tmp_path):
    train("--train_file", bank, "--option_encoding", "shared", "--config_overrides", "regulariser_weight=0.5")
    train("--train_file", bank, "--model_name_or_path", tmp_path / "run", "--output_dir", tmp_path / "more")
    assert head_of(tmp_path / "more").items() >= {"option_encoding": "shared", "regulariser_weight": 0.5}.items()


@pytest.mark.parametrize(
    ("architecture", "field", "former", "today"),
    [("focal", "regulariser_weight", 0.5, 0.01), ("plain", "pooling", "first", "mean")],
)
def test_a_stored_config_that_lacks_a_field_has_its_former_default(tmp_path, architecture, field, former, today):
    config_class = ARCHITECTURES[architecture].config_class
    stored = config_class().to_dict()
    assert stored.pop(field) == today
    (path := tmp_path / "config.json").write_text(json.dumps(stored))
    loaded = [AutoConfig.from_pretrained(tmp_path), config_class.from_pretrained(tmp_path)]
    assert {getattr(config, field) for config in [*loaded, config_class.from_json_file(path)]} == {former}


def shipped_runs():
    yield from ([path.stem] for path in sorted(ROOT.glob("recipes/*.yaml")) if path.stem != "defaults")
    for path in sorted(ROOT.glob("recipes/studies/*.yaml")):
        if path.stem != "default-backbone":  # It is about the defaults.
            yield from (study._flags(each, path, None) for each in study._read_study(path)[1].values())


def test_no_shipped_recipe_or_study_relies_on_a_default_of_ours(monkeypatch):
    for argv in shipped_runs():
        found = []
        for defaults in (
            {},
            {"flags": {"model_name_or_path": "x", "warmup_steps": 7}, "head_learning_rate": OTHER_RULE},
        ):
            monkeypatch.setattr(recipes, "train_defaults", lambda defaults=defaults: defaults)
            settings = recipes.parse_settings([*argv, "--data_dir", "data", "--use_cpu"])
            found.append((settings.model, settings.run.head_learning_rate, settings.training.warmup_steps))
        assert found[0] == found[1], argv
        flags = settings.model
        assert flags.option_encoding or "flan" in argv[0] or "qwen" in argv[0], argv
        architecture = "plain" if argv == ["merit-small"] else flags.architecture or "focal"
        for field in ARCHITECTURES[architecture].config_class.former_defaults:
            assert f"{field}=" in flags.config_overrides, argv


@pytest.mark.parametrize("has_recipe", [False, True])
def test_the_backbone_when_none_is_named_is_the_one_that_the_help_shows(tmp_path, capsys, has_recipe):
    (recipe := tmp_path / "mine.yaml").write_text("seed: 1")
    argv = [str(recipe)] * has_recipe
    assert recipes.parse_settings(argv).model.model_name_or_path == DEBERTA
    for flag in ("--help", "--help_all"):
        with pytest.raises(SystemExit):
            main(["train", *argv, flag])
        assert f"(default:{DEBERTA})" in "".join(capsys.readouterr().out.split())


def test_a_run_that_began_on_an_earlier_default_backbone_keeps_it(tmp_path):
    began = {"defaults": {"flags": {"warmup_steps": 0.1}}}
    RunRecord(flags=began, data={"train": "0"}, world_size=1).write(tmp_path)
    flags = ["--output_dir", str(tmp_path)]
    for named in ([], ["--model_name_or_path", MINILM]):
        settings = recipes.parse_settings([*flags, *named])
        assert (settings.model.model_name_or_path, settings.given) == (MINILM, began)
    assert recipes.parse_settings([*flags, "--overwrite_output_dir"]).model.model_name_or_path == DEBERTA
    # It has no checkpoint, so a run with other flags may take its folder, and owes it nothing.
    assert recipes.parse_settings([*flags, "--seed", "1"]).model.model_name_or_path == DEBERTA


def test_data_counts_tokens_for_the_backbone_that_train_would_take(command, bert, bank, monkeypatch):
    monkeypatch.setattr(loading, "train_defaults", lambda: {"flags": {"model_name_or_path": bert}})
    flags = ["data", bank, "--max_seq_length", 24]
    assert command(*flags) == command(*flags, "--model_name_or_path", bert)


@pytest.mark.parametrize(("rate", "heads"), [(5e-5, 5e-4), (1e-5, 1e-4), (2e-4, 5e-4), (1e-2, 1e-2)])
def test_the_heads_rate_follows_the_backbones(rate, heads):
    assert recipes.parse_settings([f"--learning_rate={rate}"]).run.head_learning_rate == pytest.approx(heads)


# By recipe: the `flags` that the release before the one set of defaults recorded, and what its run amounted to.
WITHOUT_DEFAULTS = "--warmup_steps 0 --head_learning_rate_factor 1 --option_encoding separate --config_overrides "
OLD_DEFAULTS = {
    "flags": {"model_name_or_path": DEBERTA, "warmup_steps": 0.1},
    "head_learning_rate": {"times": 10, "ceiling": 5e-4},
    "new_head": {"option_encoding": "shared", "focal": {"regulariser_weight": 0.01}, "plain": {"pooling": "mean"}},
}
DISTILBERT = {"architecture": "plain", "max_seq_length": 256, "total_batch_size": 16, "num_train_epochs": 10.0}
DISTILBERT |= {"learning_rate": 2e-5, "warmup_steps": 0.1, "weight_decay": 0.01, "logging_steps": 50.0}
BEGUN_EARLIER = {
    "mine.yaml": ({"seed": 1}, WITHOUT_DEFAULTS + "regulariser_weight=0.5"),
    "reclor-distilbert": (DISTILBERT | {"eval_strategy": "epoch"}, ""),
    None: ({"defaults": OLD_DEFAULTS}, "--option_encoding shared"),
}


@pytest.mark.parametrize("checkpoints", [1, 0])
@pytest.mark.parametrize("recipe", BEGUN_EARLIER)
def test_a_run_that_an_earlier_release_began_ends_with_its_own_values(
    train, bert, bank, tmp_path, monkeypatch, recipe, checkpoints
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(f"seed: 1\noutput_dir: {tmp_path / 'run'}")
    (recorded, spelt_out), folder = BEGUN_EARLIER[recipe], tmp_path / "run"
    flags = ["--train_file", bank, "--validation_file", bank, "--max_steps", 3, "--save_strategy", "steps"]
    flags += ["--save_steps", 1, "--save_total_limit", 3]
    train(*flags, *spelt_out.split(), recipe=recipe)
    whole, record = load_file(folder / "model.safetensors"), json.loads((folder / "run.json").read_text())
    recorded = recorded | {"model_name_or_path": bert, "use_cpu": True, "max_steps": 3}
    recorded |= {"save_steps": 1.0, "save_total_limit": 3}
    (folder / "run.json").write_text(json.dumps(record | {"flags": recorded, "finished": False}))
    (folder / "model.safetensors").unlink()
    for step in range(checkpoints + 1, 4):
        shutil.rmtree(folder / f"checkpoint-{step}")

    train(*flags, recipe=recipe)
    assert_close(load_file(folder / "model.safetensors"), whole, rtol=0, atol=0)
    assert json.loads((folder / "run.json").read_text())["values"] == record["values"]


def test_a_value_that_one_run_states_and_another_had_by_default_is_no_difference():
    old = RunRecord(flags={}, data={}, world_size=1, values={"option_encoding": "separate", "regulariser_weight": 0.5})
    pins = {"model_name_or_path": MINILM, "warmup_steps": 0, "head_learning_rate_factor": 1, "defaults": OLD_DEFAULTS}
    pins |= {"option_encoding": "separate", "config_overrides": "regulariser_weight=0.50"}
    assert not old.differences(replace(old, flags=pins, values={}))
    others = {"defaults": OLD_DEFAULTS, "option_encoding": "shared", "config_overrides": "regulariser_weight=0"}
    assert set(old.differing_flags(replace(old, flags=others, values={}))) == {
        *("model_name_or_path", "warmup_steps", "head_learning_rate_factor", "option_encoding"),
        "config_overrides regulariser_weight",
    }


class Ablated(FocalReasonerConfig):
    model_type = "ablated"


class Retuned(Ablated):
    model_type = "retuned"
    regulariser_weight: float = 0.2
    option_encoding: str = "shared"


@pytest.mark.parametrize(
    ("own_config", "model_type", "expected"),
    [(Ablated, "bert", (0.01, "separate")), (Retuned, "bert", (0.2, "shared")), (Retuned, "gpt2", (0.2, "listed"))],
)
def test_a_subclass_inherits_the_defaults_unless_it_declares_its_own(
    encoders, monkeypatch, own_config, model_type, expected
):
    class Model(FocalReasonerForMultipleChoice):
        config_class = own_config

    monkeypatch.setitem(ARCHITECTURES, "mine", Model)
    backbone = encoders(model_type)
    settings = recipes.parse_settings(["--model_name_or_path", backbone, "--architecture", "mine", "--use_cpu"])
    for model in (initial_model(settings, None, trains=True)[0], Model.from_encoder_pretrained(backbone)):
        assert (type(model), model.config.regulariser_weight, model.config.option_encoding) == (Model, *expected)


def test_the_record_has_the_values_in_force_and_a_resumed_run_keeps_its_checkpoints(train, bank, tmp_path):
    flags, folder = ["--train_file", bank, "--save_steps", 1], tmp_path / "run"
    train(*flags)
    record = json.loads((folder / "run.json").read_text())
    expected = {"regulariser_weight": 0.01, "option_encoding": "separate", "head_learning_rate": 5e-4, "seed": 42}
    assert record["values"].items() >= expected.items()

    # As a release with other defaults would have left it, and one that lacked a field.
    (folder / "run.json").write_text(json.dumps(record | {"finished": False}))
    (folder / "checkpoint-2" / "trainer_state.json").unlink()
    config = json.loads((path := folder / "checkpoint-1" / "config.json").read_text())
    del config["regulariser_weight"]
    path.write_text(json.dumps(config | {"option_encoding": "shared", "head_dropout": 0.25}))
    train(*flags)
    expected |= {"regulariser_weight": 0.5, "option_encoding": "shared", "head_dropout": 0.25}
    assert json.loads((folder / "run.json").read_text())["values"].items() >= expected.items()


def test_a_run_whose_model_was_not_saved_does_not_count_as_finished(train, bank, tmp_path, monkeypatch):
    monkeypatch.setattr(ReasonerTrainer, "save_model", lambda *args, **kwargs: None)
    with pytest.raises(SystemExit, match="saved no whole model"):
        train("--train_file", bank, "--save_strategy", "no", "--architecture", "plain")
    assert not json.loads((tmp_path / "run" / "run.json").read_text())["finished"]


def test_a_run_that_ends_at_chance_is_flagged_with_default_logging(train, caplog):
    train("--train_file", ROOT / "tests/cases/chance_not_flagged.jsonl", "--learning_rate", 1e-9, "--max_steps", -1)
    assert "learned next to nothing" in caplog.text


@pytest.mark.parametrize(
    ("loss", "accuracy", "questions", "expected"),
    [(1.32, 0.368, 600, True), (1.38, 0.368, 600, False), (1.32, 0.29, 600, False), (1.32, 0.6, 5, False)],
)
def test_only_clear_validation_scores_beat_guessing(loss, accuracy, questions, expected):
    assert beats_guessing(loss, accuracy, [4] * questions) is expected


@pytest.mark.parametrize("is_clear", [False, True])
def test_clear_validation_scores_outweigh_the_last_losses(train, bank, tmp_path, caplog, monkeypatch, is_clear):
    monkeypatch.setattr(run, "beats_guessing", lambda *_: is_clear)
    train("--train_file", bank, "--validation_file", bank, "--learning_rate", 1e-9, "--architecture", "plain")
    flagged = json.loads((tmp_path / "run" / "run.json").read_text())["learned_nothing"]
    assert flagged == ("next to nothing" in caplog.text) != is_clear


def test_a_run_that_learns_is_flagged_only_for_a_trivial_validation_score(train, bank, tmp_path, caplog):
    flags = ["--train_file", bank, "--learning_rate", 5e-3, "--max_steps", 30, "--architecture", "plain"]
    train(*flags, "--validation_file", bank)
    assert "guessing" not in caplog.text
    wrong = write_jsonl(tmp_path / "wrong.jsonl", [as_row(q, label=int(not q.label)) for q in QUESTIONS])
    train(*flags, "--validation_file", wrong, "--overwrite_output_dir")
    assert "no better than guessing by majority label, which gives 75.0%" in caplog.text
    assert "next to nothing" not in caplog.text


def test_logged_losses_are_weighted_by_their_steps():
    state = SimpleNamespace(
        log_history=[{"step": 6, "loss": 2.0}, {"step": 6, "eval_loss": 9}, {"step": 8, "loss": 1.0}]
    )
    assert (mean_loss(state, "loss"), mean_loss(state, "loss", after=4), mean_loss(state, "other")) == (1.75, 1.5, None)
