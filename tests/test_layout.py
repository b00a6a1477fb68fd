"""How the packages may depend on each other, and what a release has promised of them."""

import ast
import json
import re
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest

from tests.processes import ROOT

MAY_IMPORT = {
    "focal_questions": set(),
    "modeling_focal": {"focal_questions"},
    **dict.fromkeys(["data_collators", "focal_hub", "focal_logic"], {"focal_questions", "modeling_focal"}),
    "focal_reasoner": {"focal_questions", "modeling_focal", "data_collators", "focal_hub", "focal_logic"},
    "examples": {"modeling_focal", "data_collators", "focal_logic"},
}
MAY_IMPORT["benchmarks"] = MAY_IMPORT["focal_reasoner"] | {"focal_reasoner"}
# The folders of `modeling_focal` from the bottom up, each with those that it may import.
FOLDER_MAY_IMPORT = {
    "layers": "",
    "text": "",
    "remote_code": "",
    "base": "layers remote_code",
    "backbones": "layers base",
    "graphs": "text base",
    "chains": "layers base graphs",
    "processing": "text remote_code base graphs",
    "cards": "remote_code base",
    "checkpoints": "remote_code base backbones processing cards",
    "architectures": "layers text remote_code base backbones graphs chains processing checkpoints",
}
RELEASED = json.loads((ROOT / "tests" / "released_interface.json").read_text())


def nodes_of(package):
    files = list((ROOT / ("hub/focal_hub" if package == "focal_hub" else package)).rglob("*.py"))
    assert files
    return [node for path in files for node in ast.walk(ast.parse(path.read_bytes()))]


def underscored(names):
    return {name for name in names if re.match(r"_[^_]", name)}


def defined(package):
    nodes = nodes_of(package)
    names = [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    return underscored(names + [getattr(node, "id", getattr(node, "attr", "")) for node in stored])


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_go_one_way_and_no_package_uses_anothers_underscore_names(package):
    nodes = nodes_of(package)
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    modules = [node.module for node in imports]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.partition(".")[0] for name in modules} & MAY_IMPORT.keys() <= MAY_IMPORT[package]

    assert not underscored(alias.name for node in imports for alias in node.names)
    reached = [node for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "super()"]
    theirs = set().union(*map(defined, MAY_IMPORT[package])) - defined(package)
    assert not {node.attr for node in reached} & theirs


def imports_in_modeling_focal():
    """Each module of the package, with those of its modules that it imports, at the top or inside a function."""
    found = {}
    for path in (ROOT / "modeling_focal").glob("*/**/*.py"):
        *package, name = path.relative_to(ROOT).with_suffix("").parts
        nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if getattr(node, "level", 0)]
        modules = [resolve_name("." * node.level + node.module, ".".join(package)) for node in nodes]
        found[".".join([*package[1:], name])] = {module.partition(".")[2] for module in modules}
    return found


def test_each_folder_of_modeling_focal_stands_on_those_below_it():
    order = list(FOLDER_MAY_IMPORT)
    assert all(set(below.split()) <= set(order[: order.index(folder)]) for folder, below in FOLDER_MAY_IMPORT.items())
    for module, imported in imports_in_modeling_focal().items():
        folder = module.partition(".")[0]
        assert {each.partition(".")[0] for each in imported} <= {folder, *FOLDER_MAY_IMPORT[folder].split()}, module


def test_no_files_of_modeling_focal_import_each_other_in_a_circle():
    imports = imports_in_modeling_focal()
    order = list(TopologicalSorter(imports).static_order())  # It raises an error that names a circle.
    assert order.index("base.config") < order.index("architectures.base_model")


@pytest.mark.parametrize("own", ["base_model", "focal", "dagn", "dependency", "plain"])
def test_no_architecture_knows_another(own):
    found = [each for module, each in imports_in_modeling_focal().items() if module.startswith(f"architectures.{own}")]
    known = {module.split(".")[1] for each in found for module in each if module.startswith("architectures.")}
    assert found and known <= {own, "base_model"}


@pytest.mark.parametrize("module", RELEASED["names"])
def test_every_released_name_is_still_exported(module):
    found = import_module(module)
    for name in RELEASED["names"][module].split():
        assert name in found.__all__ and callable(getattr(found, name))


@pytest.mark.parametrize("name", RELEASED["flags"])
def test_every_released_flag_is_still_taken(command, capsys, name):
    with pytest.raises(SystemExit):
        command(name, "--help_all" if name in ("train", "pretrain") else "--help")
    assert set(re.findall(r"(?m)^  --(\w+)", capsys.readouterr().out)) >= set(RELEASED["flags"][name].split())
