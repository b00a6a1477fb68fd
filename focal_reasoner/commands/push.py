"""Upload a saved model with its card, as `train --push_to_hub` does."""

from collections.abc import Sequence
from pathlib import Path

from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("push FOLDER REPO_ID", __doc__)
    parser.add_argument("folder", type=Path, help="a folder that `train` saved")
    parser.add_argument("repo_id", help="as in my-name/my-model")
    parser.add_argument(
        "--private", action="store_true", default=None, help="create it private, and refuse one that is public"
    )
    parser.add_argument("--revision", help="a branch other than main, or a pull request as refs/pr/N")
    args = parser.parse_args(argv)
    from focal_hub.publishing import Destination

    destination = Destination(repo_id=args.repo_id, private=args.private, revision=args.revision)
    print(destination.push(args.folder, message="Upload model"))
