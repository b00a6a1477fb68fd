"""Uploading checkpoints while training goes on. The other ranks would time out if the first one stopped to upload."""

import logging
import os
import shutil
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread

from .publishing import Destination
from .uploads import model_uploads

logger = logging.getLogger(__name__)

_COPY_PREFIX = ".uploading-"


@dataclass(frozen=True)
class _Push:
    folder: Path
    copy: TemporaryDirectory[str]  # Trainer may delete the checkpoint before it is uploaded.
    message: str
    whole_into: str | None


class BackgroundPushes:
    """Pushes checkpoints in order, one at a time. A failure is a warning, since it is not worth the run."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self._pushes: deque[_Push] = deque()  # The first one is under way.
        self._lock = Lock()
        self._worker: Thread | None = None

    @staticmethod
    def remove_copies(run: Path) -> None:
        """Remove what a run that was killed during an upload has left in its folder."""
        for copy in run.glob(f"{_COPY_PREFIX}*"):
            shutil.rmtree(copy, ignore_errors=True)

    def add(self, folder: Path, *, message: str, whole_into: str | None, may_skip: bool) -> None:
        """Push a checkpoint, and with `whole_into` its training state too.

        With `may_skip`, it takes the place of one that is still waiting, so that a slow line does not fill the disk.
        """
        try:
            push = _Push(folder, _linked_copy(folder, with_state=bool(whole_into)), message, whole_into)
        except OSError as error:
            logger.warning("Training goes on, and %s is not pushed. %s", folder, error)
            return
        with self._lock:
            if may_skip and len(self._pushes) > 1:
                self._pushes.pop().copy.cleanup()
            self._pushes.append(push)
            if len(self._pushes) == 1:
                # A daemon, so that a run which fails or is stopped does not linger.
                self._worker = Thread(target=self._work, daemon=True)
                self._worker.start()

    def wait(self) -> None:
        if self._worker and self._worker.is_alive():
            logger.info("Waiting for the last checkpoints' uploads.")
            self._worker.join()

    def _work(self) -> None:
        while True:
            push = self._pushes[0]
            try:
                for into in dict.fromkeys([None, push.whole_into]):
                    self.destination.push(push.folder, message=push.message, whole_into=into, copy=Path(push.copy.name))
            except Exception as error:
                logger.warning("Training goes on. %s", error)
            push.copy.cleanup()
            with self._lock:
                self._pushes.popleft()
                if not self._pushes:
                    return


def _linked_copy(folder: Path, *, with_state: bool) -> TemporaryDirectory[str]:
    """Copy a checkpoint's uploads to a folder beside it, as hard links where the file system has those."""
    copy = TemporaryDirectory(prefix=_COPY_PREFIX, dir=folder.parent, ignore_cleanup_errors=True)
    for name in model_uploads(folder, with_state=with_state):
        (target := Path(copy.name, name)).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(folder / name, target)
        except OSError:
            shutil.copyfile(folder / name, target)
    return copy
