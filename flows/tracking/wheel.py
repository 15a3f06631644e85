"""The library as a wheel. No index has c45churn, so each registered model carries the code that runs it."""

import base64
import hashlib
from importlib.metadata import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import c45core


def write_wheel(folder: Path) -> Path:
    package, described = Path(c45core.__file__).parent, metadata("c45churn")
    name = f"c45churn-{described['Version']}"
    # A wheel carries the queries inside the package; a checkout keeps them beside it.
    roots = {"c45core": package} | (
        {} if (package / "_sql").exists() else {"c45core/_sql": package.parent / "sql"}
    )
    files = {
        f"{prefix}/{path.relative_to(root).as_posix()}": path.read_bytes()
        for prefix, root in roots.items()
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".sql", ".yml")
    }
    needs = [
        need for need in described.get_all("Requires-Dist") or () if ";" not in need and "prefect" not in need
    ]
    fields = ["Metadata-Version: 2.1", "Name: c45churn", f"Version: {described['Version']}"]
    info = f"{name}.dist-info"
    files[f"{info}/METADATA"] = "\n".join(
        [*fields, *(f"Requires-Dist: {need}" for need in needs), ""]
    ).encode()
    files[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: c45churn\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = [f"{path},sha256={_digest(content)},{len(content)}" for path, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    with ZipFile(wheel := folder / f"{name}-py3-none-any.whl", "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return wheel


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
