"""The graphs of a golden corpus, read off the processor's public output so that no internal name matters.

`python -m tests.golden.corpus VERSION` writes the graphs that a version does not have yet.
"""

import json
import sys
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from modeling_focal import FocalProcessor

FOLDER = Path(__file__).parent
BUILDERS = {
    "facts": {"builder": "facts", "units": "facts", "shuffle_edges": False},
    "entities": {"builder": "facts", "units": "entities", "shuffle_edges": False},
    "shuffled": {"builder": "facts", "units": "facts", "shuffle_edges": True},
    "roles": {"builder": "roles", "units": "roles", "shuffle_edges": False},
    "discourse": {"builder": "discourse"},
    "dependency": {"builder": "dependency"},
}


def read(version, name):
    return [json.loads(line) for line in (FOLDER / f"v{version}" / f"{name}.jsonl").read_bytes().splitlines()]


def character_tokenizer():
    """Makes a token of every character, so that a span of tokens is a span of the text."""
    tokenizer = Tokenizer(models.WordLevel({"[CLS]": 0, "[SEP]": 1, "[PAD]": 2, "?": 3}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="[CLS]", sep_token="[SEP]", pad_token="[PAD]")


def graphs(version, name, texts):
    """Each text's graphs: one per option, or one alone for a text without options."""
    graph = BUILDERS[name] | {"version": version}
    processor = FocalProcessor(character_tokenizer(), 2000, graph=graph, spacy_model="en_core_web_sm")
    columns = {"context": "", "question": "", "options": ["", ""]}
    batch = processor(**{column: [text.get(column, blank) for text in texts] for column, blank in columns.items()})
    found = []
    for row, text in enumerate(texts):
        asked = text.get("question", "")
        views = [f"[{text['context']}|{asked}{' ' * bool(asked)}{option}" for option in text.get("options", [""])]
        found.append([_graph(view, batch, row, option) for option, view in enumerate(views)])
    return found


def _graph(view, batch, row, option):
    def real(name):
        return " ".join(",".join(map(str, item)) for item in batch[name][row, option].tolist() if max(item) >= 0)

    nodes = zip(batch["node_spans"][row, option].tolist(), batch["node_types"][row, option].tolist(), strict=True)
    described = [[view[start:end], start, kind] for (start, end), kind in nodes if end]
    return {"nodes": described} | {name: real(name) for name in ("node_edges", "supernodes", "supernode_edges")}


if __name__ == "__main__":
    number = int(sys.argv[1])
    for builder in sys.argv[2:] or BUILDERS:
        lines = [json.dumps(each, separators=(",", ":")) for each in graphs(number, builder, read(number, "texts"))]
        with (FOLDER / f"v{number}" / f"{builder}.jsonl").open("x", encoding="ascii") as file:
            print(*lines, sep="\n", file=file)
