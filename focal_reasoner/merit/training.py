"""MERIt's loss: cross-entropy over the candidates, plus masked-language modelling on the raw paragraph."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, DataCollatorForLanguageModeling
from typing_extensions import override

from data_collators import DataCollatorForFocal
from modeling_focal.modeling_base import ReasonerForMultipleChoice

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
            self.language_model = AutoModelForMaskedLM.from_pretrained(source, config=config, **hub).float()
        setattr(self.language_model, self.language_model.base_model_prefix, reasoner.encoder)
        self.language_model.tie_weights()
        if is_pretrained_here:
            self.load_mlm_head(Path(source))

    def forward(
        self,
        labels: Tensor,
        mlm_inputs: dict[str, Tensor] | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **inputs: Tensor,
    ) -> dict[str, Tensor]:
        output = dict(self.reasoner(**inputs, labels=labels, num_items_in_batch=num_items_in_batch))
        if mlm_inputs is not None:
            share = 1 if num_items_in_batch is None else len(labels) / num_items_in_batch
            output["mlm_loss"] = self._mlm_loss(**mlm_inputs) * share
            output["loss"] = output["loss"] + output["mlm_loss"]
        return output

    def _mlm_loss(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> Tensor:
        masked = labels != -100
        # Only the masked tokens meet the vocabulary, whose matrix costs a small encoder as much as all its layers.
        with self.language_model.get_output_embeddings().register_forward_pre_hook(lambda _, given: given[0][masked]):
            logits = self.language_model(input_ids=input_ids, attention_mask=attention_mask).logits
        return nn.functional.cross_entropy(logits.float(), labels[masked], reduction="sum") / masked.sum().clamp(min=1)

    def activation_checkpointing_enable(self, **kwargs: Any) -> None:
        self.reasoner.activation_checkpointing_enable(**kwargs)

    def _mlm_head(self) -> dict[str, Tensor]:
        shared = set(self.reasoner.parameters())
        return {name: weight for name, weight in self.language_model.named_parameters() if weight not in shared}

    def save(self, folder: Path) -> None:
        self.reasoner.save_pretrained(folder)
        save_file({name: weight.detach().cpu() for name, weight in self._mlm_head().items()}, folder / MLM_HEAD)

    def load_mlm_head(self, folder: Path) -> None:
        stored = load_file(folder / MLM_HEAD)
        self.language_model.load_state_dict({name: stored[name] for name in self._mlm_head()}, strict=False)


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
    def _prepare_inputs(self, inputs: dict[str, Any]) -> dict[str, Any]:
        # Not in the collator: the loader runs a batch ahead, so a resumed run would draw other masks.
        if PARAGRAPH in inputs:
            masking = DataCollatorForLanguageModeling(self.processing_class.tokenizer, mlm_probability=0.15)
            inputs["mlm_inputs"] = dict(masking([{"input_ids": ids} for ids in inputs.pop(PARAGRAPH)]))
        return super()._prepare_inputs(inputs)

    def _save_weights(self, folder: Path, state_dict: dict[str, Tensor] | None) -> None:
        self.model.save(folder)
        self.processing_class.save_pretrained(str(folder))

    @override
    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: nn.Module | None = None) -> None:
        folder, reasoner = Path(resume_from_checkpoint), self.model.reasoner
        if not (folder / MLM_HEAD).exists():
            raise ValueError(f"{folder} is not a checkpoint of `pretrain`: it has no {MLM_HEAD}.")
        reasoner.load_state_dict(type(reasoner).from_pretrained(folder).state_dict())
        self.model.load_mlm_head(folder)
