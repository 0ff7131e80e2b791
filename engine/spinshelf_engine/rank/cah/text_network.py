"""A Bi-GRU with self-attention over a paper's feature words (equations 3 to 9), and its training."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.cah.training import descend
from spinshelf_engine.rank.cah.words import Encodings

_NARROW, _HIDDEN = 64, 32
_STATE_GAIN, _TURN_GAIN = 0.02, 0.3
"""How quickly training may move a vector from where the encoder put it."""
_GROUPS_A_STEP, _PAPERS_A_GROUP = 64, 4
_PASSES, _MOST_STEPS = 4, 600
_CHUNK = 512
_WHITENING_SAMPLE = 8_000
_DOUBT = 20
"""The mean of a few papers is not the mean of their field, so it is drawn towards 0 as if by this many more."""


class TextNetwork(nn.Module):
    """Untrained, it gives the mean of the word vectors, weighted by TF-IDF."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("whitening", torch.eye(width))
        self.narrow = nn.Linear(width, _NARROW)
        self.gru = nn.GRU(_NARROW, _HIDDEN, bidirectional=True, batch_first=True)
        self.attend = nn.Sequential(nn.Linear(2 * _HIDDEN, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1))
        self.widen = nn.Linear(2 * _HIDDEN, width, bias=False)
        self.turn = nn.Linear(width, width, bias=False)
        self.log_sharpness = nn.Parameter(torch.tensor(2.3))
        for layer in (self.attend[-1], self.widen, self.turn):
            nn.init.zeros_(layer.weight)

    def forward(self, texts: Encodings) -> tuple[Tensor, Tensor]:
        """Each text's vector, of unit length, and the attention on each of its slots."""
        shares = torch.from_numpy(texts.shares)
        words = (_directions(texts) - self.centre) * (shares > 0)[..., None]
        # The whitening is folded into the smaller matrix, which spares applying it to every word.
        narrowed = words @ (10 * self.whitening @ self.narrow.weight.T) + self.narrow.bias
        states, _ = self.gru(narrowed)
        attention = torch.softmax(self.attend(states)[..., 0] + shares.log(), dim=1)
        meaning = _weighted(attention, words) @ self.whitening
        shift = _TURN_GAIN * self.turn(meaning) + _STATE_GAIN * self.widen(_weighted(attention, states))
        return normalize(meaning + shift), attention

    def whiten_for(self, texts: Encodings) -> None:
        """Damps the directions that all papers share, which otherwise decide every cosine."""
        sample = np.arange(0, len(texts.keys), 1 + len(texts.keys) // _WHITENING_SAMPLE)
        means = torch.cat(
            [
                _weighted(normalize(torch.from_numpy(part.shares), p=1), _directions(part))
                for part in map(texts.take, _chunks(sample))
            ]
        )
        self.centre = means.sum(0) / (len(means) + _DOUBT)
        centred = means - self.centre
        spreads, axes = torch.linalg.eigh(centred.T @ centred)
        floor = 0.05 + len(spreads) / len(means)
        self.whitening = axes * (spreads / spreads.mean().clamp(min=1e-12) + floor) ** -0.25

    def read(self, texts: Encodings, progress: Progress) -> tuple[Array, Array]:
        """`forward` for any number of texts."""
        parts = []
        for rows in _chunks(np.arange(len(texts.keys))):
            progress("Weighing words", int(rows[0]), len(texts.keys))
            with torch.no_grad():
                parts.append(self(texts.take(rows)))
        vectors, attention = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        return vectors, attention


def train_text(network: TextNetwork, texts: Encodings, groups: list[Array], progress: Progress) -> None:
    """Each paper of a group must be picked, by the mean of the others, from the papers of other groups."""
    if len(groups) < _GROUPS_A_STEP:
        return
    random = np.random.default_rng(0)
    chances = np.array([min(len(group) - 1, 10) for group in groups], float)

    def loss() -> Tensor:
        chosen = random.choice(len(groups), _GROUPS_A_STEP, replace=False, p=chances / chances.sum())
        drawn = [random.permutation(groups[number])[:_PAPERS_A_GROUP] for number in chosen]
        papers = np.concatenate(drawn)
        vectors, _ = network(texts.take(papers))
        owners = torch.from_numpy(np.repeat(chosen, [len(group) for group in drawn]))
        together, itself = (owners[:, None] == owners).float(), torch.eye(len(papers))
        scores = normalize((together - itself) @ vectors) @ vectors.T * network.log_sharpness.exp()
        # A paper of one's own group is no wrong answer, even where another group brought it too.
        is_own = together @ torch.from_numpy(papers[:, None] == papers).float() > 0
        return cross_entropy(
            scores.masked_fill(is_own & (itself == 0), -torch.inf), torch.arange(len(papers))
        )

    steps = min(_PASSES * len(groups) // _GROUPS_A_STEP, _MOST_STEPS)
    descend([(network.parameters(), 5e-3)], loss, steps, "Learning which words matter", progress)


def _directions(texts: Encodings) -> Tensor:
    return normalize(torch.from_numpy(texts.vectors).float(), dim=2)


def _weighted(weights: Tensor, slots: Tensor) -> Tensor:
    return (weights[:, None] @ slots)[:, 0]


def _chunks(rows: Array) -> list[Array]:
    return np.split(rows, range(_CHUNK, len(rows), _CHUNK))
