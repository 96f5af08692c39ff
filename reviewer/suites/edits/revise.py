"""The least change to a rule's file that makes it read as another rule."""

import json

from pydantic import BaseModel

from reviewer.basics.errors import BadInput
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits.emit import written
from reviewer.suites.edits.splice import Splicer
from reviewer.suites.parsing.yaml_file import Document, read_document
from reviewer.suites.parsing.yaml_tree import Node, parse
from reviewer.suites.suite_files import refusal


def revised(document: Document[Rule], rule: Rule) -> str:
    """The new text is read back, so an odd layout or a YAML anchor can refuse an edit but never spoil one."""
    with no_collection():
        root = parse(document.text)
        if root is None or document.value is None:
            raise BadInput(document.problems())
        old, new = written(document.value), written(rule)
        for compact in (False, True):
            splicer = Splicer(document.text, compact)
            _splice_rule(splicer, root, old, new)
            trial = read_document(document.path, splicer.result(), Rule)
            if trial.value and not trial.mistakes and _alike(written(trial.value), new):
                return trial.text
    raise refusal(
        document.path,
        "Not saved: this change cannot be made without disturbing the rest of the file, "
        "as when a YAML anchor shares the value. Edit the file itself.",
    )


def _splice_rule(splicer: Splicer, root: Node, old: JsonObject, new: JsonObject) -> None:
    listing = (root.pair("cases") or (root, root))[1]
    was, now = old.get("cases", []), new.get("cases", [])
    if listing.items and now and len(listing.items) == len(was):
        places = [place for place, pair in enumerate(zip(was, now, strict=False)) if not _same(*pair)]
        first = places[0] if places else len(now)
        if len(now) >= len(was):
            for place in places:
                _splice_keys(splicer, listing.items[place], was[place], now[place], Case)
            if len(now) > len(was):
                splicer.append(listing, "cases", now[len(was) :])
            new = new | {"cases": was}
        elif was[first + 1 :] == now[first:]:
            splicer.remove_item(listing, first)
            new = new | {"cases": was}
    _splice_keys(splicer, root, old, new, Rule)


def _splice_keys(splicer: Splicer, node: Node, old: JsonObject, new: JsonObject, model: type[BaseModel]) -> None:
    changed = {key: value for key, value in new.items() if key not in old or not _same(old[key], value)}
    removed = []
    for key in old.keys() - new.keys():
        # These are written out, not dropped: a reader of the file should see that they changed.
        if key in ("written_by", "route", "cases") or not node.pair(key):
            changed[key] = model.model_fields[key].get_default(call_default_factory=True)
        else:
            removed.append(key)
    splicer.update(node, old, changed, removed, list(model.model_fields))


def _same(left: object, right: object) -> bool:
    """Python holds true equal to 1, and YAML does not."""
    return left is right or (left == right and json.dumps(left, sort_keys=True) == json.dumps(right, sort_keys=True))


def _alike(read: JsonObject, meant: JsonObject) -> bool:
    """A number where a message has text, such as its id, reads back as that text."""
    if read == meant:
        return True
    left, right = (
        json.loads(json.dumps(data), parse_int=str, parse_float=str, parse_constant=str) for data in (read, meant)
    )
    return bool(left == right)
