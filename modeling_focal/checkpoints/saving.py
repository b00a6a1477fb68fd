"""What a model writes beside its weights: where its code is, and a card."""

import copy
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import ModelCard
from transformers.integrations import is_fsdp_managed_module

from ..backbones.setup import backbone_modules
from ..base.strict_loading import is_adapter
from ..processing.pipeline import MultipleChoicePipeline
from ..remote_code.names import CARD_MODULE, is_from_a_checkpoint
from ..remote_code.saving import RemoteCodeMixin

_BLANK_CARD = b"This model card has been automatically generated."


class SavingMixin(RemoteCodeMixin):
    """Makes a model's checkpoints load through the Auto classes and the pipeline, and gives them a card."""

    part = "model"
    config: Any
    model_tags: list[str] | None

    @cached_property
    def accepts_loss_kwargs(self) -> bool:
        """Say that `forward` takes `num_items_in_batch`. Only a new Trainer asks, and it is then taught our cards."""
        if not is_from_a_checkpoint(SavingMixin):
            from .stock_trainer import extend_trainer

            extend_trainer()
        return True

    def needed_code(self, folder: Path) -> list[type | str]:
        needed = [*backbone_modules(self.config), *self.config.needed_code(folder), type(self), MultipleChoicePipeline]
        if self.config.graph_settings() is not None:
            needed.append("processing.chain_features")
        if is_adapter(folder):  # It is loaded onto its backbone, as a new head is.
            needed.append("checkpoints.adapter")
        return needed

    def save_code(self, folder: Any, *other_entries: str) -> str:
        # A model that is loaded from the copy saves its config from there too.
        entry = super().save_code(folder, self.config.save_code(folder), CARD_MODULE, *other_entries)
        if not is_from_a_checkpoint(SavingMixin):
            from ..cards.saving import write_card_module

            write_card_module(self, Path(folder))
        return entry

    def refer_to(self, entry: str) -> None:
        own = dict.fromkeys(["AutoModel", "AutoModelForMultipleChoice"], f"{entry}.{type(self).__name__}")
        pipeline = {"impl": f"{entry}.{MultipleChoicePipeline.__name__}", "pt": ["AutoModelForMultipleChoice"]}
        self.config.auto_map, self.config.custom_pipelines = self.config.auto_map | own, {"multiple-choice": pipeline}

    def own_class(self) -> type:
        """Give the model's class, which FSDP swaps for a subclass in torch's own module."""
        return next(cls for cls in type(self).__mro__ if not cls.__module__.startswith("torch."))

    def empty_copy(self) -> Any:
        """Make a model of the same class and config on the meta device, to be given weights that are to be saved."""
        with torch.device("meta"):
            return self.own_class()(copy.deepcopy(self.config))

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        """Save as transformers does, with a card. A model that FSDP has sharded needs its gathered `state_dict`."""
        modules: Any = self.modules()  # type: ignore[attr-defined]
        if kwargs.get("state_dict") and any(map(is_fsdp_managed_module, modules)):
            gathered = self.empty_copy()
            gathered.load_state_dict(kwargs.pop("state_dict"), assign=True)
            return gathered.save_pretrained(save_directory, *args, **kwargs)
        saved = super().save_pretrained(save_directory, *args, **kwargs)
        if args[0] if args else kwargs.get("is_main_process", True):
            self._save_card(Path(save_directory, "README.md"))
        return saved

    def _upload_modified_files(self, working_dir: Any, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """Bring the repository's card up to date, as the last step of `push_to_hub`."""
        self._save_card(Path(working_dir, "README.md"), repo_id, kwargs.get("revision"))
        return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)

    def _save_card(self, path: Path, repo_id: str = ".", revision: str | None = None) -> None:
        """Write the card. A copy of this code has no means to make one, and writes the one that it was saved with."""
        tags = list(self.model_tags or [])
        if path.exists() and _BLANK_CARD in path.read_bytes():
            tags += ModelCard.load(path).data.get("tags") or []
            path.unlink()
        if not is_from_a_checkpoint(SavingMixin):
            from ..cards.saving import update_card

            update_card(self, path, location=repo_id, revision=revision, tags=tags)
        elif not path.exists() and (text := __import__(CARD_MODULE, globals(), level=1).CARD):
            card = ModelCard(
                text.replace('model="."', f'model="{repo_id}"' + f', revision="{revision}"' * bool(revision))
            )
            card.data["tags"] = list(dict.fromkeys(card.data["tags"] + tags))
            card.save(path)
