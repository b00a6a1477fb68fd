"""CLUTRR's rows, which hold a story, two of its people and their relation, as multiple-choice questions."""

import re
from dataclasses import replace

from .files import Row

COLUMNS = {"story", "query", "target_text"}
RELATIONS = (
    "aunt brother daughter daughter-in-law father father-in-law granddaughter grandfather grandmother grandson husband "
    "mother mother-in-law nephew niece sister sister-in-law son son-in-law uncle wife"
).split()
_QUERY = re.compile(r"""\(\s*(['"])(.+?)\1,\s*(['"])(.+?)\3\s*\)""")


def as_question_row(row: Row) -> Row:
    """Give a row of CLUTRR an option that states each relation. Any other row stays as it is.

    The model reads the story and the two names alone. The gold graph stays among the row's other columns.
    """
    if not row.cells.keys() >= COLUMNS or "options" in row.cells:
        return row
    others = {name: value for name, value in row.cells.items() if name not in COLUMNS}
    story, query, relation = (str(row.cells[name]).strip() for name in ("story", "query", "target_text"))
    if not (people := _QUERY.fullmatch(query)):
        raise ValueError(f"{row.place}: the query is {query!r:.60}. CLUTRR's is two names, as in ('Ann', 'Bo').")
    if relation and relation not in RELATIONS:
        raise ValueError(f"{row.place}: {relation!r:.40} is none of CLUTRR's relations: {', '.join(RELATIONS)}.")
    first, second = people[2], people[4]
    if steps := re.fullmatch(r"task_\d+\.(\d+)", str(others.get("task_name"))):
        others["steps"] = int(steps[1])
    question = {
        "context": re.sub(r"\[([^\[\]]*)\]", r"\1", story),  # The brackets mark the names.
        "question": f"How is {second} related to {first}?",
        "options": [f"{second} is the {each} of {first}." for each in RELATIONS],
        "label": RELATIONS.index(relation) if relation else None,
    }
    return replace(row, cells=others | question, layout="clutrr")
