"""What a model writes beside its weights: where its code is, and a card."""

import copy
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import ModelCard
from transformers.integrations import is_fsdp_managed_module

from .pipeline_multiple_choice import MultipleChoicePipeline
from .saving_card import model_card
from .saving_code import PREFIX, SavesCode

_BLANK_CARD = "This model card has been automatically generated."


class SavesModel(SavesCode):
    """Makes a model's checkpoints load through the Auto classes and the pipeline, and gives its uploads a card."""

    entry_module = f"{PREFIX}_model"
    config: Any

    def name_own_code(self) -> None:
        """Record in the config which of a checkpoint's files hold the model and the pipeline."""
        self.refer_to(_reference(type(self)))
        pipeline = {"impl": _reference(MultipleChoicePipeline), "pt": ["AutoModelForMultipleChoice"]}
        self.config.custom_pipelines = {"multiple-choice": pipeline}

    def needed_classes(self) -> list[type]:
        return [*self.config.needed_classes(), type(self)]

    def refer_to(self, reference: str) -> None:
        self.config.auto_map = dict.fromkeys(["AutoModel", "AutoModelForMultipleChoice"], reference)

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


def _reference(cls: type) -> str:
    """Name a class as a checkpoint's config does, by the file beside it."""
    return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"
