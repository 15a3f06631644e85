"""Cached records must always be those that a query would return."""

import pytest

from c45core.warehouse.connection import open_warehouse


def drift_of(db):
    return [record["psi"] for record in db.records("drift", month="2026-01")]


def store(db, psi):
    shares = dict.fromkeys(("missing_before", "missing_now", "new_categories", "new_share"), 0)
    record = {"version": "1", "column": "fee", "is_score": False, "psi": psi, **shares}
    db.store_records("drift", {"month": "2026-01"}, [record])


def test_records_follow_a_write_a_dry_run_and_a_failed_transaction():
    with open_warehouse(":memory:") as db:
        assert drift_of(db) == []
        store(db, 0.1)
        assert drift_of(db) == [0.1]
        with db.transaction(dry_run=True):
            store(db, 0.2)
            assert drift_of(db) == [0.2]
        assert drift_of(db) == [0.1]
        with pytest.raises(ZeroDivisionError), db.transaction():
            store(db, 0.3)
            assert drift_of(db) == [0.3]
            raise ZeroDivisionError
        assert drift_of(db) == [0.1]
