"""Write hub/space/requirements.txt from the library's own requirements."""

from pathlib import Path

from modeling_focal.cards.requirements import REQUIREMENTS

SPACY_MODEL = "en_core_web_sm-3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"

lines = [
    "# Written by scripts/write_space_requirements.py. The packages of focal-reasoner itself lie beside app.py.",
    f"en_core_web_sm @ {RELEASES}/{SPACY_MODEL}/{SPACY_MODEL}-py3-none-any.whl",
    *(name + versions for name, versions in REQUIREMENTS.items()),
]
(Path(__file__).parents[1] / "hub" / "space" / "requirements.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
