"""The text encoder: a small ONNX model that turns a text into a vector of its meaning."""

import hashlib
import os
import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np

import spinshelf_resources
from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.online import Disclosure
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.graph.arrays import Array

VARIABLE = "SPINSHELF_ENCODER"
NAME = "all-MiniLM-L6-v2"
FOLDER = "encoder"
"""In a profile, for the download; and among the resources of a bundle."""


class _File(NamedTuple):
    address: str
    size: int
    sha256: str


FILES = {
    "model.onnx": _File(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    "tokenizer.json": _File(
        "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
    ),
}
_MODELS = ("model_quantized.onnx", "model.onnx", "onnx/model_quantized.onnx", "onnx/model.onnx")
_MOST_TOKENS, _LONGEST_TEXT = 256, 4_000
_ENGLISH = re.compile(
    r"\b(?:the|of|and|to|is|are|were|it|for|by|with|from|that|what|how|which|why|when|who|can|does|have)\b"
)
"""Any English prose has these, however much jargon it holds."""
_LETTERS_PER_TOKEN = 3.5
"""A tokenizer cuts the words of a language that it does not know into shorter pieces than this."""
_UNRELATED_TEXTS = (
    "Tides shape sandy coasts.",
    "A proof that the series converges.",
    "Voting in medieval city councils",
    "Insulin lowers blood sugar in mice.",
    "Compilers for parallel machines",
    "How do children learn to sing?",
    "Interest rates and house prices",
    "The spectra of distant galaxies",
)


class Encoder:
    """Nothing is imported or loaded until the first text. Several threads may encode at once."""

    def __init__(self, model: Path, tokenizer: Path, stamp: str) -> None:
        self._model, self._tokenizer_file = model, tokenizer
        self.stamp = stamp
        """The same for the same files, wherever they are."""

    def __call__(self, text: str) -> Array:
        """Of unit length, or all zeros for a text in a language that it does not know."""
        text = text[:_LONGEST_TEXT].encode(errors="replace").decode()
        tokens = self._loaded[1].encode(text)
        if not _is_known(text, tokens):
            return np.zeros_like(self._common)
        return _unit(self._pooled(tokens) - self._common)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            session = onnxruntime.InferenceSession(self._model, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
        except Exception as error:  # Neither library's errors have a narrower base.
            raise InputError(
                f"The text encoder in {self._tokenizer_file.parent} cannot be loaded: {error}"
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return session, tokenizer

    @cached_property
    def _common(self) -> Array:
        """Some encoders give every two texts a high cosine. What all their vectors share is then taken away."""
        vectors = np.array([self._pooled(self._loaded[1].encode(text)) for text in _UNRELATED_TEXTS])
        common: Array = vectors.mean(axis=0) * ((vectors @ vectors.T).mean() > 0.4)
        return common

    def _pooled(self, tokens: Any) -> Array:
        """One text at a time: a quantised model gives other numbers in a batch, and is no faster."""
        session = self._loaded[0]
        ids = np.array([tokens.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        try:
            output = session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0]
        except Exception as error:
            raise InputError(f"{self._model} does not work as a text encoder: {error}") from error
        return _unit(output.reshape(-1, output.shape[-1]).mean(axis=0))


def _is_known(text: str, tokens: Any) -> bool:
    is_prose = 12 * len(_ENGLISH.findall(text.lower())) > len(text.split())
    pieces = [text[start:end] for start, end in tokens.offsets if text[start:end].isalpha()]
    letters = sum(map(len, pieces)) / max(len(pieces), 1)
    return letters > (_LETTERS_PER_TOKEN / 2 if is_prose else _LETTERS_PER_TOKEN)


def _unit(vector: Array) -> Array:
    unit: Array = (vector / max(np.linalg.norm(vector), 1e-9)).astype(np.float32)
    return unit


def chosen() -> str:
    """`NAME`, or the folder that the user named, or "" if they want none."""
    named = os.environ.get(VARIABLE, "").strip()
    return "" if named.lower() == "none" else named or NAME


def complaint() -> str:
    if chosen() in ("", NAME):
        return "There is no text encoder here."
    return f"{VARIABLE} names {chosen()}, which is not a folder with model.onnx and tokenizer.json."


def disclosure() -> Disclosure:
    sent = "Only a request to download, once, a 24 MB model that finds papers by meaning on this computer."
    return Disclosure("Hugging Face", (urlsplit(_hub()).netloc,), sent)


def _hub() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")


def find(home: Path) -> Encoder | None:
    """The one that the user named, or else the bundled or downloaded one. A damaged download counts as none."""
    if not chosen():
        return None
    named = chosen() != NAME
    for folder in (
        [Path(chosen()).expanduser()] if named else [spinshelf_resources.FOLDER / FOLDER, home / FOLDER]
    ):
        model = next((folder / name for name in _MODELS if (folder / name).is_file()), None)
        if model and (tokenizer := folder / "tokenizer.json").is_file():
            sums = [
                _sha256(file, file.stat().st_size, file.stat().st_mtime_ns) for file in (model, tokenizer)
            ]
            if named or sums == [file.sha256 for file in FILES.values()]:
                return _encoder(model, tokenizer, f"{abs(hash64(''.join(sums))):x}")
    return None


_encoder = lru_cache(maxsize=1)(Encoder)


@lru_cache(maxsize=8)
def _sha256(file: Path, *version: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def download(folder: Path, progress: Progress) -> None:
    """No file is written unless it has its checksum."""
    for name, file in FILES.items():
        content = _fetched(file, progress)
        if hashlib.sha256(content).hexdigest() != file.sha256:
            raise _failure("it arrived damaged, with a wrong checksum")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _fetched(file: _File, progress: Progress) -> bytearray:
    from requests import RequestException

    from spinshelf_engine.services.transport import new_session

    content, url = bytearray(), f"{_hub()}/Xenova/{NAME}/resolve/main/{file.address}"
    try:
        with new_session() as http, http.get(url, stream=True, timeout=60) as reply:
            if not reply.ok:
                raise _failure(f"{_hub()} answered with the status {reply.status_code}")
            for chunk in reply.iter_content(1 << 18):
                content += chunk
                progress("Downloading the text encoder", len(content) >> 20, file.size >> 20)
                if len(content) > file.size:
                    break
    except RequestException as error:
        raise _failure(f"the connection to {_hub()} failed") from error
    return content


def _failure(why: str) -> ServiceError:
    return ServiceError(
        f"The text encoder could not be downloaded: {why}. Try again later. Until then, papers are matched by words."
    )
