import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import bayes_ref
from bayes_ref.cli.commands import evaluate
from bayes_ref.cli.main import main
from bayes_ref.cli.terminal import Progress
from tests.cli.running import refusal, run, succeed, write

PACKAGE = Path(bayes_ref.__file__).parent
QUICK = "evaluate", "iris", "--model", "lda", "--folds", "2"


def python(*argv, name="bayes_ref", path=PACKAGE.parent, stdout=subprocess.PIPE, **env):
    return subprocess.run(
        [sys.executable, "-m", name, *map(str, argv)],
        env={**os.environ, "PYTHONPATH": str(path), **env},
        cwd=Path(path).parent,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def test_help_and_version():
    assert succeed("--version").out == f"bayes-ref {bayes_ref.__version__}\n"
    assert succeed().out == succeed("--help").out
    for command in ("evaluate", "fit", "predict"):
        assert command in succeed("--help").out
        assert f"usage: bayes-ref {command}" in succeed(command, "--help").out


def test_bad_arguments_and_paths_get_one_message(tmp_path):
    assert "invalid choice" in refusal("train")
    assert "bayes-ref evaluate --help" in refusal("evaluate")
    assert str(tmp_path) in refusal("evaluate", tmp_path)


def test_a_file_name_cannot_start_a_line_of_its_own():
    assert refusal("evaluate", "no\nerror: such").startswith(r"error: no\nerror: such: ")


def test_ctrl_c(monkeypatch):
    def interrupt(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(evaluate, "load_dataset", interrupt)
    assert run(*QUICK) == (130, "", "interrupted\n")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = python(*QUICK, stdout=writer)
    os.close(writer)
    assert done.returncode == 141 and "Error" not in done.stderr


def test_a_pipe_gets_utf_8_and_no_control_characters(tmp_path):
    table = write(tmp_path, "x,c\n" + "0,é\n1,é\n4,\x1b[2J\n6,\x1b[2J\n" * 2)
    done = python("evaluate", table, "--model", "lda", PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and "é" in done.stdout and r"\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_formulas_stay_readable_in_a_windows_pipe():
    expected = succeed("formula", "gaussian-density").out
    assert "μ" in expected
    assert python("formula", "gaussian-density", PYTHONIOENCODING="cp1252").stdout == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdout")
def test_output_to_dev_stdout_keeps_a_logs_earlier_lines(tmp_path):
    log, fit = write(tmp_path, "earlier\n", "log"), ("fit", "iris", "--model", "lda", "-o")
    with log.open("a") as stream:
        assert python(*fit, "/dev/stdout", stdout=stream).returncode == 0
    assert log.read_text() == "earlier\n" + succeed(*fit, "-").out


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_sigterm_leaves_the_old_output_and_no_draft(tmp_path):
    model, old = tmp_path / "model.json", write(tmp_path, "old", "out.csv")
    bayes_ref.save(bayes_ref.fit_lda([0, 1, 5, 7], list("aabb"), feature_names=["x"]), model)
    command = [sys.executable, "-m", "bayes_ref", "predict", model, "-", "-o", old]
    with subprocess.Popen(command, cwd=PACKAGE.parent, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"x\n" + b"1.000000000000000000000000000000000000000001\n" * 5000)
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob(".*.tmp")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    assert sorted(tmp_path.iterdir()) == [model, old] and old.read_text() == "old"


def test_from_a_zip_under_another_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "src" / "other", ignore=shutil.ignore_patterns("*.pyc"))
    archive = shutil.make_archive(str(tmp_path / "bundle"), "zip", tmp_path / "src")
    assert python(*QUICK, name="other", path=archive).stdout == succeed(*QUICK).out


@pytest.mark.parametrize("folder", ["cli", "lecture"])
def test_a_deleted_tool_folder_gets_one_line(tmp_path, folder):
    shutil.copytree(PACKAGE, tmp_path / "other", ignore=shutil.ignore_patterns(folder, "*.pyc"))
    done = python(*QUICK, name="other", path=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and folder in done.stderr


def test_progress_shows_on_a_terminal_and_is_then_erased(monkeypatch):
    drawn = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            drawn.set()

    monkeypatch.setattr(sys, "stderr", Terminal())
    with Progress() as progress:
        progress.show("qda: 3 of 9 rows")
        drawn.wait(60)
    assert "qda: 3 of 9 rows" in sys.stderr.getvalue()
    assert sys.stderr.getvalue().endswith("\r\x1b[K")


@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_a_stream_that_the_shell_closed(monkeypatch, name):
    monkeypatch.setattr(sys, name, None)
    assert main(QUICK) == 0
    getattr(sys, name).close()
