"""Which column is which part of a question, in a file's row and in the pipeline's input."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from .options import Choices, as_text, parse_list_cell
from .question import Question
from .unused_columns import Part, unread_texts

# In order of preference.
ID = ("id", "id_string", "example_id", "question_id", "qid")
CONTEXT = tuple("context passage article text paragraph premise story sent1 ctx premises dialogue theory".split())
QUESTION = ("question", "query", "stem", "question_text", "sent2", "question_stem")
SCORED_OPTIONS = ("target_scores", "mc1_targets")  # From each option to its score.
OPTIONS = ("options", "choices", "answers", "endings", "choice", "multiple_choice_targets", *SCORED_OPTIONS)
LABEL = tuple("label answer answers correct_option answerkey answer_key correct_answer correct key gold".split())
LABEL += ("gold_label",)
# These often hold something else, so they count only where the row has no context, or no question, without them.
LONE_CONTEXT = ("input", "inputs", "sentence")
LONE_QUESTION = ("prompt", "goal", "conclusion", "hypothesis", "statement", "problem")
ASKED = (*QUESTION, *LONE_QUESTION)
TEXTS = (*CONTEXT, *QUESTION, *LONE_CONTEXT, *LONE_QUESTION)
_ONE_OPTION = re.compile(r"(?:(option|choice|answer|ending|opt|op|sol)_?)?\(?([a-z]|\d{1,2})[.)]?")


@lru_cache(maxsize=4096)  # Every row asks for those of its columns, many times over.
def normalize_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def format_names(names: Collection[str]) -> str:
    return ", ".join(f"{name!r:.40}" for name in list(names)[:40])


def matching_columns(names: Collection[str], usual: Sequence[str]) -> list[str]:
    """List the columns that have one of the usual names, the preferred first."""
    return sorted(
        (name for name in names if normalize_name(name) in usual), key=lambda name: usual.index(normalize_name(name))
    )


def option_runs(names: Collection[str]) -> list[dict[int, str]]:
    """Find each family of columns such as A, B, C or option_1, option_2, by their places from 0."""
    families: dict[tuple[str | None, bool], dict[int, str]] = defaultdict(dict)
    for name in names:
        if match := _ONE_OPTION.fullmatch(normalize_name(name)):
            stem, mark = match.groups()
            place = int(mark) if mark.isdigit() else ascii_lowercase.index(mark)
            families[stem, mark.isdigit()][place] = name
    runs = []
    for (stem, is_numbered), family in families.items():
        first = int(is_numbered and 0 not in family)
        # A bare letter far from the others, such as Q or N, is another column.
        run = {place - first: name for place, name in sorted(family.items()) if stem or place < len(family) + 2}
        if 0 in run and len(run) > 1:
            runs.append(run)
    return runs


def context_names(names: Collection[str]) -> Sequence[str]:
    """Give the usual names of the context, in a row with these columns."""
    return CONTEXT if matching_columns(names, (*CONTEXT, *ASKED)) else LONE_CONTEXT


def find_choices(cells: Mapping[str, Any], name: str | None, free: Collection[str]) -> tuple[Choices | None, list[str]]:
    """Find the options and their columns: all in the column `name`, or else one in each of a run among the `free`."""
    if name is not None and (
        choices := Choices.from_cell(cells[name], are_scores=normalize_name(name) in SCORED_OPTIONS)
    ):
        return choices, [name]
    if len(runs := option_runs(free)) == 1 and list(runs[0]) == list(range(len(runs[0]))):
        return Choices.from_columns([cells[each] for each in runs[0].values()]), list(runs[0].values())
    return None, []


def join_texts(value: Any, what: str) -> Any:
    """Join a list of sentences or turns into one text. Anything else stays as it is."""
    if not (isinstance(items := parse_list_cell(value), list) and all(isinstance(item, str | dict) for item in items)):
        return value
    lines = [_line(item, f"an item of {what}") for item in items]
    are_turns = 2 * sum(bool(re.match(r"[^\W\d][\w .]{0,20}: ", line)) for line in lines) > len(lines)
    # Where a sentence has no full stop, only a line end shows where the next begins.
    ends = ["\n" if are_turns or (" " in line and line[-1].isalnum()) else " " for line in lines]
    return "".join(line + end for line, end in zip(lines, ends, strict=True))[:-1]


def _line(item: str | dict[str, Any], what: str) -> str:
    """Write a sentence, or a turn that is stored as its speaker and their words."""
    if isinstance(item, dict) and (
        words := matching_columns(item, ("text", "utterance", "content", "value", "sentence"))
    ):
        return ": ".join(
            as_text(item[n], what) for n in (*matching_columns(item, ("speaker", "role", "from"))[:1], words[0])
        )
    return as_text(item, what)


def as_question(row: Any, number: int) -> Question:
    """Check one of the pipeline's inputs, and turn it into a question. `number` is its place among them.

    Texts stay as they are given, so that spans count from their start.
    """
    if isinstance(row, Question):
        return row
    usage = 'Pass {"context": ..., "question": ..., "options": [...]}.'
    if not isinstance(row, Mapping):
        raise ValueError(f"Question {number} is a {type(row).__name__}. {usage}")
    cells = {str(name): _plain(value) for name, value in row.items()}
    context, asked = matching_columns(cells, context_names(cells)), matching_columns(cells, ASKED)
    try:
        options = _options(cells)
        if options is not None and (context or asked):
            parts = {"context": context, "question": asked}
            texts = {part: _text(cells[found[0]], f"the {part}") if found else "" for part, found in parts.items()}
            identifier = next((cells[name] for name in matching_columns(cells, ID)), number)
            question = Question(id=identifier, context=texts["context"], question=texts["question"], options=options)
            _check_nothing_is_left_out(cells, question, [*context[:1], *asked[:1]], has_context=bool(context))
            return question
    except ValueError as error:
        raise ValueError(f"Question {number}: {error}.") from error
    raise ValueError(f"Question {number} has the keys {list(row)}. {usage}")


def _check_nothing_is_left_out(
    cells: dict[str, Any], question: Question, read: list[str], *, has_context: bool
) -> None:
    if len(read) == 2:
        return
    others = {name: value for name, value in cells.items() if name not in read and normalize_name(name) not in OPTIONS}
    part: Part = "question" if has_context else "context"
    for name, is_prose in unread_texts(others, question, part).items():
        if is_prose:
            raise ValueError(
                f'there is no {part}, and {name!r} holds a text that the model would not read. Name that key "{part}" '
                f'or, if it is something else, add "{part}": ""'
            )


def _plain(value: Any) -> Any:
    """Turn an array, a series or a tuple into a list."""
    value = value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, tuple) else value
    return {name: _plain(item) for name, item in value.items()} if isinstance(value, Mapping) else value


def _text(value: Any, what: str) -> str:
    return value if isinstance(value := join_texts(value, what), str) else as_text(value, what)


def _options(cells: dict[str, Any]) -> list[str] | None:
    name = next(iter(matching_columns(cells, OPTIONS)), None)
    choices, taken = find_choices(cells, name, cells)
    if choices:
        cell = cells[taken[0]] if len(taken) == 1 else None
        return cell if isinstance(cell, list) and all(isinstance(item, str) for item in cell) else choices.written
    if name and normalize_name(name) not in LABEL:
        raise ValueError("the options are not a list. Give a list with one text per option")
    return None
