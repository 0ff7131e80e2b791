"""Runs an installed Spinshelf as a user would, in a scratch profile and away from the checkout.

python packaging/smoke.py PROGRAM
"""

import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from common import ROOT

SAMPLE = ROOT / "resources" / "spinshelf_resources" / "sample"
MODELS = runpy.run_path(str(ROOT / "engine" / "spinshelf_engine" / "domain" / "models.py"))["MODELS"]
# Each of these invented files is read by a library that is loaded only then, and that a bundle could lack.
TITLES = {
    "accents.bib": "Crème über α",
    "paper.pdf": "Night flights of the marsh moth",
    "references.yaml": "Reed roofs of the old harbours",
    "table.xlsx": "Salt crusts on abandoned tide mills",
}
SERVICES = ("OPENALEX", "CROSSREF", "ARXIV", "EUROPEPMC", "ZOTERO")
PATIENCE_SECONDS = 180


def check(program):
    parts = [command_line]
    for server, display in (("Xvfb", x11), ("weston", wayland)):
        if sys.platform == "linux" and shutil.which(server):
            parts.append(partial(window, display))
        else:
            print(f"Window on {display.__name__}: not checked, because that takes Linux and {server}.")
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(SAMPLE, Path(scratch) / "Müller's papers"))
            try:
                part(Path(program).absolute(), folder)
            finally:
                log = folder / "profile" / "errors.log"
                assert not log.exists(), log.read_text(encoding="utf-8")


def environment(folder):
    """With nothing that leads to a Python, to the user's own profile or key, or to a service."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP") if name in os.environ}
    return kept | {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "LANG": "C.UTF-8",
        "PATH": str(folder),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "SPINSHELF_HOME": str(folder / "profile"),
        **{f"SPINSHELF_{service}_URL": "unset://" for service in SERVICES},
    }


def is_bundle(program):
    return any((program.parent / folder).is_dir() for folder in ("_internal", "../Frameworks"))


def command_line(program, folder):
    def run(*arguments, status=0):
        done = subprocess.run(
            [program, *arguments], cwd=folder, env=environment(folder), capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, (arguments, done.stderr)
        return done.stdout

    def ask(*arguments):
        return json.loads(run(*arguments, "--json"))

    assert "why" in run("--help")  # It finds and loads every module of commands.
    owned = ask("import", "sample-library.bib")["added"]
    assert ask("pool", "add", "sample-pool.jsonl")["added"]
    for name, model in MODELS.items():
        if model.needs_encoder:
            run("recommend", "--model", name, status=1)  # It asks for its extra, and is no bug.
        else:
            best = ask("recommend", "--top", "3", "--model", name)[0]
            assert best["reasons"][0]["text"]
    assert ask("encoder")["meaning"]["on_disk"] == is_bundle(program)
    if is_bundle(program):
        assert ask("encoder", "--yes")["meaning"]["encoded"]
    assert ask("check", "sample-library.bib")["suggestions"]
    run("rate", best["id"], "keep")
    (folder / "kept.ris").write_text(run("export", "--format", "ris"), encoding="utf-8")
    assert ask("import", "kept.ris")["merged"] == 1
    for name in TITLES:
        run("import", shutil.copy(ROOT / "packaging" / "samples" / name, folder))
    assert [paper["title"] for paper in ask("list")][owned + 1 :] == list(TITLES.values())
    run("fetch", "--yes", status=1)  # It loads the online code, and finds that the services have no address.
    assert "<html" in run("digest", "--format", "html")
    print(f"Command line: imported {owned} papers, and recommended “{best['title']}”.")


def window(display, program, folder):
    """Opens a file as a file manager does. Worker processes must import it and learn from it."""
    home, workers = folder / "profile", set()
    with display() as address:
        variables = environment(folder) | address
        subprocess.run([program, "pool", "add", "sample-pool.jsonl"], cwd=folder, env=variables, check=True)
        with running([program, "sample-library.bib"], cwd=folder, env=variables) as app:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not has_learned(home):
                assert app.poll() is None and time.monotonic() < deadline, "The window did not learn."
                workers |= children_of(app.pid)
                time.sleep(0.05)
    assert app.returncode == 0
    assert workers
    time.sleep(2)
    assert not [pid for pid in workers if is_alive(pid)]
    print(
        f"Window on {display.__name__}: imported and learned with {len(workers)} workers, and left none behind."
    )


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def x11():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {"QT_QPA_PLATFORM": "xcb", "DISPLAY": f":{server.stdout.readline().strip()}"}


@contextmanager
def wayland():
    command = ["weston", "--backend=headless-backend.so", "--no-config", "--socket=smoke"]
    with tempfile.TemporaryDirectory() as folder:
        address = {"XDG_RUNTIME_DIR": folder}
        with running(command, env=os.environ | address, stderr=subprocess.DEVNULL) as server:
            while not (Path(folder) / "smoke").exists():
                assert server.poll() is None, "weston did not start."
                time.sleep(0.05)
            yield address | {"QT_QPA_PLATFORM": "wayland", "WAYLAND_DISPLAY": "smoke"}


def has_learned(home):
    sql = "SELECT 1 FROM weights, sources WHERE role = 'library'"
    with closing(sqlite3.connect(home / "spinshelf.sqlite", timeout=60)) as database:
        return bool(database.execute(sql).fetchone())


def status_of(pid):
    """The process's state and parent, or two blanks if it has gone."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()[:2]
    return "", ""


def children_of(parent):
    return {entry.name for entry in Path("/proc").glob("[0-9]*") if status_of(entry.name)[1] == str(parent)}


def is_alive(pid):
    return status_of(pid)[0] not in ("", "Z")


if __name__ == "__main__":
    check(sys.argv[1])
