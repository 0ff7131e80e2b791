"""Builds the bundle that needs no Python, packs it into dist/, and runs a copy unpacked elsewhere.

python packaging/bundle.py
"""

import platform
import shutil
import sys
import tempfile
from pathlib import Path

import smoke
from common import ROOT, call, environment_with

HERE = ROOT / "packaging"
ICON = ROOT / "resources" / "spinshelf_resources" / "icons" / "spinshelf.svg"
SYSTEM, FOLDER, PROGRAM = {
    "win32": ("windows", "spinshelf", "spinshelf-cli.exe"),
    "darwin": ("macos", "Spinshelf.app", "Contents/MacOS/spinshelf"),
}.get(sys.platform, ("linux", "spinshelf", "spinshelf"))


def build(work):
    # An environment of its own keeps whatever else is installed, such as PyTorch, out of the bundle.
    programs = environment_with(work / "environment", ROOT, "pyinstaller>=6.10,<7", "pillow")
    places = ("--workpath", work / "build", "--distpath", work / "built")
    call(programs / "pyinstaller", "--log-level", "WARN", *places, HERE / "spinshelf.spec", cwd=work)
    built = work / "built" / FOLDER
    if SYSTEM == "linux":
        for file in (ICON, *(HERE / "linux").iterdir()):
            shutil.copy(file, built)
        # Python's own libraries only: stripping breaks those that the numpy and scipy wheels have patched.
        call("strip", "--strip-debug", *built.glob("*/libpython*"), *built.glob("**/lib-dynload/*.so"))
    return built


def pack(built):
    name = ROOT / "dist" / f"spinshelf-{SYSTEM}-{platform.machine().lower()}"
    # A zip would lose the links and permissions that the other systems need.
    return Path(
        shutil.make_archive(str(name), "zip" if SYSTEM == "windows" else "gztar", built.parent, built.name)
    )


def main():
    with tempfile.TemporaryDirectory() as work:
        archive = pack(build(Path(work)))
    # By now the build's environment is gone, so the bundle cannot lean on it.
    with tempfile.TemporaryDirectory() as elsewhere:
        shutil.unpack_archive(archive, elsewhere)
        size = sum(file.lstat().st_size for file in Path(elsewhere).rglob("*"))
        print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB, {size / 1e6:.0f} MB unpacked", flush=True)
        smoke.check(Path(elsewhere) / FOLDER / PROGRAM)


if __name__ == "__main__":
    main()
