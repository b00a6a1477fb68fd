"""Switch off the rules of the graph builders one at a time, and list those that the golden corpus does not notice.

A rule is a condition, an operand of `and` or `or`, or a call or `+=` that stands alone. Run it from the root:
`python -m tests.golden.mutate VERSION FILE ...`. test_tables.py does the same for each entry of a spec's repairs.
"""

import argparse
import ast
import copy
import importlib
import os
import signal
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language

from tests.golden import corpus

SECONDS_PER_RULE = 60  # A loop that has lost its condition never ends.


def switches(tree: ast.Module) -> Iterator[tuple[Any, str, Any]]:
    """Yield each rule as a node of the tree, one of its fields, and the value of that field without the rule."""
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            yield node, "test", ast.Constant(False)
        if isinstance(node, ast.comprehension) and node.ifs:
            yield node, "ifs", []
        if isinstance(node, ast.BoolOp):
            neutral = ast.Constant(isinstance(node.op, ast.And))
            for rule in node.values:
                rest = [each for each in node.values if each is not rule]
                yield node, "values", [neutral, *rest]
        for rule in node.body if isinstance(node, ast.FunctionDef | ast.For | ast.If) else []:
            if isinstance(rule, ast.AugAssign) or (isinstance(rule, ast.Expr) and isinstance(rule.value, ast.Call)):
                yield node, "body", [ast.Pass() if each is rule else each for each in node.body]


def is_noticed(path: Path, tree: ast.Module, version: int, builders: list[str]) -> bool:
    """Build the corpus's graphs in a child process, with `tree` in place of the file, and compare them."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    try:
        signal.alarm(SECONDS_PER_RULE)
        module = importlib.import_module(".".join(path.with_suffix("").parts))
        before = dict(vars(module))
        exec(compile(ast.fix_missing_locations(tree), path, "exec"), vars(module))
        for name, old in before.items():  # Other modules hold the old functions and classes.
            _update(old, vars(module)[name])
        texts = corpus.read(version, "texts")
        os._exit(any(corpus.graphs(version, name, texts) != corpus.read(version, name) for name in builders))
    finally:
        os._exit(1)


def _update(old: Any, new: Any) -> None:
    if old is not new and isinstance(old, type):
        for name, member in vars(old).items():
            if not name.startswith("__"):
                _update(member, vars(new).get(name))
    elif old is not new and hasattr(old, "__code__"):
        old.__code__ = new.__code__


def remember_parses() -> None:
    """Make spaCy parse each text once, which takes most of the time otherwise."""
    pipe, known = Language.pipe, {}

    def remembering(nlp: Any, docs: Any, **settings: Any) -> list[Any]:
        keyed = [((id(nlp), doc.text, tuple(token.is_sent_start for token in doc)), doc) for doc in docs]
        new = {key: doc for key, doc in keyed if key not in known}
        known.update(zip(new, pipe(nlp, new.values(), **settings), strict=True))
        return [known[key] for key, _ in keyed]

    Language.pipe = remembering
    corpus.read = cache(corpus.read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", type=int)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--builders", nargs="+", default=["facts", "dependency"], choices=corpus.BUILDERS)
    args = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    remember_parses()
    for name in args.builders:
        corpus.graphs(args.version, name, corpus.read(args.version, "texts"))
    for path in args.files:
        tree, missed = ast.parse(path.read_bytes()), 0
        if is_noticed(path, tree, args.version, args.builders):
            sys.exit(f"The corpus fails with {path} as it is.")
        rules = list(switches(tree))
        for node, field, value in rules:
            whole = getattr(node, field)
            setattr(node, field, value)
            mutant = copy.deepcopy(tree)
            setattr(node, field, whole)
            if not is_noticed(path, mutant, args.version, args.builders):
                missed += 1
                lost = next(each for each in whole if each not in value) if isinstance(whole, list) else whole
                print(f"{path}:{lost.lineno}: {ast.unparse(lost)}", flush=True)
        print(f"{path}: {len(rules) - missed} of {len(rules)} rules are noticed.", flush=True)


if __name__ == "__main__":
    main()
