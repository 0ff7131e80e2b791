# PyInstaller's recipe, run by bundle.py. The Windows and macOS parts are untested.

import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import spinshelf_resources
from spinshelf_engine import __version__
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.rank import encoder

HERE = Path(SPECPATH)
UNUSED_MODULES = [
    *("torch", "transformers", "huggingface_hub", "PIL", "pip", "setuptools", "tkinter", "readline"),
    *("scipy.integrate", "scipy.interpolate", "scipy.ndimage", "scipy.signal", "scipy.stats"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "PySide6.QtQml", "PySide6.QtQuick"),
]
UNUSED_FILES = re.compile(
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-client"
    r"|xcbglintegrations)/|plugins/imageformats/(?!(lib)?qsvg)"
    r"|plugins/.*q(eglfs|gtk3|linuxfb|minimal|vkkhrdisplay|vnc|tvirtualkeyboard)"
    r"|PySide6/(Qt/)?translations/|opengl32sw"
    # Of a package's metadata, direct_url.json would tell where the bundle was built.
    r"|dist-info/(sboms/|RECORD|direct_url)"
)
LOADED_BY_NAME = re.compile("plugins/|libpython|libpdfium|libonnxruntime_providers_shared")


def wanted(files):
    return [file for file in files if not UNUSED_FILES.search(Path(file[0]).as_posix())]


def still_linked(binaries):
    """Without the libraries that only the unused plugins needed."""
    waiting = [file for file in binaries if file[2] == "EXTENSION" or LOADED_BY_NAME.search(file[0])]
    kept = set(waiting)
    while waiting:
        needed = {Path(name).name for name, _ in get_imports(waiting.pop()[1])}
        found = {file for file in binaries if Path(file[0]).name in needed} - kept
        kept |= found
        waiting += found
    return sorted(kept)


def icon_file():
    """PyInstaller turns a PNG into each system's own kind of icon."""
    reader = QImageReader(str(spinshelf_resources.FOLDER / "icons" / "spinshelf.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    path = str(Path(workpath) / "spinshelf.png")
    assert reader.read().save(path), reader.errorString()
    return path


def encoder_files():
    folder = Path(workpath) / encoder.FOLDER
    encoder.download(folder, quiet)
    files = [*folder.iterdir(), HERE / "encoder-notice.txt"]
    return [(str(file), f"spinshelf_resources/{encoder.FOLDER}") for file in files]


analysis = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=[
        # Commands, ops, models and readers are imported by name when they are first used.
        *collect_submodules("spinshelf_engine"),
        *collect_submodules("spinshelf_desktop"),
        "anyascii._data",
    ],
    datas=[
        *collect_data_files("anyascii"),
        *collect_data_files("spinshelf_resources"),
        *collect_data_files("spinshelf_desktop"),
        *encoder_files(),
        # It holds the licences of Spinshelf and of all that is bundled with it.
        *copy_metadata("spinshelf", recursive=True),
    ],
    excludes=UNUSED_MODULES,
)
binaries, datas = wanted(analysis.binaries), wanted(analysis.datas)
if sys.platform == "linux":
    binaries = still_linked(binaries)
    targets = {file[0] for file in binaries}
    datas = [file for file in datas if file[2] != "SYMLINK" or file[1] in targets]

icon, modules = icon_file(), PYZ(analysis.pure)


def program(name, console):
    return EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        upx=False,
    )


programs = [program("spinshelf", console=sys.platform == "linux")]
if sys.platform == "win32":
    # On Windows, a program either always opens a console or can never print.
    programs.append(program("spinshelf-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="spinshelf", upx=False)

if sys.platform == "darwin":
    bibtex = {"CFBundleTypeName": "BibTeX", "CFBundleTypeExtensions": ["bib"], "CFBundleTypeRole": "Viewer"}
    BUNDLE(
        folder,
        name="Spinshelf.app",
        icon=icon,
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [bibtex], "NSHighResolutionCapable": True},
    )
