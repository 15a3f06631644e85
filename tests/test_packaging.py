"""What is installed is complete, and the library stands without the orchestration."""

import ast
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.commands import clean_environment
from tests.extracts import write_extract
from tests.needs import require

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
ON_SPARK = re.compile("spark|cluster")
ORCHESTRATION = {"prefect", "mlflow", "flows"}


def imported_by(package):
    """The top-level names that a package imports anywhere, inside functions too."""
    names = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def distributions(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_the_library_imports_neither_prefect_nor_mlflow():
    assert "duckdb" in imported_by("c45core")
    assert not imported_by("c45core") & ORCHESTRATION


@pytest.mark.parametrize("with_spark", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_dependency_of_the_library_pulls_them_in(with_spark):
    require(not with_spark or find_spec("pyspark"), "needs the spark extra")
    paths = [path.relative_to(ROOT) for path in ROOT.glob("c45core/**/*.py")]
    modules = [
        ".".join(path.with_suffix("").parts)
        for path in paths
        if with_spark or not ON_SPARK.search(path.as_posix())
    ]
    program = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "c45core.tree.model" in loaded
    assert not ORCHESTRATION.intersection(loaded)
    assert ("pyspark" in loaded) == with_spark


def test_all_that_the_source_imports_is_declared():
    declared = distributions(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["spark"])
    imported = (
        (imported_by("c45core") | imported_by("flows")) - sys.stdlib_module_names - {"c45core", "flows"}
    )
    imported -= {"psycopg", "psycopg2"}  # Each only once the user's own URL has named it.
    providers = packages_distributions()
    assert {name for name in imported if not declared & distributions(providers.get(name, [name]))} == set()


def test_every_requirement_has_a_pin_that_satisfies_it():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = dict(line.split("==") for line in lines)
    for group in [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]:
        for requirement in map(Requirement, group):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier


@pytest.mark.slow
def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    [wheel] = tmp_path.glob("c45churn-*.whl")
    installed = tmp_path / "installed"
    venv.create(installed)
    pip = [sys.executable, "-m", "pip", "--python", installed / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    # This lends the dependencies but not the checkout: a lent folder's own .pth files are not read.
    [packages] = installed.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    environment = {name: value for name, value in clean_environment().items() if name != "PYTHONPATH"}

    def run(program, *arguments):
        command = [installed / "bin" / program, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(ROOT) not in run("python", "-c", "import sys; print(*sys.path, sep='\\n')").splitlines()
    write_extract(tmp_path / "history.csv", rows=600)
    run("churn", "run", "history.csv", "--id", "subscriber", "--label", "left", "--out", "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert len(scores) == 600
    assert scores["churn_probability"].iloc[0] > 2 * scores["churn_probability"].iloc[-1]
