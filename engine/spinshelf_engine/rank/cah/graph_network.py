"""Attention over neighbours and across meta-paths, and the fusion (equations 11 to 18), with their training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, leaky_relu, normalize

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.cah.index import STARTING_GATES
from spinshelf_engine.rank.cah.metapaths import MetaPath, Neighbours
from spinshelf_engine.rank.cah.training import descend
from spinshelf_engine.rank.cah.training_data import Lessons

_HIDDEN = 16
_STEPS, _READERS_A_STEP, _STRANGERS = 80, 48, 1_500
_LONGEST_LIST, _HIDDEN_SHARE = 40, 0.3
_SHARPNESS = 60
_CHUNK = 512


class Graph(NamedTuple):
    text: Tensor
    """Papers × dimensions. The others are meta-paths × papers × places."""
    neighbours: Tensor
    visits: Tensor
    likeness: Tensor
    """The cosine of a paper's text with each neighbour's."""

    @classmethod
    def of(cls, text: Array, found: Neighbours) -> "Graph":
        likeness = np.zeros(found.papers.shape, np.float32)
        for start in range(0, len(text), _CHUNK):
            rows = slice(start, start + _CHUNK)
            for path, papers in enumerate(found.papers):
                likeness[path, rows] = np.einsum("pnd,pd->pn", text[papers[rows]], text[rows])
        return cls(*map(torch.from_numpy, (text, found.papers, found.visits, likeness)))


class Embedding(NamedTuple):
    attention: Tensor
    """Meta-paths × papers × places. A paper's adds up to 1 on each meta-path that gives it neighbours."""
    shares: Tensor
    """The attention across meta-paths."""
    gates: Tensor
    meaning: Tensor
    """Each paper's text joined with its neighbours'. Their identities, the rest of its vector, stay sparse."""
    lengths: Tensor
    """Of the whole vectors."""


class GraphNetwork(nn.Module):
    def __init__(self, width: int, paths: Sequence[MetaPath]) -> None:
        super().__init__()
        self.own = nn.Parameter(torch.zeros(len(paths), width))
        self.other = nn.Parameter(torch.zeros(len(paths), width))
        self.likeness = nn.Parameter(torch.full((len(paths), 1, 1), 2.0))
        self.visits = nn.Parameter(torch.full((len(paths), 1, 1), 0.3))
        self.importance = nn.Sequential(
            nn.Linear(width, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1, bias=False)
        )
        self.favour = nn.Parameter(torch.tensor([path.start for path in paths]).log())
        self.gates = nn.Parameter(torch.tensor(STARTING_GATES).logit())
        nn.init.zeros_(self.importance[-1].weight)

    def forward(self, graph: Graph, papers: Tensor) -> Embedding:
        neighbours, visits, text = graph.neighbours[:, papers], graph.visits[:, papers], graph.text[papers]
        others = (self.other @ graph.text.T).gather(1, neighbours.flatten(1).long()).view(neighbours.shape)
        scores = (
            leaky_relu((self.own @ text.T)[..., None] + others, 0.2)
            + self.likeness * graph.likeness[:, papers]
            + self.visits * visits.clamp(min=1).log()
        )
        attention = torch.softmax(scores.masked_fill(visits == 0, -1e9), dim=2) * (visits > 0)
        by_path = [_gathered(graph.text, *each) for each in zip(neighbours, attention, strict=True)]
        importance = torch.stack([self.importance(vectors).mean() for vectors in by_path])
        shares, gates = torch.softmax(importance + self.favour, dim=0), torch.sigmoid(self.gates)
        around = sum(share * vectors for share, vectors in zip(shares, by_path, strict=True))
        meaning = torch.cat([gates[0] * text, gates[1] * around], dim=1)
        lengths = (meaning.square().sum(1) + gates[2] ** 2).sqrt()
        return Embedding(attention, shares, gates, meaning, lengths)

    def cosines(self, graph: Graph, papers: Tensor, libraries: Tensor) -> Tensor:
        """Readers × papers, from a mask of that shape. `Index.parts` is the same sum, split by path."""
        embedded = self(graph, papers)
        weights = libraries / embedded.lengths
        readers = weights @ embedded.meaning
        products, squares = readers @ embedded.meaning.T, readers.square().sum(1)
        owners, rows = libraries.nonzero(as_tuple=True)
        for neighbours, attention, share in zip(
            graph.neighbours, embedded.attention, embedded.shares, strict=True
        ):
            circles = torch.cat([neighbours[papers].long(), papers[:, None]], dim=1)
            presence = normalize(torch.cat([normalize(attention), torch.ones(len(papers), 1)], dim=1))
            presence = presence * embedded.gates[2] * share.sqrt()
            reached = torch.zeros(len(graph.text), len(libraries)).index_put(
                (circles[rows], owners[:, None]),
                presence[rows] * weights[owners, rows, None],
                accumulate=True,
            )
            products = products + _gathered(reached, circles, presence).T
            squares = squares + reached.square().sum(0)
        return products / embedded.lengths / squares.sqrt()[:, None]


def train_graph(network: GraphNetwork, graph: Graph, lessons: Lessons, progress: Progress) -> None:
    """Part of each library is hidden, and the rest must pick it from the pool."""
    if not lessons.libraries:
        return
    random, count = np.random.default_rng(0), len(graph.text)

    def loss() -> Tensor:
        chosen = random.permutation(len(lessons.libraries))[:_READERS_A_STEP]
        lists = [random.permutation(lessons.libraries[number])[:_LONGEST_LIST] for number in chosen]
        listed = np.unique(np.concatenate(lists))
        unlisted = np.setdiff1d(np.arange(count), np.append(listed, lessons.readers))
        papers = np.append(listed, random.permutation(unlisted)[:_STRANGERS])
        owned, hidden = torch.zeros(2, len(lists), len(papers), dtype=torch.bool)
        for reader, library in enumerate(lists):
            places, cut = np.searchsorted(listed, library), round(len(library) * _HIDDEN_SHARE)
            hidden[reader, places[:cut]] = owned[reader, places[cut:]] = True
        too_late = torch.from_numpy(lessons.out_of_reach(lessons.readers[chosen], papers))
        # Each stranger that was drawn stands for those that were not.
        stands_for = torch.ones(len(papers))
        stands_for[len(listed) :] = max(len(unlisted) / _STRANGERS, 1)
        cosines = network.cosines(graph, torch.from_numpy(papers), owned)
        return -_smooth_gain(cosines, hidden, ~(owned | hidden | too_late) * stands_for)

    knobs = [network.likeness, network.visits, network.favour, network.gates]
    vectors = [network.own, network.other, *network.importance.parameters()]
    descend([(knobs, 0.08), (vectors, 0.01)], loss, _STEPS, "Learning which links matter", progress)


def _smooth_gain(cosines: Tensor, hidden: Tensor, rivals: Tensor) -> Tensor:
    """The discounted gain of the hidden papers, with a sigmoid for "this rival comes first".

    A softmax would shun the links, whose few confident mistakes cost it much and cost a ranking little.
    """
    readers, places = hidden.nonzero(as_tuple=True)
    ahead = torch.sigmoid(_SHARPNESS * (cosines[readers] - cosines[readers, places, None]))
    ranks = 1 + (ahead * rivals[readers]).sum(1)
    return (1 / torch.log2(1 + ranks) / hidden.sum(1)[readers]).sum() / len(hidden)


def _gathered(rows: Tensor, chosen: Tensor, weights: Tensor) -> Tensor:
    """For each row of `chosen`, the weighted sum of those rows."""
    return embedding_bag(chosen, rows, mode="sum", per_sample_weights=weights)
