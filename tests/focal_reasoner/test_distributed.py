"""Two real ranks on the CPU."""

import json
import socket
from dataclasses import replace

import pytest
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file
from torch.testing import assert_close

from tests.focal_reasoner.test_pretrain import article
from tests.processes import ROOT, python
from tests.samples import FERRY, HEIGHTS, NO_FACTS, QUESTIONS, as_row, build, read_jsonl, write_jsonl


def launch(*argv, cwd):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = ["--config_file", ROOT / "recipes/accelerate/ddp.yaml", "--main_process_ip", "127.0.0.1"]
    env = {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "HF_DATASETS_CACHE": str(cwd / "cache")}
    return python("-m", "accelerate.commands.launch", *flags, "--main_process_port", port, *argv, cwd=cwd, env=env)


def test_two_ranks_equal_one_process_and_featurize_once(train, bert, tmp_path):
    questions = [*QUESTIONS, *(replace(q, id=f"{q.id} again", label=1 - q.label % 2) for q in QUESTIONS)]
    bank = write_jsonl(tmp_path / "train.jsonl", map(as_row, questions))
    odd = write_jsonl(tmp_path / "odd.jsonl", map(as_row, questions[1:]))
    flags = (
        f"--model_name_or_path {bert} --train_file {bank} --validation_file {odd} --use_cpu --max_steps 2 "
        "--total_batch_size 4 --per_device_train_batch_size 1 --per_device_eval_batch_size 2 --optim sgd "
        "--learning_rate 0.1 --head_learning_rate 0.2 --logging_steps 1 "
        "--config_overrides head_dropout=0,use_chains=true"
    ).split()
    done = launch(ROOT / "run_multiple_choice.py", *flags, "--output_dir", "two", "--overwrite_cache", cwd=tmp_path)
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
        f"train --model_name_or_path {bert} --train_file {bank} --use_cpu --max_steps 3 "
        "--per_device_train_batch_size 1 --ddp_find_unused_parameters false"
    ).split()
    commands = [[*usual, *flags, "--output_dir", f"run{number}"] for number, flags in enumerate(runs)]
    (tmp_path / "text.txt").write_text(" ".join(article(0)))
    text = ["--train_file", "text.txt", "--max_train_samples", "2", "--output_dir", f"run{len(runs)}"]
    commands.append(["pretrain", *usual[1:], *text])
    (tmp_path / "runs.py").write_text(f"from focal_reasoner.cli import main\nfor argv in {commands}:\n    main(argv)")
    launch("runs.py", cwd=tmp_path)
    for number in range(len(commands)):
        results = json.loads((tmp_path / f"run{number}" / "train_results.json").read_text())
        assert (results["world_size"], results["epoch"]) == (2, 3)
        assert 0 < results["train_loss"] < (5 if number < len(runs) else 10)


def test_the_fsdp_config_loads_and_the_model_names_layers_to_wrap(bert):
    config = load_config_from_file(str(ROOT / "recipes/accelerate/fsdp.yaml"))
    assert (config.distributed_type, config.fsdp_config["fsdp_state_dict_type"]) == ("FSDP", "FULL_STATE_DICT")
    assert "BertLayer" in build(bert)[0]._no_split_modules
