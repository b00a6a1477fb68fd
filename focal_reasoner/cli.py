"""`focal-reasoner COMMAND`. A command's module is imported only when it runs, so `--help` needs no torch."""

import argparse
import errno
import importlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version

from .cpu_setup import let_idle_threads_sleep, size_kernel_caches, use_every_core

COMMANDS = {
    "train": "train, evaluate and predict, from flags or a recipe",
    "prove": "prove the answers to the questions in a file, with no trained model",
    "predict": "answer the questions in a file with a model and the prover",
    "evaluate": "score a model on labelled questions, beside trivial baselines",
    "data": "summarise a data file or folder, or print it as JSON lines",
    "facts": "print the facts, rules and coreference of each line of a text file",
    "explain": "draw the graph and the evidence behind each answer",
    "demo": "serve an app that answers and explains a typed question",
    "compare": "put runs side by side, with intervals and paired tests",
    "study": "run recipes over several seeds, skipping finished runs",
    "pretrain": "pre-train an encoder on raw text, as MERIt does",
    "export": "write a model as ONNX, in fp32 or int8",
    "push": "upload a saved model to the Hub",
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command that the arguments name. An error that is the user's to fix ends in one line."""
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="focal-reasoner", description="Logical reading comprehension on fact graphs.")
    installed = version("focal-reasoner") if "--version" in argv[:1] else ""
    parser.add_argument("--version", action="version", version=f"%(prog)s {installed}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(argv[:1]).command

    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or onnxruntime starts a thread that reports its use.
    use_every_core()
    size_kernel_caches(trains=command in ("train", "study", "pretrain"))
    if command in ("predict", "evaluate"):
        let_idle_threads_sleep()
    logging.basicConfig(format="%(levelname)s: %(message)s")
    for package in ("focal_reasoner", "data_collators", "focal_questions", "focal_hub"):
        logging.getLogger(package).setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON is UTF-8, whatever the console's code page is.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        importlib.import_module(f".commands.{command}", __package__).run(argv[1:])
    except BrokenPipeError:  # The reader, such as `head`, has what it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt as stop:
        print(f"\nfocal-reasoner {command}: stopped. {stop}".rstrip(), file=sys.stderr)
        raise SystemExit(130) from None
    except (OSError, ValueError, ImportError) as error:
        if os.environ.get("FOCAL_REASONER_DEBUG"):
            raise
        # A misspelt flag, or a broken line of a recipe, is quoted with its value.
        message = re.sub(r"\bhf_[A-Za-z0-9]{16,}", "hf_...", str(error))
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            message += ". Free some space, and run the command again."
        raise SystemExit(f"focal-reasoner {command}: error: {message}") from error
