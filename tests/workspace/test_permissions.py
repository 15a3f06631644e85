"""What the other accounts of the machine can read."""

import os
import stat

import pytest

from c45core.atomic import atomic_path
from c45core.errors import InputError
from c45core.workspace.folder import Workspace
from c45core.workspace.servers import prepare_credential, served_credential
from tests.needs import require


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    assert os.umask(before) == 0o022


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def old_workspace(root, permissions):
    (root / "out").mkdir(parents=True)
    (root / "warehouse.duckdb").touch()
    root.chmod(permissions)
    return root


def take_lock(root):
    with Workspace(root).lock():
        pass


@pytest.mark.parametrize("make", [take_lock, lambda root: Workspace(root).create()])
def test_a_new_workspace_is_private(tmp_path, make, capsys):
    make(tmp_path / "new" / "workspace")
    assert mode(tmp_path / "new" / "workspace") == 0o700
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *((open_to_all, 0o700) for open_to_all in (0o755, 0o775, 0o777, 0o711)),
        *((chosen, chosen) for chosen in (0o700, 0o750, 0o770, 0o2770, 0o555)),
        (0o2775, 0o2770),
    ],
    ids=oct,
)
def test_an_old_workspace_is_closed_to_everybody_and_that_is_told_once(tmp_path, before, after, capsys):
    root = old_workspace(tmp_path / "workspace", before)
    take_lock(root)
    take_lock(root)
    assert mode(root) == after
    assert capsys.readouterr().err.count("Every account") == int(before != after)


def test_a_group_that_was_given_the_workspace_keeps_it(tmp_path):
    groups = {4242} if os.geteuid() == 0 else set(os.getgroups()) - {0, os.getegid()}
    require(groups, "needs root, or an account with a second group")
    root = old_workspace(tmp_path / "workspace", 0o755)
    os.chown(root, -1, groups.pop())
    take_lock(root)
    assert mode(root) == 0o750


@pytest.mark.parametrize("use", ["project", "home", "temporary"])
def test_a_folder_with_other_uses_stays_open_and_the_workspace_in_it_does_not(tmp_path, monkeypatch, use):
    (root := tmp_path / "folder").mkdir()
    (root / "out").mkdir()
    (uploads := tmp_path / "uploads").mkdir()
    (root / "inbox").symlink_to(uploads)
    if use == "project":
        (root / "notes.txt").touch()
    elif use == "home":
        monkeypatch.setenv("HOME", str(root))
    else:
        root.chmod(0o1777)
    before = {path: mode(path) for path in (root, uploads, root / "inbox", *root.glob("*.txt"))}
    with (ws := Workspace(root)).open() as db:
        ws.create()
        db.store_records("warehouse_format", {}, db.records("warehouse_format"))
        ours = {
            path.name: mode(path) for path in root.iterdir() if path not in before and path.name != ".lock"
        }
    assert {"out", "warehouse.duckdb", "warehouse.duckdb.wal", "churn.yml", ".scratch"} <= set(ours)
    assert set(ours.values()) == {0o600, 0o700}
    assert {path: mode(path) for path in before} == before


def test_a_file_is_private_while_it_is_written_and_keeps_its_permissions(tmp_path):
    (scores := tmp_path / "scores.csv").touch(mode=0o640)
    (tmp_path / ".scores.csv.partial").touch()  # left by a kill
    with atomic_path(scores) as partial:
        partial.write_text("id")
        assert mode(partial.parent) == 0o700
    assert (mode(scores), list(tmp_path.iterdir())) == (0o640, [scores])


def test_the_credential_lasts_until_it_is_deleted_emptied_or_exposed(tmp_path, monkeypatch):
    monkeypatch.delenv("PREFECT_SERVER_API_AUTH_STRING", raising=False)
    file, seen = tmp_path / "churn.credential", [prepare_credential(tmp_path)]
    assert prepare_credential(tmp_path) == served_credential(tmp_path) == seen[0]
    for change in (file.unlink, lambda: file.write_text("\n"), lambda: file.chmod(0o640)):
        change()
        seen.append(prepare_credential(tmp_path))
        assert mode(file) == 0o600
    assert len(set(seen)) == 4 and min(map(len, seen)) > 40


def test_a_chosen_password_replaces_the_file_and_must_be_ascii(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "")
    assert prepare_credential(tmp_path).startswith("churn:")
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "me:mine")
    assert prepare_credential(tmp_path) == served_credential(tmp_path) == "me:mine"
    assert list(tmp_path.iterdir()) == []
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "me:密码")
    with pytest.raises(InputError, match="ASCII"):
        prepare_credential(tmp_path)
