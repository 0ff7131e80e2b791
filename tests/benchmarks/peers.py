"""Other tools' scoring rules, written anew. Each gives a function from a library to every paper's score."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC


def _as_vector(library, size):
    vector = np.zeros(size, np.float32)
    vector[library] = 1
    return vector


def citation_peers(pool):
    cites, size = pool.corpus.spin.citations.forward, len(pool.records)
    cited = cites.sum(axis=0)

    def pure_suggest(library):
        return cites @ _as_vector(library, size) + cites.T @ _as_vector(library, size)

    def inciteful(library):
        return cites @ (_as_vector(library, size) / np.log10(np.maximum(cited, 2)))

    def local_citation_network(library):
        together, coupled = cites[:, library].T @ cites, cites[library] @ cites.T
        return pure_suggest(library) + together.sign().sum(axis=0) + coupled.sign().sum(axis=0)

    return {
        "most cited": lambda library: cited,
        "PURE suggest": pure_suggest,
        "Inciteful": inciteful,
        "Local Citation Network": local_citation_network,
    }


def text_peers(pool):
    texts = [f"{r.title} {r.abstract} {' '.join(a.name for a in r.authors)}" for r in pool.records]
    vectorizer = TfidfVectorizer(
        sublinear_tf=True, ngram_range=(1, 2), max_features=20_000, min_df=5, max_df=0.1, stop_words="english"
    )
    features = vectorizer.fit_transform(texts)

    def arxiv_sanity(library):
        machine = LinearSVC(C=0.01, class_weight="balanced", max_iter=10_000, tol=1e-6, random_state=0)
        return machine.fit(features, _as_vector(library, len(texts))).decision_function(features)

    return {
        "TF-IDF centroid": lambda library: features @ np.asarray(features[library].mean(axis=0)).ravel(),
        "arxiv-sanity": arxiv_sanity,
    }


def text_search(pool):
    """From a text to every paper's cosine with it."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2, stop_words="english")
    features = vectorizer.fit_transform([f"{r.title} {r.abstract}" for r in pool.records])
    return lambda text: features @ vectorizer.transform([text]).toarray()[0]


def asreview(pool):
    """ASReview's default rule: from the kept and the dismissed papers to every paper's score."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), max_df=0.95)
    features = vectorizer.fit_transform([f"{r.title} {r.abstract}" for r in pool.records])

    def scores(kept, dismissed):
        if not len(dismissed):
            return features @ np.asarray(features[kept].mean(axis=0)).ravel()
        sizes = len(kept), len(dismissed)
        weights = np.repeat([1, sizes[0] / (9.8 * sizes[1])], sizes)
        machine = LinearSVC(C=0.11, random_state=0)
        machine.fit(features[np.append(kept, dismissed)], np.repeat([1, 0], sizes), weights / weights.mean())
        return machine.decision_function(features)

    return scores


def collaborative_peers(pool, read):
    """Yields names and functions from readers' rows in `read`, readers × papers, to their scores."""
    yield "GB-CF", _walk_with_restart(read, sparse.block_array([[None, read], [read.T, None]]))
    spin = pool.corpus.spin
    tags, citations = spin.tags.forward, spin.citations.either_way
    network = sparse.block_array([[None, read, None], [read.T, citations, tags], [None, tags.T, None]])
    yield "SPIN-RWR", _walk_with_restart(read, network)
    yield "RP3beta", _rp3_beta(read)
    yield "EASE", _ease(read)
    yield "ALS", _als(read)


def _rows_adding_to_one(matrix):
    return sparse.csr_array(matrix * (1 / np.maximum(matrix.sum(axis=1), 1))[:, None], dtype=np.float32)


def _walk_with_restart(read, adjacency, alpha=0.8, steps=15):
    transitions = _rows_adding_to_one(adjacency).T.tocsr()

    def scores(readers):
        start = np.zeros((transitions.shape[0], len(readers)), np.float32)
        start[readers, np.arange(len(readers))] = 1
        visits = start
        for _ in range(steps):
            visits = alpha * (transitions @ visits) + (1 - alpha) * start
        return visits[read.shape[0] : sum(read.shape)].T

    return scores


def _rp3_beta(read, alpha=0.7, beta=0.4):
    to_readers, to_papers = _rows_adding_to_one(read.T).power(alpha), _rows_adding_to_one(read).power(alpha)
    popularity = np.maximum(read.sum(axis=0), 1) ** beta
    return lambda readers: (read[readers] @ to_readers @ to_papers).toarray() / popularity


def _ease(read, penalty=30):
    """By the Woodbury identity, since there are fewer readers than papers."""
    inverse = np.linalg.inv((read @ read.T).toarray() + penalty * np.eye(read.shape[0], dtype=np.float32))
    solved = (read.T @ inverse).T
    diagonal = (1 - (read * solved).sum(axis=0)) / penalty
    return lambda readers: read[readers].toarray() - solved[readers] / diagonal


def _als(read):
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(factors=200, regularization=30, alpha=30, iterations=10, random_state=0)
    model.fit(sparse.csr_matrix(read), show_progress=False)
    return lambda readers: model.user_factors[readers] @ model.item_factors.T
