"""A processor and a pipeline in other processes. macOS and Windows spawn those, so nothing is imported there yet."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from examples.reading_order import ReadingOrderForMultipleChoice
from modeling_focal import DagnForMultipleChoice, FocalProcessor, MultipleChoicePipeline
from modeling_focal.processing import pipeline as pipeline_module
from tests.processes import WITHOUT_THE_PACKAGE, python
from tests.samples import HEIGHTS, QUESTIONS, as_row, batch_of, build

ROWS = [as_row(question) for question in QUESTIONS]

IN_SPAWNED_WORKERS = """
import json, multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
from transformers import AutoProcessor, pipeline

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn", force=True)
    question, folders = json.loads(sys.argv[1]), sys.argv[2:]
    with ProcessPoolExecutor(1) as worker:
        processors = [AutoProcessor.from_pretrained(folder, trust_remote_code=True) for folder in folders]
        edges = [worker.submit(each, **question).result()["node_edges"].tolist() for each in processors]
    pipe = pipeline("multiple-choice", model=folders[0], trust_remote_code=True)
    print(json.dumps([edges, [answer["scores"] for answer in pipe([question] * 40, num_workers=1)]]))
"""


@pytest.mark.parametrize("start", ["", WITHOUT_THE_PACKAGE], ids=["with the package", "without it"])
def test_a_checkpoints_own_code_works_in_a_spawned_worker(bert, tmp_path, start):
    built = [build(bert), build(bert, graph_units="roles"), build(bert, DagnForMultipleChoice)]
    built.append(build(bert, ReadingOrderForMultipleChoice))
    folders = [tmp_path / f"model{number}" for number in range(len(built))]
    for parts, folder in zip(built, folders, strict=True):
        for part in parts:
            part.save_pretrained(folder)
    question = json.dumps({name: ROWS[0][name] for name in ("context", "question", "options")})
    edges, scores = json.loads(python("-c", start + IN_SPAWNED_WORKERS, question, *folders, cwd=tmp_path).stdout)

    batches = [batch_of(processor, HEIGHTS) for _, processor in built]
    assert edges == [batch["node_edges"].tolist() for batch in batches]
    assert scores == [pytest.approx(built[0][0](**batches[0]).logits[0].softmax(0).tolist(), abs=1e-6)] * 40


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="only a forked worker has the test's patch")
@pytest.mark.parametrize(("made_with", "called_with"), [({"num_workers": 2}, {}), ({}, {"num_workers": 2})])
def test_workers_parse_for_the_pipeline_and_change_no_answer(bert, monkeypatch, made_with, called_with):
    model, processor = build(bert)
    expected, real = MultipleChoicePipeline(model, processor=processor)(ROWS * 2), FocalProcessor.features

    def only_in_a_worker(self, questions):
        assert multiprocessing.parent_process()
        if any(question.context == "Refused." for question in questions):
            raise ValueError("This one is refused.")
        return real(self, questions)

    monkeypatch.setattr(FocalProcessor, "features", only_in_a_worker)
    monkeypatch.setattr(pipeline_module, "PART", 2)
    monkeypatch.setattr(pipeline_module, "WINDOW", 5)
    before = set(multiprocessing.active_children())
    rows = [*(row | {"note": lambda: "cannot be pickled"} for row in ROWS * 2), ROWS[0] | {"context": "Refused."}]
    answers = MultipleChoicePipeline(model, processor=processor, batch_size=2, **made_with)(iter(rows), **called_with)
    for answer in expected:
        assert next(answers) == answer | {"scores": pytest.approx(answer["scores"], abs=1e-6)}
    assert len(set(multiprocessing.active_children()) - before) == 2
    with pytest.raises(ValueError, match="This one is refused"):
        next(answers)
    assert set(multiprocessing.active_children()) == before


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, each worker takes seconds to start")
def test_workers_read_one_window_ahead_and_a_bad_row_there_costs_no_earlier_answer(bert, monkeypatch):
    monkeypatch.setattr(pipeline_module, "WINDOW", 3)
    monkeypatch.setattr(pipeline_module, "PART", 1)
    model, processor = build(bert)
    rows = iter([ROWS[0]] * 6 + [{"context": "No options."}])
    answers = MultipleChoicePipeline(model, processor=processor, batch_size=1, num_workers=1)(row for row in rows)
    first = next(answers)
    assert rows.__length_hint__() == 1
    assert [next(answers) for _ in range(5)] == [first] * 5
    with pytest.raises(ValueError, match="options"):
        next(answers)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux starts workers by itself")
@pytest.mark.parametrize(("questions", "cores", "workers"), [(384, 2, 2), (383, 2, 0), (384, 1, 0)])
def test_workers_start_by_themselves_for_a_large_input_on_several_cores(bert, monkeypatch, questions, cores, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)))
    model, processor = build(bert)
    before = set(multiprocessing.active_children())
    answers = MultipleChoicePipeline(model, processor=processor)(iter([ROWS[0]] * questions))
    next(answers)
    assert len(set(multiprocessing.active_children()) - before) == workers
    answers.close()
    assert set(multiprocessing.active_children()) <= before


STOPPED = """
import multiprocessing, time
from modeling_focal.processing.workers import FeatureWorkers

(workers := FeatureWorkers(None, 2)).start(1000)
time.sleep(1)  # The second worker may still be starting.
try:
    print(*(child.pid for child in multiprocessing.active_children()), flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    workers.close()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it signals a group of processes")
@pytest.mark.parametrize(("send", "number"), [("killpg", "SIGINT"), ("kill", "SIGKILL")])
def test_neither_ctrl_c_nor_a_kill_leaves_a_worker_behind(send, number, ctrl_c):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-c", STOPPED], start_new_session=True, **pipes)
    assert len(process.stdout.readline().split()) == 2
    getattr(os, send)(process.pid, getattr(signal, number))
    _, errors = process.communicate(timeout=30)  # The pipes stay open for as long as a worker lives.
    assert "Traceback" not in errors
