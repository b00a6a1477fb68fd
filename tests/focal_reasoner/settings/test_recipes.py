import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from focal_reasoner.settings.recipes import parse_settings
from focal_reasoner.training.batch_size import set_total_batch_size
from tests.samples import write_mutual

RECIPES = Path(__file__).parents[3] / "recipes"
PAPER = {
    "reclor-roberta-large": ("FacebookAI/roberta-large", 8e-6, 384, 2),
    "reclor-deberta-xlarge": ("microsoft/deberta-xlarge", 8e-6, 384, 2),
    "logiqa-roberta-large": ("FacebookAI/roberta-large", 8e-6, 256, 3),
    "logiqa-deberta-xlarge": ("microsoft/deberta-xlarge", 8e-6, 256, 3),
    "mutual-roberta-base": ("FacebookAI/roberta-base", 4e-6, 256, 2),
}


@pytest.mark.parametrize("name", PAPER)
def test_the_papers_recipes_hold_its_settings(name):
    encoder, rate, length, layers = PAPER[name]
    settings = parse_settings([str(RECIPES / f"{name}.yaml"), "--data_dir", "data"])
    model, args = settings.model, settings.training
    assert (model.model_name_or_path, model.max_seq_length, model.option_encoding) == (encoder, length, "separate")
    assert (args.learning_rate, args.num_train_epochs, args.weight_decay, args.warmup_steps) == (rate, 10, 0.01, 0.1)
    assert (settings.run.total_batch_size, settings.run.head_learning_rate) == (16, None)
    overrides = {
        f"num_graph_layers={layers}",
        "option_interaction=concat",
        "regulariser_reduction=sum",
        "graph_version=1",
    }
    assert overrides <= set(model.config_overrides.split(","))


@pytest.mark.parametrize(
    "recipe",
    sorted(
        set(RECIPES.glob("*.yaml"))
        - {RECIPES / f"{name}.yaml" for name in ("defaults", "demo", "puzzles", "merit-small")}
    ),
    ids=lambda p: p.stem,
)
def test_every_benchmark_recipe_runs_and_never_falls_back_to_puzzles(train, backbone_for, tmp_path, recipe):
    with pytest.raises(SystemExit, match="Add --data_dir"):
        train(recipe=recipe)
    for split in ("train", "dev"):
        write_mutual(tmp_path / "data" / split, 2)
    backbone = ["--model_name_or_path", backbone_for(recipe.stem)]
    results = train("--data_dir", tmp_path / "data", "--max_seq_length", 64, *backbone, recipe=recipe)
    assert (results["train_samples"], results["eval_samples"]) == (2, 2)


def test_another_architecture_skips_the_recipes_fields_that_it_lacks(train, bank, tmp_path, caplog):
    train("--train_file", bank, "--architecture", "dagn", recipe="mutual-small")
    assert "regulariser_weight does not apply" in caplog.text
    flags = ["--config_overrides", "use_same_edges=false", "--overwrite_output_dir"]
    with pytest.raises(SystemExit, match="cannot set 'use_same_edges=false'"):
        train("--train_file", bank, "--architecture", "dagn", *flags, recipe="mutual-small")


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_flags_override_a_recipe_and_overrides_add_up(tmp_path, suffix):
    path = tmp_path / f"recipe.{suffix}"
    recipe = {"learning_rate": 1e-3, "seed": 5, "do_train": True, "config_overrides": {"a": 1}, "puzzle_depths": [2, 3]}
    path.write_text(json.dumps(recipe))
    settings = parse_settings([str(path), "--seed", "6", "--do_train", "false", "--config_overrides", "b=2"])
    assert (settings.training.learning_rate, settings.training.seed, settings.training.do_train) == (1e-3, 6, False)
    assert (settings.model.config_overrides, settings.data.puzzle_depths) == ("a=1,b=2", [2, 3])


def test_yaml_as_people_write_it(tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_bytes("learning_rate: 8e-6\r\nsave_strategy: no\r\n".encode("utf-8-sig"))
    args = parse_settings([str(path)]).training
    assert (args.learning_rate, args.save_strategy) == (8e-6, "no")


@pytest.mark.parametrize(
    ("text", "message"), [("learning_rte: 1", "sets learning_rte"), ("- a", "not a recipe"), ("a: [", "not a valid")]
)
def test_a_bad_recipe_is_refused(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(ValueError, match=message):
        parse_settings([str(tmp_path / "recipe.yaml")])


@pytest.mark.parametrize(
    ("processes", "gpus_each", "ceiling", "expected"),
    [(1, 0, 4, (4, 4)), (2, 1, 4, (4, 2)), (4, 1, 4, (4, 1)), (8, 1, 4, (2, 1)), (1, 4, 3, (2, 2))],
)
def test_the_total_batch_is_16_on_any_number_of_devices(processes, gpus_each, ceiling, expected):
    args = SimpleNamespace(world_size=processes, n_gpu=gpus_each, per_device_train_batch_size=ceiling)
    set_total_batch_size(args, 16)
    assert (args.per_device_train_batch_size, args.gradient_accumulation_steps) == expected


def test_a_total_batch_that_does_not_divide_is_refused():
    with pytest.raises(ValueError, match="among 3 devices"):
        set_total_batch_size(SimpleNamespace(world_size=3, n_gpu=1, per_device_train_batch_size=4), 16)
