"""Uploading a saved model."""

import glob
import json
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from huggingface_hub import HfApi, ModelCard, ModelCardData
from transformers.dynamic_module_utils import get_relative_import_files

from modeling_focal.loading_adapter import ADAPTER_FOLDER
from modeling_focal.saving_card import MARK, snippet_arguments

# A list of what may go, because an output folder also holds predictions, logs, pickles and the user's own files.
_PUBLISHED = [
    *("README.md", "config.json", "processor_config.json", "model*.safetensors", "model.safetensors.index.json"),
    *(
        "tokenizer.json",
        "tokenizer_config.json",
        "special_tokens_map.json",
        "chat_template.jinja",
        f"{ADAPTER_FOLDER}/*",
    ),
    *(f"{stage}_results.json" for stage in ("train", "eval", "test", "all")),
]


class PushError(OSError):
    pass


@dataclass(frozen=True, kw_only=True)
class Destination:
    repo_id: str
    private: bool | None = None
    revision: str | None = None
    token: str | None = field(default=None, repr=False)

    def check(self, licence: str | None) -> None:
        """Create the repository, and raise a PushError now if a push would be refused for its access or licence."""
        api = HfApi(token=self.token)
        try:
            if licence:
                ModelCard(f"---\n{ModelCardData(license=licence).to_yaml()}\n---\n").validate()
        except ValueError as error:
            raise PushError(f"The Hub has no licence {licence!r}. Give --model_license an id such as mit.") from error
        except Exception as error:
            raise PushError(f"The Hub did not answer ({error}). Try again, or leave out --push_to_hub.") from error
        try:
            api.auth_check(api.create_repo(self.repo_id, private=self.private, exist_ok=True).repo_id, write=True)
        except Exception as error:
            raise PushError(
                f"Cannot push to {self.repo_id}: {' '.join(str(error).split())} Nothing was trained. Check "
                "--hub_model_id, and run `hf auth login` with a token that may write."
            ) from error

    def push(self, folder: Path, *, message: str, whole_into: str | None = None) -> str:
        """Upload the model in `folder`, or all of the folder into the subfolder `whole_into`. Returns the repo's id."""
        api = HfApi(token=self.token)
        try:
            repo_id = api.create_repo(self.repo_id, private=self.private, exist_ok=True).repo_id
            if self.revision:
                api.create_branch(repo_id, branch=self.revision, exist_ok=True)
            _point_card_at(folder / "README.md", repo_id, self.revision)
            api.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                path_in_repo=whole_into,
                allow_patterns=None if whole_into else [*_PUBLISHED, *map(glob.escape, _code_files(folder))],
                revision=self.revision,
                commit_message=message,
            )
        except Exception as error:  # The client raises its own, httpx's, and plain runtime and value errors.
            retry = ["focal-reasoner", "push", str(folder), self.repo_id]
            retry += ["--private"] * bool(self.private) + (["--revision", self.revision] if self.revision else [])
            raise PushError(
                f"The push to {self.repo_id} failed: {error}\nNothing is lost: the model is in {folder}. Check the "
                f"connection and `hf auth login`, then retry with: {shlex.join(retry)}"
            ) from error
        return repo_id


def _code_files(folder: Path) -> set[str]:
    """Name the Python files that a checkpoint's configs point to, and those that these import.

    They are read off the checkpoint, because the release that wrote it may have had other files than this one.
    """
    references: list[str] = []
    for path in (folder / "config.json", folder / "processor_config.json"):
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        references += stored.get("auto_map", {}).values()
        references += [pipeline["impl"] for pipeline in stored.get("custom_pipelines", {}).values()]
    entries = [path for name in references if (path := folder / f"{name.partition('.')[0]}.py").exists()]
    return {Path(file).name for entry in entries for file in [str(entry), *get_relative_import_files(entry)]}


def _point_card_at(path: Path, repo_id: str, revision: str | None) -> None:
    """Put the model's Hub id into a generated card's snippet, which until then loads the folder that it is in."""
    card = path.read_bytes() if path.exists() else b""
    if MARK.encode() in card:
        place = snippet_arguments(repo_id, revision).encode()
        pattern = rb'(pipeline\("multiple-choice", )model="[^"]*"(, revision="[^"]*")?'
        (draft := path.with_name(".README.md.tmp")).write_bytes(
            re.sub(pattern, lambda found: found[1] + place, card, count=1)
        )
        draft.replace(path)
