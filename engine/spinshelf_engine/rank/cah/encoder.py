"""The pretrained encoder, which gives each feature word a vector in the context of its text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.cah.source import VARIABLE, first_line
from spinshelf_engine.rank.cah.words import SLOTS, Encodings, Passage

_MOST_TOKENS = 320
_BATCH = 8


class Encoder:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        options = {"local_files_only": True, "trust_remote_code": False}
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
            self._model = transformers.AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=_quickest_precision(), **options
            ).eval()
            # Some models keep two of their positions for padding.
            self._most_tokens = min(_MOST_TOKENS, self._model.config.max_position_embeddings - 2)
            self._encode([Passage("A trial.", [(0, 8)], [0], [1])])
        # The loaders share no narrower class, and the tokenizer's raises this one.
        except Exception as error:
            raise InputError(
                f"The text encoder in {folder} cannot be used ({first_line(error)}). "
                f"Delete or replace that folder, or set {VARIABLE} to a model like BERT."
            ) from error

    def batches(self, passages: Sequence[Passage]) -> Iterator[Encodings]:
        """In order of length, which saves padding."""
        ordered = sorted(passages, key=lambda passage: len(passage.text))
        for start in range(0, len(ordered), _BATCH):
            yield self._encode(ordered[start : start + _BATCH])

    def _encode(self, passages: Sequence[Passage]) -> Encodings:
        tokens = self._tokenizer(
            [passage.text for passage in passages],
            padding=True,
            truncation=True,
            max_length=self._most_tokens,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = tokens.pop("offset_mapping").numpy()
        with torch.inference_mode():
            states = self._model(**tokens).last_hidden_state.float().numpy()

        shape = len(passages), SLOTS
        spans, terms, shares = np.zeros((*shape, 2)), np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for row, passage in enumerate(passages):
            filled = np.s_[row, : len(passage.spans)]
            spans[filled], terms[filled], shares[filled] = passage.spans, passage.terms, passage.shares
        inside = (offsets[:, None, :, 0] < spans[..., 1:]) & (offsets[:, None, :, 1] > spans[..., :1])
        inside[:, 0] = tokens["attention_mask"].numpy()
        was_read = inside.any(axis=2)
        keys = np.array([hash64(passage.text) for passage in passages], np.int64)
        return Encodings(
            keys, terms * was_read, shares * was_read, _bytes(inside.astype(np.float32) @ states)
        )


def _quickest_precision() -> torch.dtype:
    """Half precision is twice as fast where the processor has it, and far slower where it has not."""
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32


def _bytes(vectors: Array) -> Array:
    peaks = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-9)
    return np.asarray(np.rint(vectors * (127 / peaks)), np.int8)
