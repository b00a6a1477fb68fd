import numpy as np
import pandas
import pytest
from datasets import Dataset
from transformers import pipeline

from modeling_focal import MultipleChoicePipeline, pipeline_multiple_choice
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
    return {"label": label, "answer": question.options[label], "scores": pytest.approx(scores.tolist(), abs=1e-6)}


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
    monkeypatch.setattr(pipeline_multiple_choice, "WINDOW", 5)
    answers, sizes = [expected(pipe, question) for question in QUESTIONS * 2], []
    pipe.model.register_forward_hook(lambda _, __, output: sizes.append(len(output.logits)))
    assert list(pipe(container(ROWS * 2))) == answers
    assert sizes == [3, 2, 3]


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
