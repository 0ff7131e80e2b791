#!/bin/sh
# Adds this folder's Spinshelf to your applications menu, and offers it for .bib files. It needs no root.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$HOME/.local/bin" "$data/applications" "$data/icons/hicolor/scalable/apps"

ln -sf "$here/spinshelf" "$HOME/.local/bin/spinshelf"
cp "$here/spinshelf.svg" "$data/icons/hicolor/scalable/apps/"

# A desktop does not always have ~/.local/bin on its path. Its entries escape these characters twice.
program=$(printf %s "$here/spinshelf" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$here/spinshelf.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/spinshelf.desktop"

if command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
echo "Spinshelf is in your applications menu. Keep this folder where it is, or run this again."
