"""The ways in which a server did not do as it was asked."""

from collections.abc import Iterator

from reviewer.basics.records import JsonObject


def server_notes(details: JsonObject, parameters: JsonObject) -> Iterator[str]:
    """`details` are those of an answer or a run, and `parameters` what the user set."""
    if left_out := [name for name in details.get("left_out", ()) if name in parameters]:
        yield f"The server does not take {' or '.join(left_out)} for this model, so it ran without."
    if details.get("prompt_cut"):
        yield "The server read far fewer tokens than were sent: it may cut the prompt. Raise its context size."
    if details.get("calls_at_once"):
        yield "The server's context was too small for so many calls at once, so fewer were made at a time."
