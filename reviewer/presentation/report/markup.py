"""Builds HTML so that text can only ever be text: whatever is not already `Html` is escaped."""

from collections.abc import Iterable
from html import escape
from typing import Union

from reviewer.basics.records import digest
from reviewer.basics.text import visible


class Html(str):
    """Markup that is safe as it is."""


Content = Union[str, None, Iterable["Content"]]  # noqa: UP007  (`|` cannot take the name of the type itself)


def tag(name: str, *children: Content, **attributes: str | bool) -> Html:
    """`tag("p.note.small", ...)` is a `p` with two classes. An attribute that is False or empty is left off."""
    name, *classes = name.split(".")
    written = "".join(
        f" {key.replace('_', '-')}" + ("" if value is True else f'="{escape(visible(value))}"')
        for key, value in {"class": " ".join(classes), **attributes}.items()
        if value
    )
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def join(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if content is None or isinstance(content, str):
        return Html(escape(visible(content or ""), quote=False))
    return Html("".join(map(join, content)))


def unless_empty(name: str, *children: Content) -> Html | None:
    inner = join(children)
    return tag(name, inner) if inner else None


def anchor(kind: str, key: str) -> str:
    """An element's id: readable where the key allows, so that a link to `#rule-7` can be passed on."""
    plain = key.isascii() and key.replace("/", "").replace("-", "").replace("_", "").isalnum()
    return f"{kind}-{key}" if plain else f"{kind}.{digest(key)}"


def link(kind: str, key: str, *children: Content, style: str = "", title: str = "") -> Html:
    return tag(f"a.{style}" if style else "a", *children, href=f"#{anchor(kind, key)}", title=title)
