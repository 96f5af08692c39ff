"""Rewrites a JSON Schema into the narrow form that servers can enforce."""

from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from reviewer.basics.records import JsonObject

_KEPT = (
    *("type", "enum", "description", "pattern", "format", "minItems", "maxItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
)
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


def turn_shape(profile: JsonObject | None) -> JsonObject:
    """The profile comes first, so that it streams first, and the confidence after the route that it is about."""
    keys: JsonObject = {
        "reply": {"type": "string"},
        "route": {"type": "string", "enum": ["agent", "person"]},
        "confidence": {"type": "number"},
    }
    rewriter = _Rewriter(profile or {})
    if profile is not None:
        keys = {"profile": rewriter.root(), **keys}
    return rewriter.shape("turn", _closed(keys))


def shape_of(schema: JsonObject) -> JsonObject:
    """What goes under `json_schema` in a request."""
    rewriter = _Rewriter(schema)
    return rewriter.shape("answer", rewriter.root())


def _closed(properties: JsonObject) -> JsonObject:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class _Rewriter:
    """Keywords that a strict schema cannot hold are left out. They still apply when the answer is checked."""

    def __init__(self, schema: JsonObject) -> None:
        self._schema = schema
        self._resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
        self._names: dict[str, str] = {}
        self._definitions: JsonObject = {}
        self._strict = True

    def root(self) -> JsonObject:
        return self._rewrite({"type": "object", **self._merged(self._schema)})

    def shape(self, name: str, root: JsonObject) -> JsonObject:
        definitions = {"$defs": self._definitions} if self._definitions else {}
        return {"name": name, "strict": self._strict, "schema": root | definitions}

    def _rewrite(self, node: Any) -> JsonObject:
        if isinstance(node, dict) and "$ref" in node and "properties" not in node:
            return self._reference(node["$ref"])
        node = self._merged(node)
        if _choices(node) and "properties" not in node:
            return self._any_of(node)
        if "const" in node:
            return self._enum(node, [node["const"]])
        if "enum" in node:
            return self._enum(node, node["enum"])
        return self._typed(node)

    def _any_of(self, node: JsonObject) -> JsonObject:
        """The keywords beside the choices move into each of them."""
        shared = {key: value for key, value in node.items() if key not in ("anyOf", "oneOf", "description")}
        choices = [shared | choice if isinstance(choice, dict) else choice for choice in _choices(node)]
        return {"anyOf": [self._rewrite(choice) for choice in choices]}

    def _typed(self, node: JsonObject) -> JsonObject:
        kept = _kept_keywords(node)
        types = _types(kept)
        self._strict &= bool(types)
        if "array" in types:
            kept["items"] = self._rewrite({} if "prefixItems" in node else node.get("items"))
        if "object" in types:
            kept = self._object(node) | kept
        return kept

    def _object(self, node: JsonObject) -> JsonObject:
        required = node.get("required", [])
        properties = {
            key: self._rewrite(member) if key in required else self._optional(member)
            for key, member in node.get("properties", {}).items()
        }
        others = node.get("additionalProperties", not properties) or bool(node.get("patternProperties"))
        if others is False:
            return _closed(properties)
        # Closing an object whose keys are free would leave the agent nothing to write.
        self._strict = False
        return _closed(properties) | {"additionalProperties": others is True or self._rewrite(others)}

    def _optional(self, node: Any) -> JsonObject:
        """Every key is required, so one that has no empty value may be null. Else the agent must invent a value."""
        rewritten = self._rewrite(node)
        return rewritten if self._has_empty_value(node) else {"anyOf": [rewritten, {"type": "null"}]}

    def _has_empty_value(self, node: Any) -> bool:
        node = self._merged(node)
        types = _types(node)
        if "enum" in node:
            return None in node["enum"]
        if choices := _choices(node):
            return any("null" in _types(self._merged(choice)) for choice in choices)
        if "null" in types or ("array" in types and not node.get("minItems")):
            return True
        return "object" in types and not node.get("required") and not _may_be_recursive(node)

    def _enum(self, node: JsonObject, values: list[Any]) -> JsonObject:
        by_type: dict[str, list[Any]] = {}
        for value in values:
            by_type.setdefault(_TYPES.get(type(value), ""), []).append(value)
        if "" in by_type:
            self._strict = False
            return {"enum": values}
        choices = [{"type": name} | ({} if name == "null" else {"enum": some}) for name, some in by_type.items()]
        described = {"description": node["description"]} if "description" in node else {}
        return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | described

    def _reference(self, target: str) -> JsonObject:
        """References move to the top, since the profile is no longer the root that they start from."""
        if target not in self._names:
            name = self._names[target] = f"part{len(self._names) + 1}"
            self._definitions[name] = self._rewrite(self._merged({"$ref": target}))
        return {"$ref": f"#/$defs/{self._names[target]}"}

    def _merged(self, node: Any, seen: set[str] | None = None) -> JsonObject:
        """The node with its `$ref` and `allOf` folded in."""
        if not isinstance(node, dict):
            return {}
        seen = set() if seen is None else seen
        parts = list(node.get("allOf", []))
        if "$ref" in node and node["$ref"] not in seen:
            seen.add(node["$ref"])
            try:
                parts.append(self._resolver.lookup(node["$ref"]).contents)
            except Unresolvable:
                self._strict = False
        merged: JsonObject = {}
        for part in parts:
            _fold_in(merged, self._merged(part, seen))
        _fold_in(merged, node)
        return merged


def _fold_in(merged: JsonObject, part: JsonObject) -> None:
    """Properties and required keys add up. For any other keyword, the last part wins."""
    for key, value in part.items():
        if key == "properties":
            merged[key] = merged.get(key, {}) | value
        elif key == "required":
            merged[key] = [*merged.get(key, []), *(value if isinstance(value, list) else [])]
        elif key not in ("$ref", "allOf"):
            merged[key] = value


def _kept_keywords(node: JsonObject) -> JsonObject:
    """With the type filled in, where the other keywords imply it."""
    kept = {key: node[key] for key in _KEPT if key in node}
    if kept.get("format") not in _FORMATS:
        kept.pop("format", None)
    if "properties" in node:
        kept.setdefault("type", "object")
    elif "items" in node:
        kept.setdefault("type", "array")
    return kept


def _may_be_recursive(node: JsonObject) -> bool:
    return any("$ref" in member for member in node.get("properties", {}).values() if isinstance(member, dict))


def _choices(node: JsonObject) -> list[Any]:
    return node.get("anyOf") or node.get("oneOf") or []


def _types(node: JsonObject) -> list[str]:
    types = node.get("type", [])
    return [types] if isinstance(types, str) else list(types)
