"""MERIt's loss: cross-entropy over the candidates, plus masked-language modelling on the raw paragraph."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.distributed.fsdp import FSDPModule
from torch.distributed.tensor import DTensor, distribute_tensor
from transformers import AutoModelForMaskedLM, DataCollatorForLanguageModeling
from typing_extensions import override

from data_collators import DataCollatorForFocal
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice

from ..training.trainer import ReasonerTrainer

MLM_HEAD = "mlm_head.safetensors"
PARAGRAPH = "paragraph_ids"


class MeritModel(nn.Module):
    """The plain model, and a language-model head on the same encoder."""

    accepts_loss_kwargs = True

    def __init__(self, reasoner: ReasonerForMultipleChoice, source: str, **hub: Any) -> None:
        """Add the language-model head that is stored at `source`, or a new one if that has none."""
        super().__init__()
        self.reasoner, self.config = reasoner, reasoner.config
        config, is_pretrained_here = reasoner.encoder.config, Path(source, MLM_HEAD).exists()
        if is_pretrained_here:
            self.language_model = AutoModelForMaskedLM.from_config(config)
        else:
            loaded = AutoModelForMaskedLM.from_pretrained(source, config=config, use_kernels=False, **hub)
            self.language_model = loaded.float()
        setattr(self.language_model, self.language_model.base_model_prefix, reasoner.encoder)
        self.language_model.tie_weights()
        shared = set(reasoner.parameters())
        self.head_names = [name for name, weight in self.language_model.named_parameters() if weight not in shared]
        self._no_split_modules = reasoner._no_split_modules  # What FSDP shards by.
        if is_pretrained_here:
            self.load_whole(_mlm_head(Path(source)))

    def forward(
        self,
        labels: Tensor,
        mlm_inputs: dict[str, Tensor] | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **inputs: Tensor,
    ) -> dict[str, Tensor]:
        output = dict(self.reasoner(**inputs, labels=labels, num_items_in_batch=num_items_in_batch))
        if mlm_inputs is not None:
            share = 1 if num_items_in_batch is None else len(labels) / torch.as_tensor(num_items_in_batch).max()
            output["mlm_loss"] = self._mlm_loss(**mlm_inputs) * share
            output["loss"] = output["loss"] + output["mlm_loss"]
        return output

    def _mlm_loss(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> Tensor:
        masked = labels != -100
        # Only the masked tokens meet the vocabulary, whose matrix costs a small encoder as much as all its layers.
        own = self.language_model.get_output_embeddings()  # The replicas of nn.DataParallel share their hooks.
        with own.register_forward_pre_hook(lambda layer, given: given[0][masked] if layer is own else None):
            logits = self.language_model(input_ids=input_ids, attention_mask=attention_mask).logits
        return nn.functional.cross_entropy(logits.float(), labels[masked], reduction="sum") / masked.sum().clamp(min=1)

    def activation_checkpointing_enable(self, **kwargs: Any) -> None:
        self.reasoner.activation_checkpointing_enable(**kwargs)

    def gradient_checkpointing_enable(self, **kwargs: Any) -> None:
        """Do the same under the name that Trainer calls in transformers 5.15."""
        self.reasoner.gradient_checkpointing_enable(**kwargs)

    def save(self, folder: Path, state: dict[str, Tensor]) -> None:
        """Save the weights in `state` as a plain checkpoint, with the language-model head in a file beside it."""
        own = {name.removeprefix("reasoner."): weight for name, weight in state.items() if name.startswith("reasoner.")}
        self.reasoner.save_pretrained(folder, state_dict=own)
        save_file({name: state[f"language_model.{name}"].cpu().clone() for name in self.head_names}, folder / MLM_HEAD)

    @torch.no_grad()
    def load_whole(self, state: dict[str, Tensor]) -> None:
        """Load weights by their names, into shards if FSDP has made any. Its own loader fails on a shared encoder."""
        for module in self.modules():
            if isinstance(module, FSDPModule):
                module.reshard()
        for name, whole in state.items():
            own = self.get_parameter(name)
            own.copy_(distribute_tensor(whole, own.device_mesh, own.placements) if isinstance(own, DTensor) else whole)


class MeritCollator(DataCollatorForFocal):
    def __call__(self, features: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        batch: dict[str, Any] = super().__call__(features)
        if PARAGRAPH in features[0]:
            batch[PARAGRAPH] = [row[PARAGRAPH] for row in features]
        return batch


class MeritTrainer(ReasonerTrainer):
    """Saves an ordinary plain checkpoint, with the language-model head in a file beside it."""

    model: MeritModel

    @override
    def compute_loss(self, model: nn.Module, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        # Not in the collator: the loader runs a batch ahead, so a resumed run would draw other masks.
        if PARAGRAPH in inputs:
            masking = DataCollatorForLanguageModeling(self.processing_class.tokenizer, mlm_probability=0.15)
            masked = masking([{"input_ids": ids} for ids in inputs.pop(PARAGRAPH)])
            inputs["mlm_inputs"] = {name: values.to(self.args.device) for name, values in masked.items()}
        return super().compute_loss(model, inputs, *args, **kwargs)

    @override
    def save_wrapped(self, folder: Path, state_dict: dict[str, Tensor] | None) -> None:
        self.model.save(folder, state_dict or self.model.state_dict())
        self.processing_class.save_pretrained(str(folder))

    @override
    def load_wrapped(self, folder: Path) -> bool:
        reasoner = self.model.reasoner
        if not (folder / MLM_HEAD).exists():
            raise ValueError(f"{folder} is not a checkpoint of `pretrain`: it has no {MLM_HEAD}.")
        stored = dict(type(reasoner).from_pretrained(folder).named_parameters())
        self.model.load_whole({f"reasoner.{name}": weight for name, weight in stored.items()} | _mlm_head(folder))
        return True


def _mlm_head(folder: Path) -> dict[str, Tensor]:
    return {f"language_model.{name}": weight for name, weight in load_file(folder / MLM_HEAD).items()}
