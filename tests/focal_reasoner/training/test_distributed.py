"""Two real ranks on the CPU."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from tests.focal_reasoner.merit.test_pretrain import article
from tests.processes import ROOT, WITHOUT_THE_PACKAGE, environment, free_port, python
from tests.samples import FERRY, HEIGHTS, NO_FACTS, QUESTIONS, as_row, read_jsonl, write_jsonl


def variables(cwd):
    return {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "HF_DATASETS_CACHE": str(cwd / "cache")}


def launch(*argv, cwd):
    flags = ["--config_file", ROOT / "recipes/accelerate/ddp.yaml", "--main_process_ip", "127.0.0.1"]
    port, env = free_port(), variables(cwd) | {"PYTHONPATH": str(ROOT)}
    return python("-m", "accelerate.commands.launch", *flags, "--main_process_port", port, *argv, cwd=cwd, env=env)


def fork_ranks(*argv, cwd):
    """As `launch`, but the ranks start with the libraries imported, and so do not end as Python does."""
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    env = environment(variables(cwd) | group)

    def rank(number):
        python(*argv, cwd=cwd, env=env | {"RANK": number, "LOCAL_RANK": number})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(rank, "01"))


def test_two_compiled_ranks_equal_one_eager_process_and_featurize_once(train, bert, tmp_path):
    questions = [*QUESTIONS, *(replace(q, id=f"{q.id} again", label=1 - q.label % 2) for q in QUESTIONS)]
    bank = write_jsonl(tmp_path / "train.jsonl", map(as_row, questions))
    odd = write_jsonl(tmp_path / "odd.jsonl", map(as_row, questions[1:]))
    flags = (
        f"--model_name_or_path {bert} --train_file {bank} --validation_file {odd} --use_cpu --max_steps 2 "
        "--total_batch_size 4 --per_device_train_batch_size 1 --per_device_eval_batch_size 2 --optim sgd "
        "--learning_rate 0.1 --head_learning_rate 0.2 --logging_steps 1 "
        "--config_overrides head_dropout=0,use_chains=true"
    ).split()
    own = ["--output_dir", "two", "--overwrite_cache", "--torch_compile_backend", "aot_eager"]
    done = launch(ROOT / "run_multiple_choice.py", *flags, *own, cwd=tmp_path)
    two, one = json.loads(done.stdout), train(*flags)

    assert (two["world_size"], one["world_size"]) == (2, 1)
    assert done.stderr.count("Featurizing train questions:   0%") == 1
    folders = (tmp_path / "two", tmp_path / "run")
    assert_close(*(load_file(folder / "model.safetensors") for folder in folders))
    found, expected = (read_jsonl((folder / "eval_predictions.jsonl").read_text()) for folder in folders)
    assert [row["id"] for row in found] == [question.id for question in questions[1:]]
    assert [row["scores"] for row in found] == [pytest.approx(row["scores"], abs=1e-5) for row in expected]
    assert two["eval_mrr"] == one["eval_mrr"]
    found, expected = (json.loads((folder / "trainer_state.json").read_text())["log_history"][0] for folder in folders)
    for part in ("loss", "answer_loss", "regulariser_loss", "chain_loss"):
        assert found[part] == pytest.approx(expected[part], rel=1e-4)


RUNS = """
import atexit, gc, os, pathlib
import focal_reasoner.merit.run
from focal_reasoner.cli import main

gc.freeze()  # Every Trainer collects garbage, and would walk all that is imported.

def note_threads(when):
    names = [path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm")]
    pathlib.Path(when + os.environ["RANK"]).write_text("".join(names))

atexit.register(note_threads, "exit")  # The first to be registered is the last to run.
for argv in {commands}:
    main(argv)
note_threads("end")
"""


def test_neither_a_rank_without_facts_nor_a_switch_stalls_the_run(bert, tmp_path):
    # With one question each, a rank has no facts at every step, and DDP fails on any weight that is left out.
    bank = write_jsonl(tmp_path / "train.jsonl", [as_row(HEIGHTS), as_row(NO_FACTS, options=FERRY.options)])
    switches = [f"use_{part}=false" for part in ("global_node", "same_edges", "coref_edges", "edge_types")]
    switches += ["option_interaction=none", "option_interaction=concat", "regulariser_weight=0"]
    switches += ["graph_units=entities", "shuffle_edges=true", "use_chains=true"]
    runs = [["--config_overrides", switch] for switch in switches]
    runs += [["--architecture", "plain"], ["--option_encoding", "shared"], ["--use_lora", "--activation_checkpointing"]]
    runs += [
        ["--architecture", name, "--option_encoding", encoding]
        for name in ("dagn", "dependency")
        for encoding in ("separate", "shared")
    ]
    usual = (
        f"train --model_name_or_path {bert} --train_file {bank} --use_cpu --max_steps 3 --save_strategy no "
        "--per_device_train_batch_size 1 --ddp_find_unused_parameters false"
    ).split()
    commands = [[*usual, *flags, "--output_dir", f"run{number}"] for number, flags in enumerate(runs)]
    (tmp_path / "text.txt").write_text(" ".join(article(0)))
    text = ["--train_file", "text.txt", "--max_train_samples", "2", "--output_dir", f"run{len(runs)}"]
    commands.append(["pretrain", *usual[1:3], *usual[5:], *text])
    (tmp_path / "runs.py").write_text(RUNS.format(commands=commands))
    launch("runs.py", cwd=tmp_path)
    for number in range(len(commands)):
        results = json.loads((tmp_path / f"run{number}" / "train_results.json").read_text())
        assert (results["world_size"], results["epoch"]) == (2, 3)
        assert 0 < results["train_loss"] < (5 if number < len(runs) else 10)
    if sys.platform == "linux":  # A gloo thread that outlives Python aborts its process now and then.
        has_gloo = ["gloo" in (tmp_path / name).read_text() for name in ("end0", "end1", "exit0", "exit1")]
        assert has_gloo == [True, True, False, False]


SHARDED = {
    "focal": "train --config_overrides use_chains=true",
    "plain": "train --architecture plain --model_name_or_path {roberta} --option_encoding separate "
    "--config_overrides head_dropout=0 --ddp_find_unused_parameters false",
    "dagn": "train --architecture dagn --head_learning_rate 3 --warmup_steps 0",  # So that stale weights would show.
    "dependency": "train --architecture dependency",
    "lora": "train --use_lora",
    "t5": "train --model_name_or_path {t5} --config_overrides use_chains=true",
    "llama": "train --model_name_or_path {llama} --use_lora --activation_checkpointing",
    "pretrain": "pretrain --train_file text.txt --max_train_samples 4 --max_eval_samples 2 --validation_fraction 0.4",
}
# Under FSDP, that Accelerate can neither resume a LoRA run nor score a model that is not being trained.
IS_OLDEST = version("accelerate").startswith("1.13.")
if IS_OLDEST:
    del SHARDED["lora"], SHARDED["llama"], SHARDED["pretrain"]
STATE_IN_SHARDS = ("focal", "lora")
LOADS = """
from transformers import pipeline
for folder in sys.argv[1:]:
    pipe = pipeline("multiple-choice", model=folder, trust_remote_code=True)
    print(len(pipe(context="C", options=["x", "y"])["scores"]))
"""


@pytest.fixture(scope="module")
def sharded(encoders, bank, tmp_path_factory):
    """The folder in which each run was made under DDP, under FSDP, and under FSDP from its second step."""
    folder, commands = tmp_path_factory.mktemp("sharded"), []
    (folder / "text.txt").write_text("\n".join(" ".join(article(number)) for number in range(2)))
    usual = (
        "--use_cpu --max_steps 3 --save_steps 2 --per_device_train_batch_size 1 --adam_epsilon 1 --learning_rate 0.1"
    )
    for name, flags in SHARDED.items():
        verb, *own = flags.format(**{kind: encoders(kind) for kind in ("roberta", "t5", "llama")}).split()
        data = ["--train_file", str(bank), "--validation_file", str(bank)] * (verb == "train")
        argv = [verb, *usual.split(), "--model_name_or_path", encoders("bert"), *data, *own, "--output_dir"]
        kind = "fsdp-shards" if name in STATE_IN_SHARDS else "fsdp"
        commands += [["ddp", *argv, f"{name}-ddp"], [kind, *argv, f"{name}-fsdp"]]
        commands.append([kind, *argv, f"{name}-resumed", "--resume_from_checkpoint", f"{name}-fsdp/checkpoint-2"])
    start = ["fsdp", "train", "--use_cpu", "--validation_file", str(bank), "--model_name_or_path", "focal-fsdp"]
    commands += [] if IS_OLDEST else [[*start, "--output_dir", "scored"]]
    best = "--bf16 --max_steps 2 --eval_strategy steps --eval_steps 1 --save_steps 1 --load_best_model_at_end"
    commands.append([*start, "--train_file", str(bank), *best.split(), "--output_dir", "half"])
    (folder / "commands.json").write_text(json.dumps(commands))
    fork_ranks("-c", f"import runpy; runpy.run_path({str(ROOT / 'tests/ranks.py')!r})", "commands.json", cwd=folder)
    return folder


@pytest.mark.parametrize("name", SHARDED)
def test_fsdp_gives_the_weights_and_files_of_ddp_and_resumes(sharded, name):
    folders = [sharded / f"{name}-{kind}" for kind in ("ddp", "fsdp", "resumed")]
    for path in folders[0].glob("*.safetensors"):
        expected, *found = (load_file(folder / path.name) for folder in folders)
        assert_close(found, [expected] * 2, atol=2e-5, rtol=1e-4)
    results = [json.loads((folder / "all_results.json").read_text()) for folder in folders]
    for figure in ("train_loss", "eval_loss"):
        assert [each[figure] for each in results] == pytest.approx([results[0][figure]] * 3, rel=1e-4)
    assert (folders[1] / "checkpoint-2" / "pytorch_model_fsdp_0").is_dir() == (name in STATE_IN_SHARDS)
    assert {path.name for path in folders[0].iterdir()} == {path.name for path in folders[1].iterdir()}


@pytest.mark.skipif(IS_OLDEST, reason="this Accelerate cannot score under FSDP")
def test_what_fsdp_saves_loads_without_the_package_and_is_scored_under_it(sharded, tmp_path):
    folders = [*(sharded / f"{name}-fsdp" for name in SHARDED), sharded / "focal-fsdp/checkpoint-2"]
    assert python("-c", WITHOUT_THE_PACKAGE + LOADS, *folders, cwd=tmp_path).stdout.split() == ["2"] * len(folders)
    scored, trained = (
        json.loads((sharded / name / "eval_results.json").read_text()) for name in ("scored", "focal-fsdp")
    )
    assert scored["eval_loss"] == pytest.approx(trained["eval_loss"])


def test_logged_losses_do_not_depend_on_the_number_of_processes(train, sharded, encoders, bank, tmp_path):
    flags = "--max_steps 3 --save_steps 2 --per_device_train_batch_size 2 --adam_epsilon 1 --learning_rate 0.1"
    train(*flags.split(), "--train_file", bank, *SHARDED["plain"].format(roberta=encoders("roberta")).split()[1:])

    def losses(folder):
        log = json.loads((folder / "trainer_state.json").read_text())["log_history"]
        return [entry[name] for entry in log for name in ("loss", "answer_loss", "train_loss") if name in entry]

    assert len(alone := losses(tmp_path / "run")) == 5 and losses(sharded / "plain-ddp") == pytest.approx(
        alone, rel=1e-4
    )
