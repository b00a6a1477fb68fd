import pytest
from datasets import ClassLabel, Dataset

from data_collators import load_questions


@pytest.mark.parametrize("route", ["memory", "parquet"])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["B", "C"], [1, 2]),
        (["False", "True", "Unknown"], [1, 0]),
        (["1", "2"], [1, 2]),
        (["0", "1", "2"], [0, 1]),
        (["entailment", "contradiction", "neutral"], [0, 1]),
    ],
)
def test_a_class_label_means_its_name_where_the_names_name_options(tmp_path, route, names, expected):
    rows = [
        {"context": "Bo is tall.", "question": f"Q{n}?", "options": ["True", "False", "Unknown"], "label": n}
        for n in (0, 1)
    ]
    data = Dataset.from_list(rows).cast_column("label", ClassLabel(names=names))
    data.to_parquet(path := tmp_path / "questions.parquet")
    assert [question.label for question in load_questions(data if route == "memory" else path)] == expected
