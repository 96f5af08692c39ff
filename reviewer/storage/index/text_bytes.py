"""Text goes into SQLite as bytes, since its own text refuses a lone surrogate."""


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
