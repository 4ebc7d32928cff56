"""The JSON Schema of scenario files, for an editor.

Each value's part comes from the type that reads it, in `fields`. This adds what the loader allows around the
values. What needs several keys read together is left to `dracak check`.
"""

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import CoreSchema

from dracak.scenario import patterns
from dracak.scenario.fields import Schema, czech_spellings, word_schema
from dracak.scenario.includes import LISTED, PARTS, SECTION_OF, TABLES_ONLY
from dracak.scenario.model import Scenario
from dracak.scenario.presets import preset_names, preset_spellings
from dracak.scenario.words import readings

_FILE = {
    "type": "string",
    "pattern": r"\.(?:[tT][oO][mM][lL]\s*$|(?:[cC][sS][vV]|[xX][lL][sS][xX]|[oO][dD][sS])\s*(?:#|$))",
}
_PYDANTIC_TRUTHS = ("true", "false", "yes", "no", "on", "off", "t", "f", "y", "n", "1", "0")


class _Generator(GenerateJsonSchema):
    def bool_schema(self, schema: CoreSchema) -> Schema:
        quoted = {"type": "string", "pattern": patterns.any_of([*_PYDANTIC_TRUTHS, *readings("truth")])}
        return {"anyOf": [{"type": "boolean"}, {"type": "integer", "minimum": 0, "maximum": 1}, quoted]}


def json_schema() -> Schema:
    root = Scenario.model_json_schema(schema_generator=_Generator)
    tables: dict[str, Schema] = root.pop("$defs") | {"Scenario": root}
    del tables["Policy"]["properties"]["function"]
    for kind, name in SECTION_OF.items():
        if name in tables:
            _allow_use(tables[name], kind)
    for name, table in tables.items():
        _allow_any_spelling(table, name, "#" if table is root else f"#/$defs/{name}")

    _allow_alone(tables["Policy"]["properties"]["when"], {"type": "object"})
    for name in ("Policy", "When"):
        _allow_shorthand(tables[name], "string", {"$ref": f"#/$defs/{name}/properties/base"})
    _allow_shorthand(root["properties"]["values"], "string", _FILE)
    _allow_shorthand(tables["Effect"], "boolean", {"const": False})
    del tables["Scenario"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": tables}


def _allow_use(table: Schema, kind: str) -> None:
    presets = word_schema(preset_names(kind), preset_spellings(kind))["anyOf"] if preset_names(kind) else []
    source = {"anyOf": [*presets, _FILE]}
    table["properties"]["use"] = {
        "description": "A preset, a .toml file or a row of a sheet to start from.",
        "anyOf": [source, {"type": "array", "items": source}],
    }
    if kind not in ("scenarios", *TABLES_ONLY):
        _allow_shorthand(table, "string", source)
    for key in PARTS.get(kind, {}).keys() & LISTED:
        _allow_alone(table["properties"][key], {})


def _allow_shorthand(table: Schema, json_type: str, shorthand: Schema) -> None:
    """The table's other keywords apply to objects only, so they can stay where editors look for them."""
    table["type"] = ["object", json_type]
    table["anyOf"] = [{"type": "object"}, shorthand]


def _allow_alone(listed: Schema, entry: Schema) -> None:
    """One entry in place of a list of them."""
    listed["anyOf"] = [{"type": listed.pop("type")}, entry | listed["items"]]


def _allow_any_spelling(table: Schema, name: str, address: str) -> None:
    def in_any_spelling(*keys: str) -> str:
        return patterns.any_of([*keys, *czech_spellings(keys, name)])

    def has_one_of(*keys: str) -> Schema:
        """`required` knows one spelling only. It stays first because editors explain it best."""
        has_one = {"not": {"propertyNames": {"not": {"pattern": in_any_spelling(*keys)}}}}
        return {"anyOf": [*({"required": [key]} for key in keys), has_one]}

    keys = table["properties"]
    table["patternProperties"] = {in_any_spelling(key): {"$ref": f"{address}/properties/{key}"} for key in keys}
    if required := table.pop("required", None):
        table["allOf"] = [has_one_of(key, *keys.keys() & {"use"}) for key in required]
