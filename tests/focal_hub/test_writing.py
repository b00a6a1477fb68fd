"""A draft takes a file's place, or fills a folder, only once it is whole."""

import errno
import os
import stat
from pathlib import Path

import pytest
from focal_hub.atomic_writes import filling, replacing, write_text


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_replaced_file_and_its_draft_keep_the_mode_and_a_link_stays_a_link(tmp_path, mode):
    (file := tmp_path / "answers.csv").touch()
    file.chmod(mode)
    (link := tmp_path / "link.csv").symlink_to(file)
    with replacing(link) as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == mode and draft.suffix == ".csv"
        draft.write_text("new")
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode), link.is_symlink()) == ("new", mode, True)
    assert names(tmp_path) == ["answers.csv", "link.csv"]


def test_a_new_file_gets_the_usual_mode_and_its_folder(tmp_path):
    write_text(file := tmp_path / "new" / "page.html", "é")
    (usual := tmp_path / "usual").touch()
    assert (file.read_bytes(), file.stat().st_mode) == ("é".encode(), usual.stat().st_mode)


def test_a_read_only_file_or_a_folder_is_not_replaced(tmp_path, monkeypatch):
    with pytest.raises(OSError, match="is a folder"):
        write_text(tmp_path, "new")
    write_text(file := tmp_path / "page.html", "old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write to any file.
    with pytest.raises(OSError, match="read-only"):
        write_text(file, "new")
    assert file.read_text() == "old"


def test_a_full_disk_leaves_the_earlier_file(tmp_path):
    write_text(file := tmp_path / "page.html", "old")
    with pytest.raises(OSError, match="disk is full, so .*page.html was not written"), replacing(file) as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, "No space")
    assert (file.read_text(), names(tmp_path)) == ("old", ["page.html"])


def test_a_second_writer_is_refused_and_leaves_the_first_alone(tmp_path):
    with replacing(file := tmp_path / "answers.csv") as draft, filling(tmp_path / "out", last="a") as folder:
        for path in (draft, folder / "a"):
            path.write_text("first")
        with pytest.raises(OSError, match="Another command is writing"):
            write_text(file, "second")
        with pytest.raises(OSError, match="Another command is writing"), filling(tmp_path / "out", last="a"):
            pass
    assert file.read_text() == (tmp_path / "out" / "a").read_text() == "first"


def fill(folder):
    with filling(folder, last="config.json") as draft:
        for name in ("config.json", "model.onnx", "tokenizer.json"):
            (draft / name).write_text(name)


def test_an_interrupted_folder_is_gone_and_a_users_folder_is_refused(tmp_path):
    with pytest.raises(KeyboardInterrupt), filling(tmp_path / "out", last="a") as draft:
        (draft / "a").touch()
        raise KeyboardInterrupt
    assert names(tmp_path) == []
    (tmp_path / "notes.txt").touch()
    with pytest.raises(OSError, match="is not empty"):
        fill(tmp_path)
    assert names(tmp_path) == ["notes.txt"]


def test_a_rerun_fills_a_folder_whose_writer_was_stopped_while_it_moved_the_files(tmp_path, monkeypatch):
    real = Path.replace

    def stop_at_the_last(path, target):
        if path.name == "config.json":
            raise KeyboardInterrupt
        real(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_the_last)
        fill(tmp_path)
    assert "model.onnx" in names(tmp_path) and "config.json" not in names(tmp_path)
    (tmp_path / ".draft").mkdir()  # A kill leaves that too.
    fill(tmp_path)
    assert names(tmp_path) == ["config.json", "model.onnx", "tokenizer.json"]
