"""Which pretrained encoder is used, where its files are, and getting them."""

import os
import re
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from spinshelf_engine.domain.errors import ConsentError, InputError, ServiceError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress

VARIABLE = "SPINSHELF_CAH_ENCODER"
SCIBERT = "allenai/scibert_scivocab_uncased"
WEIGHTS = "model.safetensors"

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json")
_SMALL_FILES = (
    "config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "merges.txt",
    *_VOCABULARIES,
)
_DOWNLOADING = "Downloading the text encoder"
_CONVERTER = "SFconvertbot"
"""The hub's own account, which offers safetensors for models that were published as pickles."""


def is_installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


def how_to_install() -> str:
    """Names this Python, because a bare `pip` seldom belongs to the environment that Spinshelf runs in."""
    need = "The cah model needs PyTorch and transformers"
    if getattr(sys, "frozen", False):
        return f"{need}, which this bundle lacks. Choose another model, or run Spinshelf from a clone."
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{need}. Choose another model, or run this in your clone: {python} -m pip install -e ".[neural]"'


def require_extra() -> None:
    if not is_installed():
        raise InputError(how_to_install())


@dataclass(frozen=True)
class Source:
    name: str
    """A model on the hub, or the absolute path of a folder."""
    on_hub: bool
    named_by_user: bool
    """Whoever names a model on the hub has asked for it to be downloaded."""

    @classmethod
    def chosen(cls) -> "Source":
        name = os.environ.get(VARIABLE, "").strip()
        if not name:
            return cls(SCIBERT, on_hub=True, named_by_user=False)
        path = Path(name).expanduser()
        on_hub = bool(_HUB_NAME.fullmatch(name)) and not path.exists()
        return cls(name if on_hub else str(path.resolve()), on_hub, named_by_user=True)

    @property
    def stamp(self) -> str:
        """Changes when the encoder does, also for other weights in the same folder."""
        weights = Path(self.name, WEIGHTS)
        written = weights.stat().st_mtime_ns if not self.on_hub and weights.is_file() else 0
        return f"{abs(hash64(f'{self.name} {written}')):x}"

    @property
    def disclosure(self) -> str:
        size = " (about 440 MB)" if self.name == SCIBERT else ""
        return (
            f"The text encoder {self.name}{size} is downloaded once from Hugging Face, "
            "which sees your IP address and nothing of your library."
        )

    @property
    def complaint(self) -> str:
        return (
            f"{self.name} is not a folder with config.json, {WEIGHTS} and a vocabulary. "
            f"Set {VARIABLE} to such a folder, or to a model's name on Hugging Face."
        )

    def on_disk(self) -> Path | None:
        """The folder that holds the whole encoder. Looking for it uses no network."""
        if not self.on_hub:
            return Path(self.name) if _is_whole(Path(self.name)) else None
        from huggingface_hub import constants

        snapshots = Path(constants.HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "snapshots")
        return min(filter(_is_whole, snapshots.glob("*")), default=None)

    def obtain(self, progress: Progress, *, agreed: bool = False) -> Path:
        if folder := self.on_disk():
            return folder
        if not self.on_hub:
            raise InputError(self.complaint)
        if not (agreed or self.named_by_user):
            raise ConsentError(
                f"{self.disclosure} Agree in the settings or with `spinshelf encoder --yes`, "
                f"or set {VARIABLE} to a folder."
            )
        return self._download(progress)

    def _download(self, progress: Progress) -> Path:
        from huggingface_hub import HfApi, errors

        progress(_DOWNLOADING, 0, 0)
        # A login to the hub is used only for a model of the user's choice, which may be private.
        api, bar = HfApi(token=None if self.named_by_user else False), _bar_for(progress)
        try:
            info = api.model_info(self.name)
            files, revision = {file.rfilename for file in info.siblings or ()}, info.sha
            if WEIGHTS not in files:
                offers = api.get_repo_discussions(
                    self.name, author=_CONVERTER, discussion_type="pull_request"
                )
                revision = next((offer.git_reference for offer in offers), None)
            # The weights come last, so that a download which was cut short never looks whole.
            for file in (*files.intersection(_SMALL_FILES), WEIGHTS) if revision else ():
                api.hf_hub_download(self.name, file, revision=revision, tqdm_class=bar)
        except (OSError, errors.HTTPError, errors.HFValidationError) as error:
            raise ServiceError(
                f"The text encoder {self.name} could not be downloaded ({first_line(error)}). "
                f"Check its name and your connection, or set {VARIABLE} to another model or a folder."
            ) from error
        if folder := self.on_disk():
            return folder
        raise InputError(
            f"{self.name} has no {WEIGHTS} with a vocabulary, and pickled weights are never loaded. "
            f"Set {VARIABLE} to another model."
        )


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _is_whole(folder: Path) -> bool:
    has_vocabulary = any((folder / name).is_file() for name in _VOCABULARIES)
    return has_vocabulary and (folder / "config.json").is_file() and (folder / WEIGHTS).is_file()


def _bar_for(progress: Progress) -> Any:
    """The hub's client tells its progress only to a kind of tqdm."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(_DOWNLOADING, int(self.n) >> 20, int(self.total or 0) >> 20)

    return Bar
