"""What `train` does without a recipe, and its warnings about guessing."""

import json
from types import SimpleNamespace

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import BertConfig

from focal_reasoner import loading
from focal_reasoner.cli import main
from focal_reasoner.runs.record import RunRecord
from focal_reasoner.settings import recipes
from focal_reasoner.settings.new_head import new_config
from focal_reasoner.training import run
from focal_reasoner.training.losses import beats_guessing, mean_loss
from focal_reasoner.training.starting import starting_model
from focal_reasoner.training.trainer import ReasonerTrainer
from modeling_focal import FocalReasonerConfig, FocalReasonerForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.processes import ROOT
from tests.samples import QUESTIONS, as_row, write_jsonl

DEBERTA, MINILM = "cross-encoder/nli-deberta-v3-small", "sentence-transformers/all-MiniLM-L6-v2"


@pytest.mark.parametrize(
    ("model_type", "architecture", "expected"),
    [
        ("bert", "focal", {"option_encoding": "shared", "regulariser_weight": 0.01}),
        ("deberta", "plain", {"option_encoding": "separate", "pooling": "mean"}),
        ("gpt2", "dagn", {"option_encoding": "listed"}),
    ],
)
def test_a_new_head_gets_the_defaults_that_its_backbone_allows(
    train, encoders, bank, tmp_path, model_type, architecture, expected
):
    train("--train_file", bank, "--model_name_or_path", encoders(model_type), "--architecture", architecture)
    assert json.loads((tmp_path / "run" / "config.json").read_text()).items() >= expected.items()


def test_a_recipe_gets_none_of_them_and_a_checkpoint_keeps_its_head(train, bank, tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text("seed: 1")
    settings = recipes.parse_settings([str(recipe)])
    assert (settings.training.warmup_steps, settings.run.head_learning_rate) == (0, None)
    train("--train_file", bank, recipe=recipe)
    train("--train_file", bank, "--model_name_or_path", tmp_path / "run", "--output_dir", tmp_path / "more")
    config = json.loads((tmp_path / "more" / "config.json").read_text())
    assert (config["option_encoding"], config["regulariser_weight"]) == ("separate", 0.5)


@pytest.mark.parametrize(("has_recipe", "expected"), [(False, DEBERTA), (True, MINILM)])
def test_the_backbone_when_none_is_named_is_the_one_that_the_help_shows(tmp_path, capsys, has_recipe, expected):
    (recipe := tmp_path / "mine.yaml").write_text("seed: 1")
    argv = [str(recipe)] * has_recipe
    assert recipes.parse_settings(argv).model.model_name_or_path == expected
    for flag in ("--help", "--help_all"):
        with pytest.raises(SystemExit):
            main(["train", *argv, flag])
        wanted = f"names no model takes {expected}" if has_recipe and flag == "--help" else f"(default: {expected})"
        assert wanted.replace(" ", "") in "".join(capsys.readouterr().out.split())


def test_a_run_that_began_on_an_earlier_default_backbone_keeps_it(tmp_path):
    began = {"defaults": {"flags": {"warmup_steps": 0.1}}}
    RunRecord(flags=began, data={"train": "0"}, world_size=1).write(tmp_path)
    flags = ["--output_dir", str(tmp_path)]
    for named in ([], ["--model_name_or_path", MINILM]):
        settings = recipes.parse_settings([*flags, *named])
        assert (settings.model.model_name_or_path, settings.given) == (MINILM, began)
    assert recipes.parse_settings([*flags, "--overwrite_output_dir"]).model.model_name_or_path == DEBERTA


def test_data_counts_tokens_for_the_backbone_that_train_would_take(command, bert, bank, monkeypatch):
    monkeypatch.setattr(loading, "train_defaults", lambda: {"flags": {"model_name_or_path": bert}})
    flags = ["data", bank, "--max_seq_length", 24]
    assert command(*flags) == command(*flags, "--model_name_or_path", bert)


@pytest.mark.parametrize(("rate", "heads"), [(5e-5, 5e-4), (1e-5, 1e-4), (2e-4, 5e-4), (1e-2, 1e-2)])
def test_the_heads_rate_follows_the_backbones(rate, heads):
    assert recipes.parse_settings([f"--learning_rate={rate}"]).run.head_learning_rate == pytest.approx(heads)


def test_an_unfinished_run_of_a_release_without_defaults_resumes_as_it_began(train, bank, tmp_path, monkeypatch):
    flags, folder = ["--train_file", bank, "--save_steps", 1, "--max_steps", 3], tmp_path / "run"
    with monkeypatch.context() as patch:
        patch.setattr(recipes, "_defaults", lambda _: {})
        train(*flags)
    whole, record = load_file(folder / "model.safetensors"), json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(record | {"finished": False}))
    for step in (2, 3):
        (folder / f"checkpoint-{step}" / "trainer_state.json").unlink()
    train(*flags)
    assert_close(load_file(folder / "model.safetensors"), whole, rtol=0, atol=0)


class Ablated(FocalReasonerConfig):
    model_type = "ablated"


class Retuned(Ablated):
    model_type = "retuned"
    regulariser_weight: float = 0.2
    option_encoding: str = "separate"


@pytest.mark.parametrize(
    ("config_class", "expected"),
    [(FocalReasonerConfig, (0.01, "shared")), (Ablated, (0.01, "shared")), (Retuned, (0.2, "separate"))],
)
def test_a_subclass_inherits_the_defaults_unless_it_declares_its_own(config_class, expected):
    defaults = recipes.parse_settings([]).new_head | {"head_dropout": 0.3}
    config = new_config(SimpleNamespace(config_class=config_class), BertConfig(), defaults)
    assert (config.regulariser_weight, config.option_encoding, config.head_dropout) == (*expected, 0.3)


def test_train_starts_a_subclass_with_the_stock_models_regulariser(bert, monkeypatch):
    class Model(FocalReasonerForMultipleChoice):
        config_class = Ablated

    monkeypatch.setitem(ARCHITECTURES, "ablated", Model)
    settings = recipes.parse_settings(["--model_name_or_path", bert, "--architecture", "ablated", "--use_cpu"])
    model, _ = starting_model(settings, None, trains=True)
    assert (type(model), model.config.regulariser_weight) == (Model, 0.01)


def test_the_record_has_the_values_in_force_and_a_resumed_run_keeps_its_checkpoints(train, bank, tmp_path):
    flags, folder = ["--train_file", bank, "--save_steps", 1], tmp_path / "run"
    train(*flags)
    record = json.loads((folder / "run.json").read_text())
    expected = {"regulariser_weight": 0.01, "option_encoding": "shared", "head_learning_rate": 5e-4, "seed": 42}
    assert record["values"].items() >= expected.items()

    # As a release with other defaults would have left it, and one that lacked a field.
    (folder / "run.json").write_text(json.dumps(record | {"finished": False}))
    (folder / "checkpoint-2" / "trainer_state.json").unlink()
    config = json.loads((path := folder / "checkpoint-1" / "config.json").read_text())
    del config["regulariser_weight"]
    path.write_text(json.dumps(config | {"option_encoding": "separate", "head_dropout": 0.25}))
    train(*flags)
    expected |= {"regulariser_weight": 0.5, "option_encoding": "separate", "head_dropout": 0.25}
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
