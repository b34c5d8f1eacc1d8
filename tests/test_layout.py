"""The shape of the code."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from conftest import ROOT

from hpcli.display.hints import WORDING

# Each may import only itself and those before it.
LAYERS = """
    rules.errors rules.words rules.frozen rules.dice rules.schema rules.model rules.names
    rules.play rules.play.resources rules.play.harm rules.play.recovery rules.play.fight
    rules.sheets rules.advice rules.reports rules.public
    storage.toml storage storage.history bestiary display cli
""".split()  # noqa: SIM905
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in ROOT.glob("hpcli/*/**/*.py")
    if path.stem != "__init__"
}


def imports(module):
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def layer(module):
    return LAYERS.index(
        max((name for name in LAYERS if f"{module}.".startswith(f"hpcli.{name}.")), key=len)
    )


def test_imports_run_one_way():
    graph = {module: SOURCES.keys() & set(imports(module)) for module in SOURCES}
    upward = [
        (module, other)
        for module in graph
        for other in graph[module]
        if layer(other) > layer(module)
    ]
    assert upward == []
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)  # a cycle would raise


def test_the_core_knows_no_file_terminal_or_clock():
    outer = {
        "typer",
        "rich",
        "tomlkit",
        "yaml",
        "os",
        "pathlib",
        "subprocess",
        "sys",
        "time",
        "datetime",
    }
    core = [module for module in SOURCES if module.startswith("hpcli.rules.")]
    assert [(module, name) for module in core for name in imports(module) if name in outer] == []


def test_the_core_spells_no_command_or_option():
    spelled = [
        (module, node.value)
        for module, tree in SOURCES.items()
        if module.startswith("hpcli.rules.")
        for parent in ast.walk(tree)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and not isinstance(parent, ast.Expr)  # a docstring may
        if re.search(r"`hp |(^|\s)--[a-z]", str(node.value))
    ]
    assert spelled == []


def test_the_remedies_that_are_named_are_those_that_have_words():
    named = set()
    for tree in SOURCES.values():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Hint":
                named.add(ast.literal_eval(node.args[0]))

    assert named == set(WORDING)
