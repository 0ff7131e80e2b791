#!/usr/bin/env bash
# Runs Windows' Python on this checkout, under Wine:
#
#     packaging/windows.sh -m pytest tests/durability
#     packaging/windows.sh -m spinshelf_desktop --version
#
# Wine gives Windows' file locks, paths, process spawning and console encoding, but it is not Windows.
# Qt's "windows" platform crashes in it, so the window runs offscreen.
#
# It needs Wine (Debian: apt-get install --no-install-recommends wine wine64 binutils fontconfig),
# micromamba and Python 3.11.
# The first run sets all else up in $SPINSHELF_WINE, by default ~/.cache/spinshelf-wine, and so does the first
# run after pyproject.toml has changed.
set -euo pipefail
cd "$(dirname "$0")/.."

base=${SPINSHELF_WINE:-$HOME/.cache/spinshelf-wine}
python=$base/python
as_windows() { echo "Z:${1//\//\\}"; }

export WINEPREFIX=$base/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;ucrtbase=n,b"
WINEPATH="$(as_windows "$python");$(as_windows "$python/Library/bin")"
# Wine passes on a variable of Qt only under this prefix, which it removes.
export WINEPATH WINEQT_QPA_PLATFORM=offscreen
unset PYTHONPATH

if [ ! -f "$python/python.exe" ]; then
    micromamba create -q -y -p "$python" --platform win-64 -c conda-forge python=3.11
    wine wineboot -i </dev/null 2>&1 | cat
    wine winecfg -v win10 </dev/null 2>&1 | cat
fi

# A new prefix has no fonts.
cp "$(fc-match -f '%{file}' sans-serif)" "$(fc-match -f '%{file}' sans-serif:bold)" "$WINEPREFIX/drive_c/windows/Fonts"

# Wheels written in Rust, such as the workbook reader, need a function of Windows 10 that Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
    echo "EXPORTS ProcessPrng = advapi32.SystemFunction036" >"$base/random.def"
    ld -m i386pep --shared --entry 0 -o "$random" "$base/random.def"
fi

if ! cmp -s pyproject.toml "$base/pyproject.toml"; then
    # These two have no wheel. pip reads markers as on Linux, and so misses what only Windows needs.
    python3 -m pip wheel -q --no-deps --wheel-dir "$base/wheels" breame pylatexenc
    python3 - >"$base/requirements.txt" <<'END'
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
print(*project["dependencies"], *project["optional-dependencies"]["test"], sep="\n")
END
    python3 -m pip install -q --upgrade --no-compile --target "$python/Lib/site-packages" --platform win_amd64 \
        --python-version 3.11 --only-binary=:all: --find-links "$base/wheels" -r "$base/requirements.txt" \
        'PySide6-Essentials==6.8.*' colorama pywin32 pywin32-ctypes tzdata
    cp pyproject.toml "$base/pyproject.toml"
fi

PYTHONPATH="$(as_windows "$PWD/engine");$(as_windows "$PWD/desktop");$(as_windows "$PWD/resources")"
export PYTHONPATH
# Python under Wine cannot write to a file or a terminal that it inherits, only to a pipe.
(
    # This ends the processes of this prefix alone. One that a failed test left would hold the pipe open.
    trap 'wineserver -k || true' EXIT
    wine "$python/python.exe" "$@"
) </dev/null 2>&1 | cat
