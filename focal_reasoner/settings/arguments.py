"""The flags of `train` and `pretrain` beyond `TrainingArguments`."""

from dataclasses import dataclass, field
from typing import Literal

from focal_questions.reading.settings import flag

SCORE_WATCHING_SCHEDULERS = ("reduce_lr_on_plateau", "greedy")  # They set the rate by the validation score.


@dataclass(frozen=True, kw_only=True)
class ModelArguments:
    """The model to start from, and how to change it."""

    _argument_group_name = "the model"
    model_name_or_path: str = flag(
        "sentence-transformers/all-MiniLM-L6-v2", "An encoder, a language model, or one of our checkpoints."
    )
    architecture: str | None = flag(
        None, "focal, dagn, dependency, plain, or package.module:Class. The default is a checkpoint's own, or focal."
    )
    option_encoding: Literal["separate", "shared", "listed"] | None = flag(
        None, "The default is a checkpoint's own, listed for a language model, or else separate."
    )
    config_name: str | None = flag(None, "The encoder's config, if not the one beside its weights.")
    config_overrides: str | None = flag(None, "Config fields, as in `head_dropout=0,use_coref_edges=false`.")
    attn_implementation: Literal["sdpa", "eager"] | None = flag(
        None, "The encoder's attention. The default is its own."
    )
    dtype: Literal["float32", "bfloat16", "float16"] | None = flag(None, "Of the backbone's weights, with --use_lora.")
    tokenizer_name: str | None = flag(None, "The tokenizer, if not the one beside the weights.")
    spacy_model: str | None = flag(
        None, "A spaCy package or folder. The default is a checkpoint's own, or en_core_web_sm."
    )
    max_seq_length: int | None = flag(
        None, "The most tokens in one option's view. The default is a checkpoint's own, or 512."
    )
    cache_dir: str | None = flag(None, "Where downloads and features are cached.")
    model_revision: str = flag("main", "The model's branch, tag or commit on the Hub.")
    token: str | None = field(default=None, repr=False, metadata={"help": "A Hub token, for a private model."})
    trust_remote_code: bool = flag(False, "Run code that comes with the model.")
    prompt_tokens: int | None = flag(None, "Prompt tuning: add so many new tokens before the question.")
    frozen_layers: int | None = flag(None, "Do not train the embeddings and the first so many layers, to save time.")
    use_lora: bool = flag(False, "Train LoRA weights in the encoder, and the head in full.")
    lora_rank: int = flag(8, "The rank of the LoRA weights.")
    lora_alpha: int | None = flag(None, "LoRA's scale is this over the rank. The default is twice the rank.")
    lora_target_modules: list[str] | None = flag(None, "The encoder's layers to adapt. The default is query and value.")


@dataclass(frozen=True, kw_only=True)
class SourceArguments:
    """What `train` and `pretrain` share about their data."""

    _argument_group_name = "the data"
    dataset_name: str | None = flag(None, "A dataset on the Hub, or a folder that `datasets` can load.")
    dataset_config_name: str | None = flag(None, "That dataset's subset.")
    dataset_revision: str | None = flag(None, "Its branch, tag or commit.")
    max_train_samples: int | None = flag(None, "Train on the first so many questions.")
    max_eval_samples: int | None = flag(None, "Evaluate on the first so many questions.")
    breakdown_columns: list[str] | None = flag(None, "Also report accuracy by each value of these columns.")
    pad_to_max_length: bool = flag(False, "Pad every option's tokens to --max_seq_length, not to the batch's longest.")
    overwrite_cache: bool = flag(False, "Compute the features again.")
    preprocessing_num_workers: int | None = flag(None, "Processes for parsing and tokenising.")

    @property
    def holds_out(self) -> bool:
        """Whether the validation questions are a part of the training data."""
        return any(getattr(self, name, None) is not None for name in ("validation_fraction", "folds"))

    def __post_init__(self) -> None:
        for name in ("max_train_samples", "max_eval_samples", "max_paragraphs"):
            if (limit := getattr(self, name, None)) is not None and limit < 1:
                raise ValueError(f"--{name} is {limit}. Use 1 or more.")


@dataclass(frozen=True, kw_only=True)
class CorpusArguments(SourceArguments):
    """The raw text of `pretrain`."""

    train_file: list[str] | None = flag(None, "Files of raw text: a paragraph per line, or JSON Lines or Parquet.")
    text_column: str = flag("text", "The column that holds the text, in a dataset, JSON Lines or Parquet.")
    max_paragraphs: int | None = flag(None, "Read only the first so many paragraphs.")
    validation_fraction: float = flag(0.1, "Hold out the last documents, with about this share of the text.")


@dataclass(frozen=True, kw_only=True)
class DataArguments(SourceArguments):
    """The questions of `train`."""

    data_dir: str | None = flag(None, "A folder of splits, such as ReClor's, LogiQA's or MuTual's as published.")
    train_file: list[str] | None = flag(None, "The training questions. Several files mix.")
    teacher_file: list[str] | None = flag(None, "Learn `predict`'s scores for each of those.")
    validation_file: str | None = flag(None, "The questions for --do_eval.")
    test_file: str | None = flag(None, "The questions for --do_predict.")
    validation_fraction: float | None = flag(None, "Hold out this share of the training questions, by passage.")
    folds: int | None = flag(None, "Cross-validate in so many folds, by passage.")
    fold: int | None = flag(None, "Train only this one of the --folds, from 1.")
    puzzle_train_size: int = flag(4000, "With no data given: how many puzzles to generate for training.")
    puzzle_eval_size: int = flag(600, "With no data given: how many held-out puzzles to generate.")
    puzzle_depths: list[int] | None = flag(
        None, "Premises in the proofs of the training puzzles. The default is 1 2 3."
    )
    puzzle_eval_depths: list[int] | None = flag(None, "The same for held-out puzzles, if different.")
    puzzle_families: list[str] | None = flag(None, "`all`, or some. The default is ordering conditional syllogism.")
    puzzle_seed: int = flag(0, "The generator's seed, which --seed leaves alone.")
    puzzle_strict: bool = flag(False, "Puzzles that need their whole chain, held out with unseen names only.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds is not None and self.folds < 2:
            raise ValueError(f"--folds is {self.folds}. Use 2 or more.")
        if self.fold is not None and not 1 <= self.fold <= (self.folds or 0):
            raise ValueError(f"--fold {self.fold} needs --folds K, and has to be from 1 to K.")
        for name in ("validation_file", "validation_fraction", "max_eval_samples") if self.folds else ():
            if getattr(self, name) is not None:
                raise ValueError(f"--folds validates on every training question once. Leave out --{name}.")

    @property
    def is_all_folds(self) -> bool:
        """Whether these flags ask for a whole cross-validation, and not for a single run."""
        return self.folds is not None and self.fold is None

    @property
    def files(self) -> dict[str, list[str]]:
        held_out = {"validation": self.validation_file, "test": self.test_file}
        named = {split: [path] for split, path in held_out.items() if path is not None}
        return ({"train": self.train_file} if self.train_file else {}) | named

    @property
    def is_given(self) -> bool:
        return bool(self.files or self.data_dir is not None or self.dataset_name)


@dataclass(frozen=True, kw_only=True)
class RunArguments:
    """What we add to Trainer's own flags."""

    _argument_group_name = "the run"
    head_learning_rate: float | None = flag(None, "The head's learning rate, in place of the factor's.")
    head_learning_rate_factor: float = flag(1, "The head learns at so many times --learning_rate, up to 5e-4.")
    chain_learning_rate: float = flag(0.01, "The chain layer's learning rate, for a model with use_chains.")
    total_batch_size: int | None = flag(
        None, "Questions per optimiser step over all devices. It sets the accumulation."
    )
    early_stopping_patience: int | None = flag(None, "Stop after so many evaluations that are no better than the best.")
    save_minutes: float | None = flag(None, "Also save a checkpoint whenever so many minutes have passed without one.")
    model_license: str | None = flag(None, "The licence in the model card, as the Hub names it: mit, apache-2.0, ...")
    overwrite_output_dir: bool = flag(False, "Replace the run that --output_dir holds.")

    def __post_init__(self) -> None:
        if self.head_learning_rate_factor < 1:
            raise ValueError("--head_learning_rate_factor is below 1. For a slower head, give --head_learning_rate.")
        if self.save_minutes is not None and self.save_minutes < 0:
            raise ValueError(f"--save_minutes is {self.save_minutes}. Use a positive number, or 0 for none.")
