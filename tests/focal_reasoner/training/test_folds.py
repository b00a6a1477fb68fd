import json

import pytest

from data_collators import fold_numbers
from focal_reasoner.training.run import Run
from tests.focal_questions.test_passages import versions
from tests.focal_reasoner.training.test_distributed import ROOT, fork_ranks
from tests.samples import QUESTIONS, as_row, read_jsonl, write_jsonl

ROWS = [as_row(q, id=f"{q.id} {number}", round=number) for number in range(2) for q in QUESTIONS]


@pytest.fixture
def flags(tmp_path):
    return ["--train_file", write_jsonl(tmp_path / "bank.jsonl", ROWS), "--architecture", "plain", "--folds", 2]


@pytest.fixture
def started(monkeypatch):
    """The folds whose runs have begun. Ctrl-C comes at the start of the second."""
    folds, real = [], Run.complete

    def complete(run):
        folds.append(run.settings.data.fold)
        if len(folds) == 2:
            raise KeyboardInterrupt
        return real(run)

    return folds, lambda: monkeypatch.setattr(Run, "complete", complete)


def predictions(folder):
    return read_jsonl((folder / "eval_predictions.jsonl").read_text())


def test_folds_are_even_and_keep_the_versions_of_a_passage_together():
    bank = [question for number in range(10) for question in versions(number)]
    numbers = fold_numbers(bank, 5, seed=1)
    assert sorted(numbers) == [fold for fold in range(1, 6) for _ in range(6)]
    assert numbers[::3] == numbers[1::3] == numbers[2::3] != fold_numbers(bank, 5, seed=2)[::3]


def test_each_question_is_answered_once_by_the_fold_that_did_not_see_it(train, command, flags, tmp_path):
    results, run = train(*flags, "--breakdown_columns", "round"), tmp_path / "run"
    joined, by_id = predictions(run), {}
    for fold in ("fold-1", "fold-2"):
        seen = {name.split()[0] for name in json.loads((run / fold / "split_ids.json").read_text())["train"]}
        assert len(seen) == 2 and not seen & {line["id"].split()[0] for line in predictions(run / fold)}
        by_id |= {line["id"]: line for line in predictions(run / fold)}
    assert joined == [by_id[row["id"]] for row in ROWS]
    assert results["eval_accuracy"] == sum(line["label"] == line["gold"] for line in joined) / 8
    assert results["eval_questions[round=1]"] == 4

    train(*flags, "--breakdown_columns", "round", "--seed", 1, "--output_dir", other := tmp_path / "run-seed1")
    command("compare", run, other, "--data", flags[1], "--output", tmp_path / "table")
    comparison = json.loads((tmp_path / "table" / "comparison.json").read_text())
    assert (comparison["questions"], comparison["configurations"]["run"]["seeds"]) == (8, [42, 1])


def test_the_same_command_goes_on_after_a_stop_and_other_flags_are_refused(train, flags, started, tmp_path):
    folds, watch = started
    watch()
    with pytest.raises(SystemExit, match="130"):
        train(*flags)
    with pytest.raises(SystemExit, match="fold-1 holds a finished run that differs in --seed"):
        train(*flags, "--seed", 1)
    assert train(*flags) == train(*flags)
    with pytest.raises(SystemExit, match="differs in --folds"):
        train(*flags, "--folds", 3)
    assert folds == [1, 2, 2] and len(predictions(tmp_path / "run")) == 8


def test_overwriting_leaves_no_old_fold_even_after_a_stop(train, flags, started, tmp_path):
    train(*flags, "--folds", 3)
    folds, watch = started
    watch()
    with pytest.raises(SystemExit, match="130"):
        train(*flags, "--overwrite_output_dir")
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["fold-1"]
    train(*flags)
    assert folds == [1, 2, 2]


def test_two_ranks_go_on_from_a_fold_that_was_trained_alone(train, bert, flags, tmp_path):
    flags = [*flags, "--folds", 3, "--model_name_or_path", bert, "--use_cpu", "--max_steps", 2]
    train(*flags, "--fold", 2, "--output_dir", tmp_path / "run" / "fold-2")
    fork_ranks(ROOT / "run_multiple_choice.py", *flags, "--output_dir", "run", cwd=tmp_path)
    results = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("run/fold-*/train_results.json"))]
    assert [each["world_size"] for each in results] == [2, 1, 2] and len(predictions(tmp_path / "run")) == 8


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--folds 1", "Use 2 or more"),
        ("--folds 5", "5 folds of questions on 4 passages"),
        ("--fold 3", "from 1 to K"),
        ("--validation_fraction 0.5", "Leave out --validation_fraction"),
        ("--do_train", "both --do_train and --do_eval"),
        ("--push_to_hub", "several models"),
    ],
)
def test_flags_that_do_not_go_with_folds_are_refused(train, flags, more, message):
    with pytest.raises(SystemExit, match=message):
        train(*flags, *more.split())


def test_the_folder_of_a_single_run_is_left_alone(train, flags, trained):
    with pytest.raises(SystemExit, match="no cross-validation"):
        train(*flags, "--output_dir", trained, "--overwrite_output_dir")
