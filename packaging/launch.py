"""Where the bundle starts."""

import os
import sys

from spinshelf_desktop.entry import main

if sys.platform == "linux":
    # A browser or PDF viewer that Spinshelf opens must not load the bundle's libraries.
    # Spinshelf's own workers are told to find them anew.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

main()
