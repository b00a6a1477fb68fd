"""What a model writes beside its weights: where its code is, and a card."""

import copy
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import ModelCard
from transformers.integrations import is_fsdp_managed_module

from ..backbones.preparing import backbone_modules
from ..processing.pipeline import MultipleChoicePipeline
from .card import model_card
from .code import SavesCode
from .weights import is_adapter

_BLANK_CARD = "This model card has been automatically generated."


class SavesModel(SavesCode):
    """Makes a model's checkpoints load through the Auto classes and the pipeline, and gives its uploads a card."""

    part = "model"
    config: Any

    def needed_code(self, folder: Path) -> list[type | str]:
        needed = [*backbone_modules(self.config), *self.config.needed_code(folder), type(self), MultipleChoicePipeline]
        if self.config.graph_settings() is not None:
            needed.append("chains.rows")
        if is_adapter(folder):  # It is loaded onto its backbone, as a new head is.
            needed.append("checkpoints.adapter")
        return needed

    def save_code(self, folder: Any, *other_entries: str) -> str:
        # A model that is loaded from the copy saves its config from there too.
        return super().save_code(folder, self.config.save_code(folder), *other_entries)

    def refer_to(self, entry: str) -> None:
        own = dict.fromkeys(["AutoModel", "AutoModelForMultipleChoice"], f"{entry}.{type(self).__name__}")
        pipeline = {"impl": f"{entry}.{MultipleChoicePipeline.__name__}", "pt": ["AutoModelForMultipleChoice"]}
        self.config.auto_map, self.config.custom_pipelines = self.config.auto_map | own, {"multiple-choice": pipeline}

    def twin(self) -> Any:
        """Make a model of the same class and config on the meta device, to be given weights that are to be saved."""
        # FSDP swaps a model's class for a subclass in torch's own module.
        own = next(cls for cls in type(self).__mro__ if not cls.__module__.startswith("torch."))
        with torch.device("meta"):
            return own(copy.deepcopy(self.config))

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        """Save as transformers does. A model that FSDP has sharded needs its gathered `state_dict`."""
        modules: Any = self.modules()  # type: ignore[attr-defined]
        if not (kwargs.get("state_dict") and any(map(is_fsdp_managed_module, modules))):
            return super().save_pretrained(save_directory, *args, **kwargs)
        twin = self.twin()
        twin.load_state_dict(kwargs.pop("state_dict"), assign=True)
        return twin.save_pretrained(save_directory, *args, **kwargs)

    def _upload_modified_files(self, working_dir: Any, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """Put our card in place of transformers' blank one, and keep any other, as the last step of `push_to_hub`."""
        path = Path(working_dir, "README.md")
        if path.exists() and _BLANK_CARD in (card := ModelCard.load(path)).text:
            model_card(self.config, location=repo_id, revision=kwargs.get("revision"), tags=card.data.get("tags")).save(
                path
            )
        return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)
