"""`load_questions`: from a file, or from data in memory, to checked questions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, overload

from .mixing import mix_question_sets
from .passages import warn_of_shared_passages
from .question import Question
from .reading.in_memory import is_split, memory_rows
from .reading.questions import SPLIT_NAMES, read_set, to_set
from .reading.settings import ReadingOptions
from .reading.splits import check_label_file


@overload
def load_questions(path: str | os.PathLike[str] | list[Any], **reading: Any) -> list[Question]: ...
@overload
def load_questions(path: object, **reading: Any) -> Any: ...  # `datasets` and pandas declare no types.
def load_questions(path: Any, **reading: Any) -> list[Question] | dict[str, list[Question]]:
    """Read the questions in a file, or in a `Dataset`, a DataFrame or a list of dicts that stands in its place.

    A file is JSON, JSON Lines, CSV, TSV, Excel, Parquet, Aiken, GIFT or LogiQA's text, or a folder of MuTual or RACE.
    A list of paths mixes those files, in order. A `DatasetDict` gives a dict with the questions of each split.
    The keyword arguments are the commands' reading flags, such as `label_base=1` or `encoding="cp1252"`.
    """
    options = ReadingOptions(**reading)
    if isinstance(path, str | os.PathLike):
        return read_set(Path(path), options).questions
    if isinstance(path, list | tuple) and path and all(isinstance(each, str | os.PathLike) for each in path):
        check_label_file(options, path)
        return mix_question_sets([read_set(Path(each), options) for each in path]).questions
    if not (isinstance(path, Mapping) and is_split(path)):
        return _from_memory(path, f"the {type(path).__name__}", options)
    check_label_file(options, path)
    splits = {str(name): _from_memory(data, f"the split {str(name)!r}", options) for name, data in path.items()}
    usual = {name: split for split, names in SPLIT_NAMES.items() for name in names}
    # Splits that are lists were read by an earlier call, which has warned.
    warn_of_shared_passages(
        {usual.get(str(name), ""): splits[str(name)] for name in path if not isinstance(path[name], list)}
    )
    return splits


def _from_memory(data: Any, source: str, reading: ReadingOptions) -> list[Question]:
    if isinstance(data, Iterator):  # Its first item shows whether it holds questions, and has to go back.
        first = list(islice(data, 1))
        data = chain(first, data)
    else:
        first = list(data[:1]) if isinstance(data, Sequence) else []
    if not (first and isinstance(first[0], Question)):
        return to_set(memory_rows(data, source, reading), reading, source=source).questions
    if reading != ReadingOptions():
        raise ValueError(f"{source} holds questions that are read already, so it takes no reading flags.")
    questions = list(data)
    for index, question in enumerate(questions):
        if not isinstance(question, Question):
            raise ValueError(
                f"{source}, index {index} is a {type(question).__name__}, and those before it are Questions."
            )
    return questions
