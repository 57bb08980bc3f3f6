import io
import json
import os
import sys

import pytest

import bayes_ref as br
from bayes_ref.storage import dumps, load, load_classifier, loads, save

MODEL = br.Categorical({"é": 0.25, "ü": 0.75})


@pytest.fixture
def old(tmp_path):
    (tmp_path / "model.json").write_text("old")
    return tmp_path / "model.json"


def test_a_file_holds_the_text_in_utf_8(old):
    save(MODEL, str(old))
    assert old.read_bytes() == dumps(MODEL).encode()
    assert load(old) == load(str(old)) == MODEL
    assert list(old.parent.iterdir()) == [old]


def test_a_file_that_passed_through_windows_opens_if_it_is_still_utf_8(old):
    old.write_bytes(dumps(MODEL).replace("\n", "\r\n").encode("utf-8-sig"))
    assert load(old) == MODEL
    old.write_bytes(dumps(MODEL).encode("utf-16"))
    with pytest.raises(br.BayesRefError, match=r"not UTF-8 .* give a file in UTF-8"):
        load(old)


def test_a_refused_model_leaves_the_old_file(old):
    with pytest.raises(br.BayesRefError):
        save(br.KernelDensity([0], 1, kernel=abs), old)
    assert old.read_text() == "old"


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_other(old, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        save(MODEL, old)
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # the superuser may write anything
    with pytest.raises(PermissionError):
        save(MODEL, old)
    assert old.read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")
def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link.json")
    link.symlink_to(old)
    save(MODEL, link)
    assert link.is_symlink() and load(old) == MODEL
    assert old.stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(sys.platform in ("win32", "emscripten"), reason="needs named pipes")
def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(MODEL, pipe)
        assert loads(reader.read()) == MODEL
    assert pipe.is_fifo()


@pytest.mark.skipif(sys.platform in ("win32", "emscripten"), reason="needs /dev/fd")
def test_an_open_stream_is_written_where_it_stands(old):
    with old.open("a") as log:
        save(MODEL, f"/dev/fd/{log.fileno()}")
        log.write("end")
    assert old.read_text(encoding="utf-8") == f"old{dumps(MODEL)}end"


@pytest.mark.skipif(
    sys.platform in ("win32", "emscripten") or os.geteuid() != 0, reason="needs the superuser"
)
def test_another_users_file_stays_theirs(old):
    os.chown(old, 1234, 5678)
    save(MODEL, old)
    assert (old.stat().st_uid, old.stat().st_gid, load(old)) == (1234, 5678, MODEL)


def test_a_file_that_cannot_be_given_away_is_still_saved(old, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse, raising=False)
    save(MODEL, old)
    assert load(old) == MODEL


def test_a_zero_may_lose_its_sign_but_text_may_not():
    model = br.BayesClassifier([1], {"-0.0": br.SphericalGaussian([-0.0, -0.05, 0.0], 1)})
    text = dumps(model)
    assert "[-0.0," in text and loads(text.replace("[-0.0,", "[0,")) == model
    for edited in (text.replace('"-0.0"', '"0.0"'), text.replace("-0.05", "0.05")):
        with pytest.raises(br.BayesRefError, match="checksum"):
            loads(edited)


def test_a_checksum_of_the_first_release_counts_the_sign_of_zero():
    document = json.loads(dumps(br.Normal(-0.0, 1)))
    assert document["checksum"] != "7acc3c1e"
    assert loads(json.dumps({**document, "checksum": "7acc3c1e"})) == br.Normal(0, 1)


def test_load_classifier_takes_only_a_classifier(old):
    save(model := br.BayesClassifier([1], {"a": MODEL}), old)
    assert load_classifier(old) == model
    save(MODEL, old)
    with pytest.raises(br.BayesRefError, match=r"model\.json holds a density"):
        load_classifier(old)


def test_errors_name_the_users_file(old):
    with pytest.raises(br.BayesRefError, match=r"cannot load .*model\.json"):
        load(old)
    with pytest.raises(FileNotFoundError, match=r"absent\.json"):
        save(MODEL, old.parent / "nowhere" / "absent.json")


def test_a_mix_up_of_paths_streams_and_text_is_explained(old):
    with pytest.raises(br.BayesRefError, match="use dumps"):
        save(MODEL, io.StringIO())
    for not_a_path in (io.StringIO(), dumps(MODEL)):
        with pytest.raises(br.BayesRefError, match="use loads"):
            load(not_a_path)
    with pytest.raises(br.BayesRefError, match="use load"):
        loads(old)
