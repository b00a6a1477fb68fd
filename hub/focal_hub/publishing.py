"""Uploading a saved model."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, ModelCard, ModelCardData

from modeling_focal.base.strict_loading import ADAPTER_FOLDER
from modeling_focal.cards.card import GENERATED_COMMENT, snippet_arguments
from modeling_focal.remote_code.privacy import PushError, create_repository

from .uploads import CARD, Uploads, code_files, has_our_name, model_uploads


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
            # The author of a pull request may push to it without the right to write to the repository.
            api.auth_check(self._repository(api), write=not self._is_pull_request)
        except PushError:
            raise
        except Exception as error:
            raise PushError(
                f"Cannot push to {self.repo_id}: {' '.join(str(error).split())} Nothing was trained. Check "
                "--hub_model_id, and run `hf auth login` with a token that may write."
            ) from error

    def push(self, folder: Path, *, message: str, whole_into: str | None = None, copy: Path | None = None) -> str:
        """Put the model in `folder` in the place of the repository's, in one commit. Returns the repository's id.

        With `whole_into`, it goes into that subfolder, with what is needed to resume its training. The files are
        read from `copy`, if the folder may be gone by then.
        """
        api, prefix = HfApi(token=self.token), f"{whole_into}/" if whole_into else ""
        uploads = model_uploads(copy or folder, with_state=bool(whole_into))
        try:
            repo_id = self._repository(api)
            if self.revision and not self._is_pull_request:
                api.create_branch(repo_id, branch=self.revision, exist_ok=True)
            if CARD in uploads:
                uploads[CARD] = _pointed_at((copy or folder).joinpath(CARD).read_bytes(), repo_id, self.revision)
            operations: list[CommitOperation] = [
                *(CommitOperationDelete(prefix + name) for name in self._stale(api, repo_id, prefix, uploads)),
                *(CommitOperationAdd(prefix + name, content) for name, content in uploads.items()),
            ]
            api.create_commit(repo_id, operations, revision=self.revision, commit_message=message)
        except PushError:
            raise
        except Exception as error:  # The client raises its own, httpx's, and plain runtime and value errors.
            retry = ["focal-reasoner", "push", str(folder), self.repo_id]
            retry += ["--private"] * bool(self.private) + (["--revision", self.revision] if self.revision else [])
            raise PushError(
                f"The push to {self.repo_id} failed: {error}\nNothing is lost: the model is in {folder}. Check the "
                f"connection and `hf auth login`, then retry with: {shlex.join(retry)}"
            ) from error
        return repo_id

    @property
    def _is_pull_request(self) -> bool:
        return (self.revision or "").startswith("refs/pr/")

    def _repository(self, api: HfApi) -> str:
        """Create the repository if it is new, and give its full id."""
        repo_id = create_repository(self.repo_id, private=self.private, token=self.token)
        if self.revision and self._is_pull_request and not api.revision_exists(repo_id, self.revision):
            raise PushError(f"{repo_id} has no pull request {self.revision}. Open it on the Hub first.")
        return repo_id

    def _stale(self, api: HfApi, repo_id: str, prefix: str, uploads: Uploads) -> list[str]:
        """List what an earlier model left in the repository, and this one does not replace."""
        stored = api.list_repo_files(repo_id, revision=self.revision)
        names = {name.removeprefix(prefix) for name in stored if name.startswith(prefix)}
        left = names - uploads.keys()
        ours = {name for name in left if has_our_name(name, with_state=bool(prefix))}
        with TemporaryDirectory() as copy:

            def download(name: str) -> Path:
                return Path(api.hf_hub_download(repo_id, prefix + name, revision=self.revision, local_dir=copy))

            if CARD in left and GENERATED_COMMENT.encode() in download(CARD).read_bytes():
                ours.add(CARD)
            # Only the earlier model's configs tell its code from a script that someone has put beside it.
            for folder in ("", f"{ADAPTER_FOLDER}/"):
                sources = [
                    name for name in names if re.fullmatch(rf"{folder}(\w+\.py|(processor_)?config\.json)", name)
                ]
                if any(name.endswith(".py") for name in left.intersection(sources)):
                    paths = list(map(download, sources))
                    with suppress(FileNotFoundError, ValueError):  # That model is broken, which must not stop this one.
                        ours |= left & {folder + name for name in code_files(paths[0].parent)}
        return sorted(ours)


def _pointed_at(card: bytes, repo_id: str, revision: str | None) -> bytes:
    """Put the model's Hub id into a generated card's snippet, which until then loads the folder that it is in."""
    if GENERATED_COMMENT.encode() not in card:
        return card
    # A model that takes the place of the one it was trained from is not its own base.
    card = re.sub(rb"(?m)^base_model: %b\r?\n" % re.escape(repo_id.encode()), b"", card, count=1)
    place = snippet_arguments(repo_id, revision).encode()
    pattern = rb'(pipeline\("multiple-choice", )model="[^"]*"(, revision="[^"]*")?'
    return re.sub(pattern, lambda found: found[1] + place, card, count=1)
