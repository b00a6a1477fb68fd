"""Refusing a private push to a public repository. The Hub ignores `private` for a repository that exists."""

import inspect
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi


class PushError(OSError):
    pass


def create_repository(repo_id: str, *, private: bool | None, token: str | bool | None) -> str:
    """Create a repository if it is new, and give its full id. One that is public and should be private is refused."""
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
    if private and not api.model_info(repo_id).private:
        raise PushError(
            f"{repo_id} already exists and is public, so nothing was uploaded to it as private. Name another "
            "repository, or make this one private in its settings on the Hub."
        )
    return repo_id


class PrivatePushMixin:
    """Makes both of transformers' ways to push an object honour `private=True`."""

    def push_to_hub(self, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """Push as transformers does, but refuse a public repository if `private` is true."""
        if kwargs.get("private"):
            create_repository(repo_id, private=True, token=kwargs.get("token"))
        return super().push_to_hub(repo_id, *args, **kwargs)  # type: ignore[misc]

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        save = super().save_pretrained  # type: ignore[misc]
        if kwargs.get("private") and inspect.signature(save).bind("", *args, **kwargs).arguments.get("push_to_hub"):
            repo_id = kwargs.get("repo_id", Path(save_directory).name)
            create_repository(repo_id, private=True, token=kwargs.get("token"))
        return save(save_directory, *args, **kwargs)
