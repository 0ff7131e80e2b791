"""From encodings to an index, with networks that are trained once and then serve new papers as they are."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import nn

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.cah.array_cache import ArrayCache
from spinshelf_engine.rank.cah.graph_network import Graph, GraphNetwork, train_graph
from spinshelf_engine.rank.cah.index import Index
from spinshelf_engine.rank.cah.metapaths import META_PATHS, MetaPath, neighbours
from spinshelf_engine.rank.cah.text_network import TextNetwork, train_text
from spinshelf_engine.rank.cah.training_data import lessons
from spinshelf_engine.rank.cah.words import Encodings, key_of

_FEW_CITATIONS = 200


def build(
    spin: Spin,
    texts: Encodings,
    saved: ArrayCache,
    progress: Progress,
    paths: Sequence[MetaPath] = META_PATHS,
) -> Index:
    """Each network is saved once it is trained, so a job that is stopped goes on from there."""
    if _outgrown(saved, spin, texts):
        for name in saved.names("network"):
            saved.discard(name)
    width = texts.vectors.shape[2]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        text_network, graph_network = TextNetwork(width), GraphNetwork(width, paths)
    taught = cache(lambda: lessons(spin))

    if not _restore(saved, "network-text", text_network):
        saved.discard("network-graph")
        text_network.whiten_for(texts)
        train_text(text_network, texts, taught().groups, progress)
        saved.save("network-basis", {"keys": texts.keys, "citations": np.array(spin.citations.forward.nnz)})
        _keep(saved, "network-text", text_network)
    text, word_attention = text_network.read(texts, progress)
    text[texts.keys == key_of(Record())] = 0  # A paper that is only a DOI counts through its links alone.

    progress("Walking the graph", 0, 0)
    found = neighbours(spin, paths)
    if not _restore(saved, "network-graph", graph_network):
        # A stand-in reader would otherwise lead straight from its library to the papers hidden from it.
        train_graph(graph_network, Graph.of(text, found.without(taught().readers)), taught(), progress)
        _keep(saved, "network-graph", graph_network)
    with torch.no_grad():
        embedded = graph_network(Graph.of(text, found), torch.arange(len(spin)))
    return Index(
        spin.papers,
        text,
        texts.terms,
        word_attention,
        found.papers,
        embedded.attention.numpy(),
        embedded.shares.numpy(),
        embedded.gates.numpy(),
        embedded.lengths.numpy(),
    )


def _outgrown(saved: ArrayCache, spin: Spin, texts: Encodings) -> bool:
    """Whether most of the papers, or most of the citations, have come since training."""
    basis = saved.load("network-basis")
    if basis is None:
        return True
    seen = np.isin(texts.keys, basis["keys"]).mean()
    return bool(seen < 0.5 or spin.citations.forward.nnz > 2 * basis["citations"] + _FEW_CITATIONS)


def _restore(saved: ArrayCache, name: str, network: nn.Module) -> bool:
    arrays = saved.load(name)
    if arrays:
        network.load_state_dict({key: torch.from_numpy(array) for key, array in arrays.items()})
    return bool(arrays)


def _keep(saved: ArrayCache, name: str, network: nn.Module) -> None:
    saved.save(name, {key: tensor.numpy() for key, tensor in network.state_dict().items()})
