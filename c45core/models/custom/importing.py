"""Importing an estimator, from an installed package or from the user's own modules in the workspace."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import deepcopy
from functools import reduce
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from c45core.models.custom.errors import CustomModelError, running_user_code
from c45core.models.settings import CustomModels, CustomModelSettings

# False in a run whose workspace was chosen by someone who may start runs, but may not run code.
may_run_code: ContextVar[bool] = ContextVar("may_run_code", default=True)


def require_permission(name: str) -> None:
    if not may_run_code.get():
        raise CustomModelError("custom_other_workspace", name=name)


def require_importable(custom: CustomModels) -> None:
    """Refuse a custom model whose estimator cannot be made, before any training."""
    for name, settings in custom.models.items():
        with imported(name, settings, custom.folder) as make_estimator:
            make_estimator()


def fingerprint(custom: CustomModels) -> list[object]:
    """Return all that decides how these models are trained, the user's own code included. No code runs."""
    parts: list[object] = [custom.is_alone]
    for name, settings in custom.models.items():
        files = sorted(file for files in own_files(settings, custom.folder).values() for file in files)
        parts.append(
            [name, settings.model_dump(), [hashlib.sha256(f.read_bytes()).hexdigest() for f in files]]
        )
    return parts


def own_files(settings: CustomModelSettings, folder: Path | None) -> dict[str, list[Path]]:
    """Return the files of each module or package in `folder` that the estimator imports, even indirectly."""
    found: dict[str, list[Path]] = {}
    pending = [settings.module.partition(".")[0]]
    while folder and pending:
        if (name := pending.pop()) not in found and (files := _files_of(name, folder)):
            found[name] = files
            pending += [imported_name for file in files for imported_name in _imports_in(file)]
    return found


def _files_of(name: str, folder: Path) -> list[Path]:
    if (file := folder / f"{name}.py").is_file():
        return [file]
    package = folder / name
    # The workspace's own folders mlflow/ and prefect/ are not what `import mlflow` means.
    is_package = (package / "__init__.py").is_file() or (package.is_dir() and not _is_installed(name, folder))
    return list(package.rglob("*.py")) if is_package else []


def _imports_in(file: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # The import itself reports that.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _is_installed(name: str, folder: Path) -> bool:
    """Whether the name means a module other than the one in `folder`."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        return False
    return Path(spec.origin).resolve() not in (folder / f"{name}.py", folder / name / "__init__.py")


def loaded_modules(names: list[str]) -> dict[str, ModuleType]:
    """Return these top-level modules and their submodules, as far as they have been imported."""
    return {name: module for name, module in [*sys.modules.items()] if name.partition(".")[0] in names}


@contextmanager
def imported(name: str, settings: CustomModelSettings, folder: Path | None) -> Iterator[Callable[[], Any]]:
    """Yield a function that makes a new, unfitted estimator. The user's modules exist only in the block."""
    require_permission(name)
    own = list(own_files(settings, folder))
    if folder and (taken := [module for module in own if _is_installed(module, folder)]):
        raise CustomModelError("custom_module_name_taken", name=name, module=taken[0])
    with _importing_from(folder, own):
        with running_user_code(name, "custom_import_failed", has_data=False):
            target = reduce(getattr, settings.attribute.split("."), import_module(settings.module))
        yield lambda: _make_estimator(name, target, settings.params)


@contextmanager
def _importing_from(folder: Path | None, own: list[str]) -> Iterator[None]:
    """Read the modules afresh and forget them afterwards, so that an edit is never missed in a notebook."""
    if not own:
        yield
        return
    hidden, dont_write_bytecode = loaded_modules(own), sys.dont_write_bytecode
    for name in hidden:
        del sys.modules[name]
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = dont_write_bytecode
        sys.path.remove(str(folder))
        for name in loaded_modules(own):
            del sys.modules[name]
        sys.modules.update(hidden)


def _make_estimator(name: str, target: Any, params: dict[str, Any]) -> Any:
    arguments = {key: _with_integer_keys(value) for key, value in deepcopy(params).items()}
    with running_user_code(name, "custom_creation_failed", has_data=False):
        if callable(target):
            estimator = target(**arguments)
        else:  # The path names an estimator that the module has made already.
            estimator = deepcopy(target).set_params(**arguments) if arguments else deepcopy(target)
        if missing := [method for method in ("fit", "predict_proba") if not hasattr(estimator, method)]:
            kind = type(estimator).__name__
            raise CustomModelError("custom_lacks_method", name=name, kind=kind, method=missing[0])
        _fix_seeds(estimator)
    return estimator


def _with_integer_keys(value: Any) -> Any:
    """The settings make every key text, but `class_weight: {0: 1, 1: 5}` means the classes 0 and 1."""
    if not isinstance(value, dict):
        return value
    return {int(key) if key.isdecimal() else key: _with_integer_keys(entry) for key, entry in value.items()}


def _fix_seeds(estimator: Any) -> None:
    """The same data should give the same model, as it does for the built-in members."""
    parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
    unset = [key for key, value in parameters.items() if key.endswith("random_state") and value is None]
    if unset:
        estimator.set_params(**dict.fromkeys(unset, 0))
