"""Somebody else's model, registered under the name `churn`, is refused with a message that says so."""

import pytest

pytestmark = pytest.mark.slow

REFUSAL = "of 'churn' in MLflow is not a c45churn model"


def register_scikit_learn(churn):
    import mlflow.sklearn
    from sklearn.linear_model import LogisticRegression

    folder = churn.folder / "foreign"
    mlflow.sklearn.save_model(LogisticRegression().fit([[0], [1]], [0, 1]), folder, pip_requirements=[])
    return register(churn, folder)


def register(churn, folder):
    return str(churn.mlflow.create_model_version("churn", folder.as_uri()).version)


@pytest.mark.parametrize("content", [None, b'{"learner": {}}', b"[1]", b"\xff not JSON"])
def test_other_files_or_none_cannot_be_promoted(trained, content):
    folder = trained.folder / "foreign"
    if content:
        (folder / "artifacts").mkdir(parents=True)
        (folder / "artifacts/model.json").write_bytes(content)
    assert REFUSAL in trained("promote", register(trained, folder), status=2).stderr


def test_a_foreign_version_is_refused_when_named_and_otherwise_stops_nothing(after_january):
    churn = after_january
    version = register_scikit_learn(churn)
    for command in (["promote"], ["compare", "1"], ["rules", "--version"]):
        assert f"Version {version} {REFUSAL}" in churn(*command, version, status=2).stderr
    assert churn("run", "2026-02.csv", "--json").json["version"] == "3"
    assert {row["version"] for row in churn("compare", "--json").json} == {"1", "3"}


def test_a_foreign_champion_is_named_by_every_command_until_it_is_replaced(after_january):
    churn = after_january
    churn.mlflow.set_registered_model_alias("churn", "champion", register_scikit_learn(churn))
    commands = "run 2026-03.csv; run 2026-02.csv; train; score; compare; rules; tree; scorecard; why"
    for command in [*commands.split("; "), "export sql", "attributes --out attributes.csv"]:
        error = churn(*command.split(), status=2).stderr
        assert REFUSAL in error and "churn promote" in error, command
    assert REFUSAL in churn("status").stdout

    churn("promote", "1")
    assert "targets.csv" in churn("run", "2026-03.csv").stdout
