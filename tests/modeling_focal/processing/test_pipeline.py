import platform
import queue
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
import torch
from datasets import Dataset
from transformers import pipeline

from modeling_focal import MultipleChoicePipeline
from modeling_focal.processing import memory
from modeling_focal.processing import pipeline as pipeline_module
from tests.samples import QUESTIONS, as_row, batch_of, build

ROWS = [as_row(question) for question in QUESTIONS]


@pytest.fixture
def pipe(bert, tmp_path):
    model, processor = build(bert)
    MultipleChoicePipeline(model, processor=processor).save_pretrained(tmp_path)
    return pipeline("multiple-choice", model=tmp_path, pipeline_class=MultipleChoicePipeline, batch_size=3)


def expected(pipe, question):
    scores = pipe.model(**batch_of(pipe.processor, question)).logits[0].softmax(0)
    label = scores.argmax().item()
    answer = {"label": label, "answer": question.options[label], "scores": pytest.approx(scores.tolist(), abs=1e-6)}
    return answer | {"tie": False, "tokens_cut": 0}


def test_one_question_gives_one_answer(pipe):
    assert pipe(ROWS[0]) == expected(pipe, QUESTIONS[0])
    assert pipe([]) == []


def test_a_question_may_come_in_any_form_that_a_files_row_has(pipe):
    question = QUESTIONS[1]
    texts, lettered = (
        {"Passage": question.context, "query": question.question},
        dict(zip("ABCD", question.options, strict=True)),
    )
    forms = [lettered, np.array(question.options), tuple(question.options), {"text": np.array(question.options)}]
    rows = [texts | lettered, *(texts | {"choices": form} for form in forms)]
    rows.append(rows[0] | {"Passage": question.context.replace(". ", ".|").split("|")})
    answers = [*pipe(rows), pipe(**rows[1]), *pipe(pandas.DataFrame(rows[:1]))]
    assert answers == [expected(pipe, question)] * 8
    with pytest.raises(TypeError, match="either"):
        pipe(rows[0], question="Why?")


@pytest.mark.parametrize("container", [list, tuple, iter, Dataset.from_list])
def test_many_questions_are_batched_and_come_back_in_order(pipe, container, monkeypatch):
    monkeypatch.setattr(pipeline_module, "WINDOW", 5)
    answers, sizes = [expected(pipe, question) for question in QUESTIONS * 2], []
    pipe.model.register_forward_hook(lambda _, __, output: sizes.append(len(output.logits)))
    assert list(pipe(container(ROWS * 2))) == answers
    assert sizes == [3, 2, 3]


@pytest.mark.parametrize("form", [None, "numpy", "pandas", "arrow"])
@pytest.mark.parametrize("size", [1, 3, 4])
def test_a_datasets_batch_of_columns_gives_a_list(pipe, form, size):
    dataset = Dataset.from_list(ROWS).with_format(form)
    found = [answer for batch in dataset.iter(size) for answer in pipe(batch)]
    assert found == [expected(pipe, question) for question in QUESTIONS]


def test_a_dataset_maps_with_the_pipeline_also_where_only_a_late_row_is_marked(pipe):
    dataset = Dataset.from_list([*ROWS, ROWS[0] | {"context": QUESTIONS[0].context * 20}])
    mapped = dataset.map(lambda batch: {"found": pipe(batch)}, batched=True, batch_size=2, new_fingerprint="mapped")
    assert [bool(answer["tokens_cut"]) for answer in mapped["found"]] == [False] * 4 + [True]


def test_columns_are_told_from_one_question_that_is_all_lists(pipe):
    assert pipe({"context": ["Ann is red.", "Ben is not."], "options": ["Ann", "Ben"]})["answer"] in ("Ann", "Ben")
    assert len(pipe({"question": ["Who?", "Why?"], "A": ["Ann", "So"], "B": ["Ben", "No"]})) == 2
    assert pipe({"context": [], "options": []}) == []
    with pytest.raises(ValueError, match="Question 0: the option count is 1"):
        pipe({"context": ["One.", "Two."], "options": [["a"], ["a", "b"]]})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"tale": "Text.", "options": ["a", "b"]}, "Question 1 has the keys .*'tale'"),
        ({"context": "Text.", "options": ["a", " "]}, "Question 1: option 2 is empty"),
        ({"context": "Text.", "options": ["a", None]}, "Question 1: option 2 is empty"),
        ({"context": "Text.", "options": "a or b"}, "Question 1: the options are not a list"),
        ("Text.", "Question 1 is a str"),
        ({"context": "Text.", "options": ["a"]}, "Question 1: the option count is 1"),
    ],
)
def test_a_bad_question_is_named(pipe, row, message):
    with pytest.raises(ValueError, match=message):
        pipe([ROWS[0], row])


def test_the_next_questions_are_parsed_while_the_model_scores(pipe, monkeypatch):
    monkeypatch.setattr(pipeline_module, "PART", 1)
    answers, real, parsed = [expected(pipe, question) for question in QUESTIONS], pipe.preprocess, queue.Queue()
    monkeypatch.setattr(pipe, "preprocess", lambda part, **settings: parsed.put(part) or real(part, **settings))
    # The first batch cannot be scored until the parsing of both has begun.
    first = pipe.model.register_forward_pre_hook(lambda *_: [parsed.get(timeout=60) for _ in "ab"] and first.remove())
    assert pipe(ROWS, batch_size=2) == answers and parsed.empty()


@pytest.mark.parametrize(
    ("dtype", "is_set", "warnings"), [(torch.float32, False, 0), (torch.bfloat16, False, 1), (torch.bfloat16, True, 0)]
)
def test_a_long_file_in_half_precision_is_warned_once(pipe, monkeypatch, dtype, is_set, warnings):
    said = []
    for name in memory.CACHES:
        monkeypatch.setenv(name, "32") if is_set else monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(memory, "LONG", 3)
    monkeypatch.setattr(memory.logger, "warning", said.append)
    monkeypatch.setattr(pipeline_module, "WINDOW", 2)
    pipe.model.to(dtype)
    assert len(pipe(ROWS * 2)) == 2 * len(ROWS) and len(said) == warnings
    assert all("LRU_CACHE_CAPACITY=32" in message for message in said)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="elsewhere, torch sends other work to oneDNN")
def test_full_precision_keeps_no_kernels_and_leaves_onednn_to_other_threads(pipe, monkeypatch, capfd):
    def kernels_run(work):
        with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
            work()
        return capfd.readouterr().out.count(",exec,")

    def elsewhere(*_):
        ThreadPoolExecutor(1).submit(torch.nn.functional.gelu, torch.ones(3, 4)).result()

    for name in memory.CACHES:
        monkeypatch.delenv(name, raising=False)
    assert kernels_run(lambda: expected(pipe, QUESTIONS[0])) > 0 == kernels_run(lambda: pipe(ROWS[0]))
    pipe.model.register_forward_hook(elsewhere)
    assert kernels_run(lambda: pipe(ROWS[0])) == 1
