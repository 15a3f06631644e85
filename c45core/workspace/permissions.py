"""Keeping a workspace from the other accounts of the machine."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from c45core.progress import notify
from c45core.wording import tr
from c45core.workspace.locks import LOCK, WAREHOUSE, WRITER_PENDING
from c45core.workspace.servers import CREDENTIAL_FILE

# What the product keeps at the top of a workspace.
CONTENTS = (
    *(f"{WAREHOUSE}*", "churn.yml", "mlflow.yml", CREDENTIAL_FILE),
    *("inbox", "out", "mlflow", "prefect", "spark", "synthetic", ".scratch", ".*.partial"),
)


@contextmanager
def private_workspace(root: Path) -> Iterator[None]:
    """Create the workspace for its owner alone, or close an existing one that everybody can enter.

    A folder with other uses, such as a home folder, keeps its permissions. The workspace's contents are
    closed instead, and so are the files that the block creates.
    """
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = root.stat().st_mode
    is_read_only = not (mode & stat.S_IWUSR and os.access(root, os.W_OK))
    if is_read_only or not mode & stat.S_IRWXO:
        yield
        return
    denied = stat.S_IRWXO if _is_shared_with_group(root) else stat.S_IRWXO | stat.S_IRWXG
    paths = [root] if _is_only_a_workspace(root) else [path for path in root.iterdir() if _is_content(path)]
    closed = [path for path in paths if _close(path, denied)]
    if closed and (root / WAREHOUSE).exists():
        notify(tr("workspace_closed" if denied & stat.S_IRWXG else "workspace_closed_to_others", root=root))
    if closed == [root]:
        yield
        return
    # DuckDB creates its log beside the warehouse, and takes the permissions only from the umask.
    umask = os.umask(0o077)
    os.umask(umask | denied)
    try:
        yield
    finally:
        os.umask(umask)


def _is_content(path: Path) -> bool:
    return any(fnmatch(path.name, pattern) for pattern in CONTENTS)


def _is_only_a_workspace(root: Path) -> bool:
    status = root.stat()
    if status.st_uid != os.geteuid() or status.st_mode & stat.S_ISVTX or root == Path.home().resolve():
        return False
    return all(_is_content(path) or path.name in (LOCK, WRITER_PENDING) for path in root.iterdir())


def _is_shared_with_group(root: Path) -> bool:
    """Whether somebody chose the folder's group, as opposed to its getting one by default."""
    status = root.stat()
    # With an access control list, the group's bits also limit the accounts that the list names.
    with suppress(AttributeError, OSError):  # Only Linux keeps the list in this attribute.
        if "system.posix_acl_access" in os.listxattr(root):
            return True
    return bool(status.st_mode & stat.S_ISGID) or status.st_gid not in (0, os.getegid())


def _close(path: Path, denied: int) -> bool:
    """Remove the `denied` permissions if everybody has access, and return whether that changed anything."""
    with suppress(FileNotFoundError):  # Another run may just have removed its temporary files.
        mode = path.lstat().st_mode
        # The target of a link, such as a folder for uploads, has permissions that its owner chose.
        if stat.S_ISLNK(mode) or not mode & stat.S_IRWXO:
            return False
        with suppress(PermissionError):
            path.chmod(stat.S_IMODE(mode) & ~denied)
        if not path.stat().st_mode & stat.S_IRWXO:
            return True
        notify(tr("workspace_still_open", path=path))
    return False
