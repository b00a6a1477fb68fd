"""The terms and citations of the datasets that this library knows by name."""

from dataclasses import dataclass, field

from ..base.papers import MERIT, bibtex


@dataclass(frozen=True)
class DataNote:
    """What a card says of a dataset. `licence` is the front matter of a model that its terms bind."""

    title: str
    terms: str
    citation: str = ""
    licence: dict[str, str] = field(default_factory=dict)


def _bibtex(key: str, title: str, authors: str, venue: str, year: str = "2020") -> str:
    return bibtex(key, title, authors, booktitle=venue, year=year)


# Where several licences bind a model, the first one here is the strictest.
DATA_NOTES = {
    "reclor": DataNote(
        "ReClor",
        "ReClor is for non-commercial research only, and its terms cover what is derived from it.",
        _bibtex(
            "yu2020reclor",
            "ReClor: A Reading Comprehension Dataset Requiring Logical Reasoning",
            "Yu, W. and Jiang, Z. and Dong, Y. and Feng, J.",
            "ICLR",
        ),
        {"license": "other", "license_name": "non-commercial-research", "license_link": "https://whyu.me/reclor/"},
    ),
    "race": DataNote(
        "RACE",
        "RACE is for non-commercial research only, and its terms cover what is derived from it.",
        _bibtex(
            "lai2017race",
            "RACE: Large-scale ReAding Comprehension Dataset From Examinations",
            "Lai, G. and Xie, Q. and Liu, H. and Yang, Y. and Hovy, E.",
            "EMNLP",
            "2017",
        ),
        {
            "license": "other",
            "license_name": "non-commercial-research",
            "license_link": "https://www.cs.cmu.edu/~glai1/data/race/",
        },
    ),
    "logiqa": DataNote(
        "LogiQA",
        "LogiQA is published without a licence.",
        _bibtex(
            "liu2020logiqa",
            "LogiQA: A Challenge Dataset for Machine Reading Comprehension with Logical Reasoning",
            "Liu, J. and Cui, L. and Liu, H. and Huang, D. and Wang, Y. and Zhang, Y.",
            "IJCAI",
        ),
    ),
    "mutual": DataNote(
        "MuTual",
        "MuTual is published without a licence.",
        _bibtex(
            "cui2020mutual",
            "MuTual: A Dataset for Multi-Turn Dialogue Reasoning",
            "Cui, L. and Wu, Y. and Liu, S. and Zhang, Y. and Zhou, M.",
            "ACL",
        ),
    ),
    "proofwriter": DataNote(
        "ProofWriter",
        "See its publishers for its terms.",
        _bibtex(
            "tafjord2021proofwriter",
            "ProofWriter: Generating Implications, Proofs, and Abductive Statements over Natural Language",
            "Tafjord, O. and Dalvi, B. and Clark, P.",
            "Findings of ACL-IJCNLP",
            "2021",
        ),
    ),
    "clutrr": DataNote(
        "CLUTRR",
        "CLUTRR is under CC BY-NC 4.0, which allows no commercial use.",
        _bibtex(
            "sinha2019clutrr",
            "CLUTRR: A Diagnostic Benchmark for Inductive Reasoning from Text",
            "Sinha, K. and Sodhani, S. and Dong, J. and Pineau, J. and Hamilton, W. L.",
            "EMNLP-IJCNLP",
            "2019",
        ),
        {"license": "cc-by-nc-4.0"},
    ),
    "focal-reasoner-puzzles": DataNote("generated logic puzzles", "The puzzles come from focal-reasoner (Apache 2.0)."),
    "merit-instances": DataNote(
        "MERIt instances from the publisher's own text", "The terms of that text are not recorded here.", MERIT
    ),
    "custom": DataNote("the publisher's own questions", "The terms of the training data are not recorded here."),
}


def published_name(dataset: str) -> str | None:
    """Give the name under which a dataset is known here. A copy on the Hub, such as `org/ReClor`, counts too."""
    name = dataset.rpartition("/")[2].lower()
    return name if name in DATA_NOTES and name != "custom" else None


def data_note(dataset: str) -> DataNote:
    """Describe a dataset, by a key of `DATA_NOTES` or its id on the Hub."""
    return DATA_NOTES.get(published_name(dataset) or dataset) or DataNote(dataset, "Its terms are on its own card.")
