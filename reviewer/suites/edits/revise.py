"""The least change to a rule's file that makes it read as another rule."""

import json

from pydantic import BaseModel

from reviewer.basics.errors import BadInput
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits.emit import as_written
from reviewer.suites.edits.splice import Splicer
from reviewer.suites.parsing.yaml_file import YamlFile, read_yaml
from reviewer.suites.parsing.yaml_tree import Node, parse
from reviewer.suites.suite_files import refusal


def revised(file: YamlFile[Rule], rule: Rule) -> str:
    """The new text is read back, so an odd layout or a YAML anchor can refuse an edit but never spoil one."""
    with no_collection():
        root = parse(file.text)
        if root is None or file.value is None:
            raise BadInput(file.problems())
        old, new = as_written(file.value), as_written(rule)
        for compact in (False, True):  # one-line values are less readable, but fit into any layout
            splicer = Splicer(file.text, compact)
            _splice_rule(splicer, root, old, new)
            trial = read_yaml(file.path, splicer.result(), Rule)
            if trial.value and not trial.mistakes and _reads_back_as(as_written(trial.value), new):
                return trial.text
    raise refusal(
        file.path,
        "Not saved: this change cannot be made without disturbing the rest of the file, "
        "as when a YAML anchor shares the value. Edit the file itself.",
    )


def _splice_rule(splicer: Splicer, root: Node, old: JsonObject, new: JsonObject) -> None:
    listing, old_cases = root.value_of("cases"), old.get("cases", [])
    if listing and _splice_cases(splicer, listing, old_cases, new.get("cases", [])):
        new = new | {"cases": old_cases}  # so that they are not written a second time
    _splice_keys(splicer, root, old, new, Rule)


def _splice_cases(splicer: Splicer, listing: Node, old: list[JsonObject], new: list[JsonObject]) -> bool:
    """Changes and adds cases in place, or removes a single one. For any other change it does nothing, and says so."""
    if not listing.items or not new or len(listing.items) != len(old):
        return False
    changed = [place for place, pair in enumerate(zip(old, new, strict=False)) if not _same(*pair)]
    if len(new) < len(old):
        return _remove_one_case(splicer, listing, old, new, place=min(changed, default=len(new)))
    for place in changed:
        _splice_keys(splicer, listing.items[place], old[place], new[place], Case)
    if len(new) > len(old):
        splicer.append(listing, "cases", new[len(old) :])
    return True


def _remove_one_case(splicer: Splicer, listing: Node, old: list[JsonObject], new: list[JsonObject], place: int) -> bool:
    if old[place + 1 :] != new[place:]:
        return False
    splicer.remove_item(listing, place)
    return True


def _splice_keys(splicer: Splicer, node: Node, old: JsonObject, new: JsonObject, model: type[BaseModel]) -> None:
    changed = {key: value for key, value in new.items() if key not in old or not _same(old[key], value)}
    removed = []
    for key in old.keys() - new.keys():
        # These are written out, not dropped: a reader of the file should see that they changed. And a key that a
        # merge (<<) brings in can only be overridden.
        if key in ("written_by", "route", "cases") or not node.pair(key):
            changed[key] = model.model_fields[key].get_default(call_default_factory=True)
        else:
            removed.append(key)
    splicer.update(node, old, changed, removed, list(model.model_fields))


def _same(left: object, right: object) -> bool:
    """Python holds true equal to 1, and YAML does not."""
    return left is right or (left == right and json.dumps(left, sort_keys=True) == json.dumps(right, sort_keys=True))


def _reads_back_as(read: JsonObject, meant: JsonObject) -> bool:
    """A number where a message has text, such as its id, reads back as that text."""
    if read == meant:
        return True
    left, right = (
        json.loads(json.dumps(data), parse_int=str, parse_float=str, parse_constant=str) for data in (read, meant)
    )
    return bool(left == right)
