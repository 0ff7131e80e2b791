import pytest

from tests.ranking.worlds import word

# A third of these are cut into two tokens, as real encoders cut rare words.
PIECES = [piece for n in range(200) for piece in ([word(n)] if n % 3 else [word(n)[:6], "##" + word(n)[6:]])]
BIRDS = ["owl", "heron", "basalt", "hearing", "flight", "fishing", "wading", "lava", "columns"]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A BERT of one layer with random weights: it knows only which words are the same."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    vocabulary = list(dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *PIECES, *BIRDS]))
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    model = transformers.BertModel(config)
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(folder)
    # As with SciBERT, a list of words is all that there is of the tokenizer.
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    return folder


@pytest.fixture
def encoder(tiny_encoder, monkeypatch):
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", str(tiny_encoder))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # For a worker process: threads fight over a busy machine.
    return tiny_encoder
