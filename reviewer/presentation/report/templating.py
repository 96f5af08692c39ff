"""Renders the report's templates so that text can only ever be text: every value is made visible and escaped."""

import base64
import hashlib
import re
from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from reviewer.basics.records import digest
from reviewer.basics.text import count, one_line, percent, visible
from reviewer.presentation import certainty, gate_text, phrases, tally_text


def render(**values: object) -> Iterator[str]:
    """templates/report.html, in pieces, so that the runs of only one case are in memory at a time."""
    style = files(__package__).joinpath("templates/report.css").read_text(encoding="utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return _environment().get_template("report.html").generate(values, style=Markup(style), style_hash=style_hash)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_as_shown,
        undefined=StrictUndefined,
        extensions=[_DropLineBreaks],
    )
    environment.globals.update(
        anchor=_anchor, count=count, certainty=certainty, phrases=phrases, gate_text=gate_text, tally_text=tally_text
    )
    environment.filters.update(day=_day, number="{:,}".format, percent=percent, one_line=one_line, duration=_duration)
    return environment


class _DropLineBreaks(Extension):
    """Leaves a template's own line breaks and indentation out of the page, where `pre-wrap` would show them."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            yield token._replace(value=re.sub(r"\n\s*", "", token.value)) if token.type == "data" else token


def _as_shown(value: object) -> object:
    """Is given the value of every `{{ }}`, before it is escaped."""
    if value is None:
        return ""
    return value if isinstance(value, Markup) else visible(str(value))


def _anchor(kind: str, key: str) -> str:
    """An element's id: readable where the key allows, so that a link to `#rule-7` can be passed on."""
    plain = key.isascii() and key.replace("/", "").replace("-", "").replace("_", "").isalnum()
    return f"{kind}-{key}" if plain else f"{kind}.{digest(key)}"


def _day(stamp: str) -> str:
    return stamp.partition("T")[0]


def _duration(seconds: float) -> str:
    if seconds < 0.1:
        return "under 0.1 s"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"
