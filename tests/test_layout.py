"""How the packages may depend on each other, and what a release has promised of them."""

import ast
import json
import re
from importlib import import_module
from importlib.util import resolve_name

import pytest

from tests.processes import ROOT

MAY_IMPORT = {
    "modeling_focal": set(),
    "data_collators": {"modeling_focal"},
    "focal_hub": {"modeling_focal"},
    "focal_logic": {"modeling_focal"},
    "focal_reasoner": {"modeling_focal", "data_collators", "focal_hub", "focal_logic"},
    "benchmarks": {"modeling_focal", "data_collators", "focal_hub", "focal_logic", "focal_reasoner"},
    "examples": {"modeling_focal", "data_collators", "focal_logic"},
}
# By folder of `modeling_focal`: a pattern for what it never imports, and what it imports only on demand.
NEVER_IMPORTS = {
    **dict.fromkeys(["base", "backbones", "checkpoints"], ("architectures|graphs|chains|text", ())),
    "processing": (r"architectures|graphs\.v", ("graphs", "chains", "text")),
    "layers": ("(?!layers)", ()),
    "text": (r"(?!text|processing\.dialogue)", ()),
    **dict.fromkeys(["graphs", "chains"], ("architectures", ())),
    **{f"architectures/{own}": (rf"architectures\.(?!{own})", ()) for own in ("focal", "dagn", "dependency", "plain")},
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


def imports_of(path):
    """The modules of `modeling_focal` that one of its files imports, and whether each import is at the top."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield resolve_name("." * node.level + node.module, package).partition(".")[2], node.col_offset == 0


@pytest.mark.parametrize("folder", NEVER_IMPORTS)
def test_the_shared_path_knows_no_architecture_and_no_architecture_knows_another(folder):
    never, not_at_the_top = NEVER_IMPORTS[folder]
    found = [each for path in (ROOT / "modeling_focal" / folder).rglob("*.py") for each in imports_of(path)]
    assert found
    assert not [module for module, _ in found if re.match(never, module)]
    assert not [module for module, is_at_the_top in found if is_at_the_top and module.startswith(not_at_the_top)]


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
