"""A small library and pool that ship with Spinshelf, in a profile of their own."""

from pathlib import Path
from shutil import copyfile

import spinshelf_resources
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Role
from spinshelf_engine.ops.learning import prepare
from spinshelf_engine.ops.linking import import_source
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.profile import Profile, default_home


def sample_home() -> Path:
    return default_home() / "sample"


@operation()
def install_sample(profile: Profile, *, progress: Progress = quiet) -> None:
    for name, role in (("sample-library.bib", Role.LIBRARY), ("sample-pool.jsonl", Role.POOL)):
        # Copies are linked, so that the sample survives moving or updating the program.
        copy = copyfile(spinshelf_resources.FOLDER / "sample" / name, profile.home / name)
        import_source(profile, copy, role=role, progress=progress)
    prepare(profile, progress=progress)
