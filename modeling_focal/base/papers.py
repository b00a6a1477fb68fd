"""The papers that the architectures come from, as BibTeX for their model cards."""


def bibtex(key: str, title: str, author: str, **more: str) -> str:
    """Write a BibTeX entry."""
    entries = ",\n".join(f"  {name} = {{{text}}}" for name, text in {"title": title, "author": author, **more}.items())
    return f"@{'inproceedings' if 'booktitle' in more else 'misc'}{{{key},\n{entries}\n}}\n"


MERIT = bibtex(
    "jiao2022merit",
    "MERIt: Meta-Path Guided Contrastive Learning for Logical Reasoning",
    "Jiao, F. and Guo, Y. and Song, X. and Nie, L.",
    note="arXiv:2203.00357",
    year="2022",
)
FOCAL_REASONER = bibtex(
    "ouyang2024fact",
    "Fact-Driven Logical Reasoning for Machine Reading Comprehension",
    "Ouyang, Siru and Zhang, Zhuosheng and Zhao, Hai",
    booktitle="AAAI",
    year="2024",
)
DAGN = bibtex(
    "huang2021dagn",
    "DAGN: Discourse-Aware Graph Network for Logical Reasoning",
    "Huang, Y. and Fang, M. and Cao, Y. and Wang, L. and Liang, X.",
    booktitle="NAACL-HLT",
    year="2021",
)
PROGRESS = bibtex("men-progress", "On the Progress of Machine Logical Reasoning", "Men, Q. and Yi, L. and Li, X.")
