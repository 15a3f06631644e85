import pytest

from c45core.errors import SettingsError
from c45core.ingest.id_lists import read_do_not_contact_list


def read(loader, subscribers, listed):
    snapshot = loader.load("\n".join(["id", *subscribers])).current
    path = loader.write("\n".join(["id", *listed]), "never.csv")
    with read_do_not_contact_list(loader.db, path, snapshot, loader.contract) as listed_ids:
        return [row["id"] for row in loader.db.records(listed_ids.name, order="id")]


@pytest.mark.parametrize(
    ("subscriber", "listed"),
    [
        ("5000", "5000.0000000000"),
        ("5000.0", "5000"),
        ("00123", "123"),
        ("A007", "a7"),
        ("7590-VHVEG", "7590vhveg"),
        ("5000", "５０００"),
        ("C-5000", "5000"),
        ("5000", "CUST5000"),
        ("13812345678", "+86 138 1234 5678"),
        ("447911123456", "07911 123456"),
    ],
)
def test_a_list_that_matches_nobody_because_of_spelling_is_refused(loader, subscriber, listed):
    with pytest.raises(SettingsError, match=r"never\.csv spells the ids of 1 subscriber") as refusal:
        read(loader, [subscriber, "9"], [listed, "other"])
    assert listed not in str(refusal.value)
    assert refusal.value.__notes__ == [f"'{listed}' is listed, and the extract has '{subscriber}'."]


@pytest.mark.parametrize("listed", ["123", "+4591234567"])
def test_a_list_that_misses_only_some_is_refused_too(loader, listed):
    with pytest.raises(SettingsError, match="1 subscriber"):
        read(loader, ["0123", "4567", "91234567"], [listed, "4567"])


@pytest.mark.parametrize(
    ("subscribers", "listed"),
    [
        (["A1", "A2"], ["A3", "B1"]),
        (["1", "2", "5000"], ["11", "15000", "50000"]),
        (["13812345678"], ["13912345678"]),
        (["1", "2"], []),
        (["1", "2"], ["1", "A2"]),
        (["007", "8"], ["007", "7"]),
        (["0a1", "0A1", "0b1"], ["0B1", "0a1"]),
    ],
)
def test_a_list_may_name_other_people(loader, subscribers, listed):
    assert read(loader, subscribers, listed) == sorted(listed)
