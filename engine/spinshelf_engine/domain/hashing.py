"""Numbers that stand for text in indexes and matrices, the same in every run."""

from hashlib import blake2b


def hash64(value: str | bytes) -> int:
    """A signed 64-bit hash. Among ten million values, the chance of any collision is three in a million."""
    data = value.encode(errors="surrogatepass") if isinstance(value, str) else value
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "little", signed=True)
