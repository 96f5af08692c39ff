"""How much an import takes on. docs/importing.md states these."""

MAX_FILE_BYTES = 20_000_000_000  # of a file, and of all that an archive, gzip or Parquet unpacks to
MAX_PIECE_BYTES = 1_000_000_000  # of what is parsed in one go: a JSON document, a line or row, a member of an archive
MAX_DEPTH = 100

TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep. Flatten it or leave it out."
NO_MEMORY = "There is not enough memory to import this. Split it, or save it as JSON Lines with shorter lines."


def too_large(what: str, limit: int) -> str:
    return f"{what} is over the limit of {limit / 1e9:g} GB. Split it, and import the parts."
