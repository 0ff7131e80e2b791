"""What a user can do. The window and the command line call only this, as in `ops.triage.rate(...)`.

Each module is loaded when it is first named, so that a command which does not rank never loads numpy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from spinshelf_engine.profile.profile import Profile as Profile
from spinshelf_engine.profile.profile import default_home as default_home
from spinshelf_engine.store.faults import plain_errors as plain_errors

if TYPE_CHECKING:
    from spinshelf_engine.ops import arrivals as arrivals
    from spinshelf_engine.ops import assistant as assistant
    from spinshelf_engine.ops import backups as backups
    from spinshelf_engine.ops import benchmark as benchmark
    from spinshelf_engine.ops import encoder as encoder
    from spinshelf_engine.ops import error_log as error_log
    from spinshelf_engine.ops import explaining as explaining
    from spinshelf_engine.ops import exporting as exporting
    from spinshelf_engine.ops import full_texts as full_texts
    from spinshelf_engine.ops import last_list as last_list
    from spinshelf_engine.ops import learning as learning
    from spinshelf_engine.ops import linking as linking
    from spinshelf_engine.ops import listing as listing
    from spinshelf_engine.ops import manuscript as manuscript
    from spinshelf_engine.ops import mapping as mapping
    from spinshelf_engine.ops import notes as notes
    from spinshelf_engine.ops import online as online
    from spinshelf_engine.ops import papers as papers
    from spinshelf_engine.ops import pdf as pdf
    from spinshelf_engine.ops import people as people
    from spinshelf_engine.ops import preferences as preferences
    from spinshelf_engine.ops import privacy as privacy
    from spinshelf_engine.ops import sample as sample
    from spinshelf_engine.ops import saving as saving
    from spinshelf_engine.ops import screening as screening
    from spinshelf_engine.ops import search as search
    from spinshelf_engine.ops import settings as settings
    from spinshelf_engine.ops import sharing as sharing
    from spinshelf_engine.ops import summary as summary
    from spinshelf_engine.ops import taste as taste
    from spinshelf_engine.ops import topic_words as topic_words
    from spinshelf_engine.ops import topics as topics
    from spinshelf_engine.ops import triage as triage
else:

    def __getattr__(name: str) -> object:
        if find_spec(f"{__name__}.{name}") is None:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
