"""What z3 would cost in place of the puzzle checker's own search, in CPU time.

The generator checks every puzzle against its intended answer, so a run also shows that the two agree.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from time import process_time
from typing import Any
from unittest.mock import patch

import z3

from focal_questions.puzzles.generator import MAKE_AND_CHECK, generate_splits
from focal_questions.puzzles.logic import Claim, Exceeds, General, Rule

FAMILIES = ("ordering", "conditional", "individual", "rules", "exceptions")  # Those that need no quantifier.


def formula(statement: Any, names: set[str]) -> Any:
    if isinstance(statement, Exceeds):
        return z3.Int(statement.high) > z3.Int(statement.low)
    if isinstance(statement, Rule):
        return z3.Implies(formula(statement.condition, names), formula(statement.result, names))
    if isinstance(statement, General):
        claims = [*(claim.negated() for claim in statement.conditions), statement.result]
        return z3.And([z3.Or([formula(replace(claim, name=name), names) for claim in claims]) for name in names])
    atom = z3.Bool(f"{statement.name} {statement.property}")
    return atom if statement.holds else z3.Not(atom)


def follows_by_z3(premises: Sequence[Any], options: Sequence[Any]) -> list[bool]:
    names = {claim.name for claim in (*premises, *options) if isinstance(claim, Claim)}
    solver = z3.SimpleSolver()
    solver.add([formula(premise, names) for premise in premises])
    assert solver.check() == z3.sat
    return [solver.check(z3.Not(formula(option, names))) == z3.unsat for option in options]


def seconds_to_generate(count: int) -> float:
    start = process_time()
    generate_splits({"train": count}, families=FAMILIES, strict=True)
    return round(process_time() - start, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=1000)
    count = parser.parse_args().puzzles
    own = seconds_to_generate(count)
    with patch.dict(MAKE_AND_CHECK, {name: (MAKE_AND_CHECK[name][0], follows_by_z3) for name in FAMILIES}):
        print(json.dumps({"puzzles": count, "own_seconds": own, "z3_seconds": seconds_to_generate(count)}))


if __name__ == "__main__":
    main()
