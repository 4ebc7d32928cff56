"""The source keeps the shape that docs/architecture.md describes."""

import ast
from graphlib import TopologicalSorter

from support import ROOT

SOURCE = ROOT / "analysis"
LAYERS = ["scenario", "editing", "rules", "engine", "results", "studies", "present", "app", "cli"]
MODULES = {".".join(path.relative_to(SOURCE).with_suffix("").parts): path for path in SOURCE.rglob("*.py")}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in MODULES.items()}


def imports(node):
    """Those within functions too, but not those for type checking alone."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom):
            yield from MODULES.keys() & {child.module, *(f"{child.module}.{each.name}" for each in child.names)}
        elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from imports(child)


def layer(module):
    folder = module.split(".")[1]
    return LAYERS.index(folder) if folder in LAYERS else len(LAYERS) if folder == "__main__" else -1


def test_imports_make_no_circle():
    order = list(TopologicalSorter({name: set(imports(tree)) for name, tree in TREES.items()}).static_order())
    assert len(order) == len(MODULES)


def test_no_folder_imports_a_later_one():
    assert [
        (name, other) for name, tree in TREES.items() for other in imports(tree) if layer(other) > layer(name)
    ] == []


def test_the_rules_pack_no_bits():
    shifts = (ast.LShift, ast.RShift)
    rules = {name: tree for name, tree in TREES.items() if name.startswith("dracak.rules.")}
    assert [name for name, tree in rules.items() if any(isinstance(node, shifts) for node in ast.walk(tree))] == []
