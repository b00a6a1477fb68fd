"""Prints the test puzzles of the `puzzles` recipe as JSON lines, for `focal-reasoner compare --data`."""

import json

from focal_reasoner.settings.recipes import parse_settings
from focal_reasoner.training.splits import load_splits


def main() -> None:
    settings = parse_settings(["puzzles", "--puzzle_train_size=1"])  # That size changes no other split.
    for puzzle in load_splits(settings)["test"].questions:
        row = {name: getattr(puzzle, name) for name in ("id", "context", "question", "options", "label")}
        print(json.dumps(row | {name: puzzle.columns[name] for name in ("family", "depth")}))


if __name__ == "__main__":
    main()
