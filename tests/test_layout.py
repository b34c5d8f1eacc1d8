"""The shape of the code."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from conftest import ROOT

from hpcli.display.hints import WORDING
from hpcli.model.condition_terms import built_in_names

# Each may import only itself and those before it.
LAYERS = """
    __init__ model rules advice story reader files history bestiary display web cli shell
    main __main__
""".split()  # noqa: SIM905


def parse_modules(pattern):
    """Return the syntax tree of each matching file, by a name such as `hpcli.cli.__init__`."""
    trees = {}
    for path in sorted(ROOT.glob(pattern)):
        parts = path.relative_to(ROOT).with_suffix("").parts
        trees[".".join(parts)] = ast.parse(path.read_bytes())
    return trees


SOURCES = parse_modules("hpcli/**/*.py")
CORE = [name for name in SOURCES if name.split(".")[1] in ("model", "rules", "advice", "story")]
READER = [module for module in SOURCES if module.startswith("hpcli.reader.")]


def imported_names(module):
    """Yield the full name of all that a module imports, also in functions or only for typing."""
    package = module.rpartition(".")[0]
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name
        elif isinstance(node, ast.ImportFrom):
            relative_name = "." * node.level + (node.module or "")
            base = resolve_name(relative_name, package)
            for alias in node.names:
                yield f"{base}.{alias.name}"


def defining_module(name):
    """Return the module of ours that a full name is or comes from, or None for a library's."""
    parent = name.rpartition(".")[0]
    for module in (name, f"{name}.__init__", parent, f"{parent}.__init__"):
        if module in SOURCES:
            return module
    return None


def imported_modules(module):
    """Return the modules of ours that a module imports."""
    modules = {defining_module(name) for name in imported_names(module)}
    return modules - {None}


def layer(module):
    """Return the position in LAYERS of the innermost layer that holds a module."""
    enclosing = [name for name in LAYERS if f"{module}.".startswith(f"hpcli.{name}.")]
    return LAYERS.index(max(enclosing, key=len))


def test_no_module_imports_from_a_later_layer():
    upward = []
    for module in SOURCES:
        for imported in imported_modules(module):
            if layer(imported) > layer(module):
                upward.append((module, imported))

    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imported_modules(module) for module in SOURCES}

    TopologicalSorter(graph).prepare()  # raises a CycleError that lists the circle


def test_the_core_and_the_reader_know_no_file_terminal_or_clock():
    libraries = {"typer", "rich", "tomlkit", "yaml", "starlette", "uvicorn", "jinja2"}
    system = {"os", "pathlib", "subprocess", "sys", "time", "datetime"}
    forbidden = libraries | system

    found = []
    for module in CORE + READER:
        for name in imported_names(module):
            if name.partition(".")[0] in forbidden:
                found.append((module, name))

    assert found == []


def constants(tree):
    """Yield the value of each constant in a syntax tree, except for the docstrings."""
    for parent in ast.walk(tree):
        if isinstance(parent, ast.Expr):
            continue
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant):
                yield node.value


def test_the_core_spells_no_command_or_option():
    spelled = []
    for module in CORE:
        for value in constants(SOURCES[module]):
            if re.search(r"`hp |(^|\s)--[a-z]", str(value)):
                spelled.append((module, value))

    assert spelled == []


def test_the_remedies_that_are_named_are_those_that_have_words():
    named = set()
    for tree in SOURCES.values():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Hint":
                named.add(ast.literal_eval(node.args[0]))

    assert named == set(WORDING)


def places_where(is_wrong):
    """Return the module and line of each node that `is_wrong`, in all the code but the tests."""
    trees = SOURCES | parse_modules("benchmarks/**/*.py") | parse_modules("docs/build.py")
    places = []
    for module, tree in trees.items():
        for node in ast.walk(tree):
            if is_wrong(node):
                places.append(f"{module}:{node.lineno}")
    return places


def is_nested_conditional(node):
    """Return whether a node is a conditional expression with another anywhere inside it."""
    if not isinstance(node, ast.IfExp):
        return False
    conditionals = [inner for inner in ast.walk(node) if isinstance(inner, ast.IfExp)]
    return len(conditionals) > 1


def is_truth_value(node):
    """Return whether a node is a comparison, `not` or `bool()`, or an `and` or `or` of one."""
    if isinstance(node, ast.BoolOp):
        return any(is_truth_value(operand) for operand in node.values)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "bool"
    return isinstance(node, ast.Compare)


def multiplies_by_truth_value(node):
    """Return whether a node is a `*` or a `*=` with a truth value as a factor."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return is_truth_value(node.left) or is_truth_value(node.right)
    if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Mult):
        return is_truth_value(node.value)
    return False


def test_no_conditional_expression_is_inside_another():
    assert places_where(is_nested_conditional) == []


def test_nothing_is_multiplied_by_a_truth_value():
    assert places_where(multiplies_by_truth_value) == []


def test_only_the_data_and_the_vocabulary_know_a_condition_by_name():
    names = [name for name in built_in_names() if name != "surprised"]  # a fight has that key
    named = []
    for module, tree in SOURCES.items():
        if not module.startswith("hpcli.reader.vocabulary"):
            named += [(module, value) for value in constants(tree) if value in names]

    assert named == []


def test_only_the_adapter_uses_typers_private_modules():
    users = {
        module
        for module in SOURCES
        if any(name.startswith("typer._") for name in imported_names(module))
    }

    assert users == {"hpcli.cli.typer_adapter"}


def test_the_page_on_architecture_lists_the_folders_in_their_order_and_names_real_files():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")

    folders = re.findall(r"(?m)^\| `(\w+)/` \|", page)
    files = re.findall(r"`((?!tests/)[\w/]+\.(?:py|toml))`", page)

    assert folders == LAYERS[1:-2]
    assert [name for name in files if not any(ROOT.glob(f"hpcli/**/{name}"))] == []
