"""Parts of the scored questions, as row numbers: by a column, by a list of ids, or by the number of facts."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from focal_questions.columns import normalize_name
from focal_questions.question import Question
from focal_questions.reading.column_names import nested_value
from focal_questions.reading.files import read_text
from modeling_focal import FocalReasonerConfig, GraphReasonerConfig
from modeling_focal.graphs.specs import unit_kind

from ..graphs import passage_graphs
from ..loading import stored_config
from .question_types import question_type

_FACT_COUNTS = (0, 3, 6, 9, 12)  # The bins of the paper's Figure 4 and Table 8.
_TYPE, _INFERRED = "question_type", " (inferred)"


def align(questions: Sequence[Question], scored: Sequence[tuple[Any, int, int]], source: str) -> list[Question]:
    """Find the file's question for each prediction. The file may hold more, and its ids may repeat."""
    rest, found = iter(questions), []
    for wanted in scored:
        question = next((q for q in rest if (q.id, q.label, len(q.options)) == wanted), None)
        if question is None:
            raise ValueError(f"{source} does not hold question {wanted[0]!r} as it was scored. Give the scored file.")
        found.append(question)
    return found


def by_column(questions: Sequence[Question], column: str) -> dict[str, list[int]]:
    """Group the questions by a column's value. A `question_type` that the file does not give is inferred."""
    values = (
        _question_types(questions) if column == _TYPE else [nested_value(each.columns, column) for each in questions]
    )
    if all(value is None for value in values):
        raise ValueError(f"--by names {column!r}, but the file's other columns are {list(questions[0].columns)}.")
    return dict(sorted(_rows([f"{column} = {value}" for value in values]).items()))


def _question_types(questions: Sequence[Question]) -> list[Any]:
    types = []
    for question in questions:
        given = next(
            (value for name, value in question.columns.items() if normalize_name(name) == normalize_name(_TYPE)), None
        )
        is_blank = given is None or not str(given).strip()
        types.append(question_type(question.question, question.context) + _INFERRED if is_blank else given)
    return types


def inference_note(groups: Iterable[str]) -> str | None:
    """Say that question types were inferred, if any of these groups is of such a type."""
    if any(name.startswith(_TYPE) and name.endswith(_INFERRED) for name in groups):
        return "Where the file gives no question type, it is inferred from the stem's wording, and may be wrong."
    return None


def by_ids(ids: Sequence[Any], path: Path) -> dict[str, list[int]]:
    """Split the rows by whether a file lists their id. The file is a JSON list, or has an id per line."""
    text = read_text(path, "utf-8")
    try:
        listed = {str(each).strip() for each in (json.loads(text) if text.lstrip()[:1] == "[" else text.split("\n"))}
    except json.JSONDecodeError as error:
        raise ValueError(f"{path} is not a valid JSON list: {error}") from error
    if listed.isdisjoint(map(str, ids)):
        raise ValueError(f"{path} lists none of the scored ids, such as {ids[0]!r}. Write one per line.")
    return dict(sorted(_rows([f"{'in' if str(each) in listed else 'not in'} {path.stem}" for each in ids]).items()))


def fact_reader(folders: Sequence[Path], *, trust_remote_code: bool) -> GraphReasonerConfig:
    """Give the config of the first of these models that reads facts or, without one, that of a new Focal Reasoner."""
    for folder in folders:
        if (folder / "config.json").is_file():
            config = stored_config(str(folder), {"trust_remote_code": trust_remote_code})
            if isinstance(config, GraphReasonerConfig) and unit_kind(config.graph_settings()) == "fact":
                config.spacy_model = FocalReasonerConfig.spacy_model  # Its own may be a folder on another machine.
                return config
    return FocalReasonerConfig()


def by_fact_count(questions: Sequence[Question], config: GraphReasonerConfig) -> dict[str, list[int]]:
    """Group the questions by the number of facts that the model with this config finds in their passage."""
    graphs = passage_graphs((question.context for question in questions), config)
    rows = _rows([bisect_right(_FACT_COUNTS, len(graph.supernodes)) - 1 for graph in graphs])
    names = [f"{low} to {low + 2} facts" for low in _FACT_COUNTS[:-1]] + [f"{_FACT_COUNTS[-1]} facts or more"]
    return {names[number]: rows[number] for number in sorted(rows)}


def _rows(values: Sequence[Any]) -> dict[Any, list[int]]:
    rows = defaultdict(list)
    for row, value in enumerate(values):
        rows[value].append(row)
    return rows
