"""An output replaces what we wrote, and never what a user has written or edited."""

from pathlib import Path

import openpyxl
import pytest

from focal_reasoner.answering.overwrite_protection import replacing_unedited
from tests.processes import ROOT

REFUSAL = "is not from this command, or has been edited"
PROVE = "prove", ROOT / "examples/two_questions.jsonl", "--matcher", "none"


def edit(path):
    """Changes a file as a user does, who leaves its header, its first line and its size as they are."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book.active["Z3"] = "Ask about this one."
        book.save(path)
    else:
        before, _, after = path.read_bytes().rpartition(b"e")
        path.write_bytes(before + b"E" + after)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write(path, text, **settings):
    with replacing_unedited(path, **settings) as draft:
        draft.write_text(text)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "html"])
def test_an_output_replaces_our_own_file_with_its_mode_until_it_is_edited(command, tmp_path, suffix):
    argv = *PROVE, "--output", (output := tmp_path / f"answers.{suffix}")
    command(*argv)
    output.chmod(0o600)
    command(*argv)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
    edit(output)
    theirs = contents(tmp_path)
    with pytest.raises(SystemExit, match=REFUSAL):
        command(*argv)
    assert contents(tmp_path) == theirs
    assert theirs.keys() == {output.name, *[f".{output.name}.sha256"] * (suffix != "xlsx")}
    output.unlink()
    command(*argv)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "html"])
def test_a_users_own_file_is_never_replaced(command, tmp_path, suffix):
    (output := tmp_path / f"answers.{suffix}").write_text("predicted_letter,note\n")
    with pytest.raises(SystemExit, match=REFUSAL):
        command(*PROVE, "--output", output)
    assert contents(tmp_path) == {output.name: b"predicted_letter,note\n"}


def test_explain_replaces_its_page_until_it_is_edited(command, trained, bank, tmp_path):
    argv = "explain", trained, bank, "--max_questions", 1, "--output", (page := tmp_path / "index.html")
    assert command(*argv) == command(*argv)
    edit(page)
    theirs = contents(tmp_path)
    with pytest.raises(SystemExit, match=REFUSAL):
        command(*argv)
    assert contents(tmp_path) == theirs


def test_compare_replaces_none_of_its_files_once_one_is_edited(command, trained, tmp_path):
    argv = "compare", trained, "--output", tmp_path
    assert command(*argv) == command(*argv)
    edit(tmp_path / "comparison.tex")
    theirs = contents(tmp_path)
    with pytest.raises(SystemExit, match=f"comparison.tex {REFUSAL}"):
        command(*argv)
    assert contents(tmp_path) == theirs


def test_an_edit_during_the_work_is_kept(tmp_path):
    write(path := tmp_path / "answers.csv", "first")
    with pytest.raises(FileExistsError, match=REFUSAL), replacing_unedited(path):
        path.write_text("mine")
    assert path.read_text() == "mine"


def test_a_stop_between_the_checksum_and_the_file_leaves_the_old_file_replaceable(tmp_path, monkeypatch):
    def stop_at_the_file(draft, target, rename=Path.replace):
        if target.name == path.name:
            raise KeyboardInterrupt
        return rename(draft, target)

    write(path := tmp_path / "answers.csv", "first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_the_file)
        write(path, "second")
    assert path.read_text() == "first"
    write(path, "third")
    assert path.read_text() == "third"


def test_a_link_and_its_file_are_one_output(tmp_path):
    write(path := tmp_path / "answers.csv", "first")
    (link := tmp_path / "latest.csv").symlink_to(path)
    write(link, "second")
    write(path, "third")
    assert link.read_text() == "third"


def test_in_a_folder_of_our_own_only_a_known_edit_stops_the_writing(tmp_path):
    (path := tmp_path / "comparison.md").write_text("without a checksum")
    write(path, "the table", in_own_folder=True)
    edit(path)
    with pytest.raises(FileExistsError, match=REFUSAL):
        write(path, "another", in_own_folder=True)
