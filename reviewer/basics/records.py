"""What all the models share: their base class, ids, hashes and time stamps."""

import hashlib
import json
import os
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

JsonObject = dict[str, Any]

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def digest(*parts: object) -> str:
    """A short hash of JSON values. Stored runs and verdicts hold these, so the recipe must never change."""
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()[:16]


def new_id() -> str:
    # The letter keeps a spreadsheet from reading an id such as 12e345 as a number.
    return "r" + os.urandom(7).hex()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
