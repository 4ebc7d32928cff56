"""The JSON Schema of scenario files, for completion in an editor. `dracak check` has the last word."""

from typing import Any

from dracak.scenario.model import Scenario
from dracak.scenario.policy import POLICY_NAMES
from dracak.scenario.presets import preset_names

_INCLUDABLE = {"Hero": "heroes", "Foe": "foes", "GM": "gm", "Rules": "rules"}


def _allow_use(table: dict[str, Any], kind: str) -> dict[str, Any]:
    name = {"anyOf": [{"enum": preset_names(kind)}, {"type": "string"}]}
    table["properties"]["use"] = {
        "description": "A preset or a .toml file to start from.",
        "anyOf": [name, {"type": "array", "items": name}],
    }
    if required := table.pop("required", None):
        table["anyOf"] = [{"required": required}, {"required": ["use"]}]
    return name


def json_schema() -> dict[str, Any]:
    schema = Scenario.model_json_schema()
    tables = schema["$defs"]
    _allow_use(schema, "scenarios")
    for name, kind in _INCLUDABLE.items():
        tables[name] = {"anyOf": [tables[name], _allow_use(tables[name], kind)]}
    del tables["Policy"]["properties"]["function"]
    tables["Policy"] = {"anyOf": [{"enum": list(POLICY_NAMES)}, tables["Policy"]]}
    tables["Effect"] = {"anyOf": [tables["Effect"], {"const": False}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
