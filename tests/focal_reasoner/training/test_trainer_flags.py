"""Each of Trainer's flags works, or is refused by name before training."""

import json
import re
import shlex
from dataclasses import fields, replace

import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import TrainingArguments
from transformers.trainer_jit_checkpoint import JITCheckpointCallback

from focal_reasoner.cli import main
from focal_reasoner.settings.recipes import parse_settings
from focal_reasoner.settings.renamed_flags import installed_name
from focal_reasoner.settings.trainer_flags import EVALUATION_METRICS, check_trainer_flags
from focal_reasoner.training.trainer import ReasonerTrainer
from modeling_focal import FocalProcessor, PlainEncoderForMultipleChoice
from tests.processes import ROOT
from tests.samples import QUESTIONS, as_row, batch_of, read_jsonl, write_jsonl

# Seven questions of unlike lengths, so that no batch size here divides them.
SEVEN = [replace(q, id=f"{q.id} {n}", context=q.context + " It rained." * n) for n in (0, 2) for q in QUESTIONS][:7]
USUAL = (
    "--architecture plain --use_cpu --max_steps 4 --learning_rate 0.01 --per_device_train_batch_size 2 "
    "--per_device_eval_batch_size 3 --config_overrides head_dropout=0"
)
# Each line is one run, which has to end with the weights of a run without these flags.
SAME_WEIGHTS = [
    "--activation_checkpointing --activation_checkpointing_kwargs '{\"use_reentrant\": true}' --use_cache "
    "--torch_empty_cache_steps 1 --logging_strategy epoch --logging_first_step --logging_nan_inf_filter false "
    "--log_on_each_node false --include_num_input_tokens_seen true --log_level passive --log_level_replica error "
    "--disable_tqdm true --run_name mine --skip_memory_metrics false --average_tokens_across_devices false "
    "--save_on_each_node --save_only_model --save_steps 2 --ignore_data_skip --restore_callback_states_from_checkpoint "
    "--remove_unused_columns false --label_names labels --include_for_metrics loss --local_rank -1 --tf32 false",
    "--gradient_checkpointing --gradient_checkpointing_kwargs '{\"use_reentrant\": false}' --eval_on_start "
    "--eval_strategy steps --eval_steps 1 --eval_delay 2 --eval_accumulation_steps 1 --eval_use_gather_object "
    "--metric_for_best_model mrr --greater_is_better true --dataloader_pin_memory false --dataloader_num_workers 1 "
    "--dataloader_prefetch_factor 1 --dataloader_multiprocessing_context fork --dataloader_persistent_workers "
    "--auto_find_batch_size --enable_jit_checkpoint --accelerator_config '{\"non_blocking\": true}' "
    "--do_train --do_eval",
]
# Each of these changes the weights.
OTHER_WEIGHTS = [
    "--dataloader_drop_last",
    "--train_sampling_strategy group_by_length --length_column_name length",
    "--train_sampling_strategy batch_rebalance",
    "--train_sampling_strategy sequential --dataloader_in_order false --dataloader_num_workers 2",
    "--neftune_noise_alpha 5",
    # Padded rows draw other masks for dropout.
    "--debug underflow_overflow --config_overrides row_layout=padded --attn_implementation eager",
    "--adam_beta1 0.5 --adam_beta2 0.5 --adam_epsilon 0.01 --weight_decay 0.1 --max_grad_norm 0 --data_seed 1",
    "--optim sgd --optim_args momentum=0.9 --gradient_accumulation_steps 2",
    "--lr_scheduler_type cosine_with_min_lr --lr_scheduler_kwargs '{\"min_lr_rate\": 0.5}'",
]
HALF_PRECISION_SCORES = ["--bf16_full_eval", "--fp16_full_eval"]
REFUSED = [
    "--batch_eval_metrics",
    "--eval_do_concat_batches false",
    "--prediction_loss_only",
    "--include_for_metrics inputs",
    "--label_names gold",
    "--use_liger_kernel",
    "--metric_for_best_model f1 --eval_strategy epoch",
    "--eval_on_start --do_train",
    "--dataloader_drop_last --per_device_train_batch_size 8",
    "--debug underflow_overflow",
    "--activation_checkpointing_kwargs '{\"offload\": true}' --activation_checkpointing",
    '--accelerator_config \'{"gradient_accumulation_kwargs": {"num_steps": 2}}\' --total_batch_size 2',
    "--accelerator_config '{\"misspelt\": true}'",
    "--optim galore_adamw_layerwise --optim_target_modules query --head_learning_rate 0.1",
    "--lr_scheduler_type warmup_stable_decay",
    "--lr_scheduler_kwargs '{\"misspelt\": 1}'",
    "--per_device_train_batch_size 0",
    "--per_device_eval_batch_size 0",
    "--gradient_accumulation_steps 0",
]
REFUSED_ON_SEVERAL_RANKS = [
    "--auto_find_batch_size",
    "--eval_use_gather_object",
    "--ddp_static_graph true --gradient_accumulation_steps 2",
    "--accelerator_config '{\"split_batches\": true}'",
    "--accelerator_config '{\"dispatch_batches\": true}'",
    "--accelerator_config '{\"even_batches\": false}'",
]
REFUSED_BY_THE_PARSER = ["--liger_kernel_config x", "--parallelism_config x"]
TESTED_ELSEWHERE = (
    "output_dir num_train_epochs warmup_steps label_smoothing_factor bf16 fp16 logging_steps report_to save_strategy "
    "save_total_limit load_best_model_at_end seed do_predict resume_from_checkpoint ddp_find_unused_parameters "
    "push_to_hub hub_token hub_private_repo hub_model_id hub_revision"
)
# Trainer hands these to torch, Accelerate or a service as they are. No test here runs them.
HANDED_ON = (
    "torch_compile torch_compile_backend torch_compile_mode full_determinism ddp_bucket_cap_mb ddp_broadcast_buffers "
    "ddp_backend ddp_timeout fsdp fsdp_config deepspeed project trackio_space_id trackio_bucket_id "
    "trackio_static_space_id"
)
PUBLISHING = "hub_strategy hub_always_push"  # `Publisher` pushes in Trainer's place, and never skips a push.


def test_every_field_of_training_arguments_is_classified():
    lines = [USUAL, *SAME_WEIGHTS, *OTHER_WEIGHTS, *HALF_PRECISION_SCORES, *REFUSED]
    lines += [*REFUSED_ON_SEVERAL_RANKS, *REFUSED_BY_THE_PARSER]
    classified = {*re.findall(r"--(\w+)", " ".join(lines)), *f"{TESTED_ELSEWHERE} {HANDED_ON} {PUBLISHING}".split()}
    assert {field.name for field in fields(TrainingArguments)} <= set(map(installed_name, classified))
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert not [name for name in TESTED_ELSEWHERE.split() if not re.search(rf"--{name}\b", tests)]


@pytest.fixture(scope="module")
def run(bert, tmp_path_factory):
    """Trains with the usual flags and these, and gives the run's folder."""
    seven = write_jsonl(tmp_path_factory.mktemp("seven") / "seven.jsonl", map(as_row, SEVEN))

    def run(flags="", folder=None):
        folder = folder or tmp_path_factory.mktemp("run")
        paths = [
            "--model_name_or_path",
            bert,
            "--train_file",
            seven,
            "--validation_file",
            seven,
            "--output_dir",
            folder,
        ]
        main(["train", *map(str, paths), *shlex.split(f"{USUAL} {flags}")])
        return folder

    return run


@pytest.fixture(scope="module")
def usual(run):
    return weights(run())


def weights(folder):
    return load_file(folder / "model.safetensors")


def stored(folder, name):
    return json.loads((folder / name).read_text())


def check_predictions(folder, tolerance=1e-5):
    """Each question has a row, with the scores that the saved model gives to that question alone."""
    model, processor = PlainEncoderForMultipleChoice.from_pretrained(folder), FocalProcessor.from_pretrained(folder)
    expected = {q.id: model(**batch_of(processor, q)).logits[0].softmax(-1).tolist() for q in SEVEN}
    found = {row["id"]: row["scores"] for row in read_jsonl((folder / "eval_predictions.jsonl").read_text())}
    assert found == {name: pytest.approx(scores, abs=tolerance) for name, scores in expected.items()}


@pytest.mark.parametrize("flags", [*SAME_WEIGHTS, *OTHER_WEIGHTS], ids=lambda flags: flags[:45])
def test_a_flag_that_is_taken_leaves_every_prediction_in_its_place(run, usual, flags):
    if "batch_rebalance" in flags and "batch_rebalance" not in TrainingArguments.__doc__:
        pytest.skip("this transformers does not have that strategy")
    check_predictions(folder := run(flags))
    is_same = all(torch.allclose(weight, usual[name], atol=1e-6) for name, weight in weights(folder).items())
    assert is_same == (flags in SAME_WEIGHTS)


@pytest.mark.parametrize("flags", HALF_PRECISION_SCORES)
def test_scoring_in_half_precision_leaves_the_saved_weights_whole(run, usual, flags):
    check_predictions(folder := run(flags), tolerance=0.03)
    assert_close(weights(folder), usual, rtol=0, atol=0)


def test_evaluation_during_training_counts_every_question_too(run):
    folder = run("--dataloader_drop_last --eval_strategy steps --eval_steps 4")
    during = next(entry for entry in stored(folder, "trainer_state.json")["log_history"] if "eval_loss" in entry)
    after = stored(folder, "eval_results.json")
    assert {name: during[f"eval_{name}"] for name in EVALUATION_METRICS} == {
        name: pytest.approx(after[f"eval_{name}"]) for name in EVALUATION_METRICS
    }


@pytest.mark.parametrize("flags", REFUSED)
def test_a_flag_that_cannot_work_is_refused_by_name_before_training(run, monkeypatch, flags):
    monkeypatch.delattr("transformers.trainer.Trainer.train")
    with pytest.raises(SystemExit, match=flags.split()[0]):
        run(flags)


@pytest.mark.parametrize("flags", REFUSED_ON_SEVERAL_RANKS)
def test_a_flag_for_one_process_is_refused_on_several(monkeypatch, flags):
    settings, counts = parse_settings(["--use_cpu", *shlex.split(flags)]), {"train": 100, "validation": 100}
    check_trainer_flags(settings.training, settings.run, counts)
    monkeypatch.setattr(TrainingArguments, "world_size", 2)
    with pytest.raises(ValueError, match=flags.split()[0]):
        check_trainer_flags(settings.training, settings.run, counts)


@pytest.mark.parametrize("flags", REFUSED_BY_THE_PARSER)
def test_a_flag_that_takes_an_object_is_refused_by_the_parser(capsys, flags):
    with pytest.raises(SystemExit):
        parse_settings(flags.split())
    assert f"argument {flags.split()[0]}" in capsys.readouterr().err


def test_a_flag_about_scoring_is_no_fault_in_a_run_that_only_trains(run, usual):
    assert_close(weights(run("--do_train --prediction_loss_only --eval_do_concat_batches false")), usual)


def test_a_missing_reporter_is_named(run, monkeypatch):
    monkeypatch.setattr("transformers.integrations.integration_utils.is_wandb_available", lambda: False)
    with pytest.raises(SystemExit, match="--report_to needs another package.*pip install wandb"):
        run("--report_to wandb")


def interrupting(monkeypatch, interrupt):
    """Have `interrupt(trainer, batch)` called before each training step."""
    step = ReasonerTrainer.training_step

    def training_step(trainer, model, batch, *args, **kwargs):
        interrupt(trainer, batch)
        return step(trainer, model, batch, *args, **kwargs)

    monkeypatch.setattr(ReasonerTrainer, "training_step", training_step)


@pytest.mark.parametrize(
    ("saving", "search"), [("--save_strategy no", "--total_batch_size 4"), ("--save_steps 1", "--auto_find_batch_size")]
)
def test_a_search_for_the_batch_size_keeps_the_total_and_ends_as_a_run_that_fits(run, monkeypatch, saving, search):
    flags = f"--per_device_train_batch_size 4 --optim sgd --label_smoothing_factor 0.1 {saving}"
    fitting, sizes = weights(run(flags)), []

    def run_out_of_memory(trainer, batch):
        sizes.append(len(batch["labels"]))
        if sizes[-1] > 2 and trainer.state.global_step == 2:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    interrupting(monkeypatch, run_out_of_memory)
    folder = run(f"{flags} {search}")
    assert sizes == [4, 3, 4] + [2, 2, 2, 1] * (2 if "no" in saving else 1)
    assert stored(folder, "run.json")["values"]["total_batch_size"] == 4
    assert_close(weights(folder), fitting)


def test_the_search_gives_up_at_one_question(run, monkeypatch):
    def run_out_of_memory(trainer, batch):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    interrupting(monkeypatch, run_out_of_memory)
    with pytest.raises(torch.OutOfMemoryError):
        run("--auto_find_batch_size")


def test_a_run_that_sigterm_stops_is_unfinished_and_goes_on(run, usual, monkeypatch, tmp_path):
    def terminate(trainer, batch):
        callback = next(each for each in trainer.callback_handler.callbacks if isinstance(each, JITCheckpointCallback))
        callback.jit_manager.is_checkpoint_requested = trainer.state.global_step == 2

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        interrupting(patch, terminate)
        run("--enable_jit_checkpoint", tmp_path)
    assert not stored(tmp_path, "run.json")["finished"] and (tmp_path / "checkpoint-2").is_dir()
    assert_close(weights(run("--enable_jit_checkpoint", tmp_path)), usual, rtol=0, atol=0)


def test_a_run_that_groups_by_length_resumes_to_the_same_weights(run):
    flags = "--train_sampling_strategy group_by_length --per_device_train_batch_size 1 --max_steps 12 --save_steps 9"
    whole = run(f"{flags} --config_overrides head_dropout=0.5")
    resumed = run(f"{flags} --config_overrides head_dropout=0.5 --resume_from_checkpoint {whole / 'checkpoint-9'}")
    assert_close(weights(resumed), weights(whole), rtol=0, atol=0)


@pytest.mark.parametrize(("metric", "mode"), [("accuracy", "max"), ("loss", "min")])
def test_a_scheduler_that_watches_the_metric_knows_which_way_is_better(run, metric, mode):
    folder = run(f"--lr_scheduler_type reduce_lr_on_plateau --eval_strategy epoch --metric_for_best_model {metric}")
    assert torch.load(folder / "checkpoint-4" / "scheduler.pt")["mode"] == mode


def test_accumulation_that_the_total_batch_overrules_is_named(run, caplog):
    run("--total_batch_size 4 --gradient_accumulation_steps 3")
    assert "sets --gradient_accumulation_steps to 2, in place of 3" in caplog.text
