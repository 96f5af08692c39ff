"""Asks a server which models it has."""

import asyncio
import json
import os

from reviewer.agents.answers.json_text import mend
from reviewer.agents.failures import Dropped, Fatal, ServerError, Unreachable
from reviewer.agents.settings import AgentSettings
from reviewer.agents.transport import diagnosis
from reviewer.agents.transport.server_address import OPENAI_URL, locate
from reviewer.agents.transport.server_client import open_client

LIST_SECONDS = 15


async def model_names(settings: AgentSettings) -> list[str]:
    address = locate(settings.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL, settings.api_key_env)
    try:
        async with open_client(address, LIST_SECONDS) as client, asyncio.timeout(LIST_SECONDS):
            listing = json.loads(await client.connection.get("models"))
        models = listing if isinstance(listing, list) else listing["data"] or []
        return sorted({mend(str(model["id"])) for model in models})
    except (Unreachable, Dropped) as error:
        raise diagnosis.unreachable(error, address) from None
    except ServerError as error:
        final = diagnosis.final_error(error, address, model=None)
        raise Fatal(str(final or f"No list of models came ({diagnosis.quote(error, address)}).")) from None
    except (TimeoutError, ValueError, LookupError, TypeError, RecursionError):
        raise Fatal(f"{address.url} gave no list of models. Check the address, which usually ends in /v1.") from None
