"""Loading small files as the flows do: the contract of one load serves the next."""

import pytest

from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from tests.queries import SELECTED, create_snapshot_view, rows


class Loader:
    def __init__(self, db, folder):
        self.db, self.folder = db, folder
        self.contract = Contract(id="id")

    def set(self, **settings):
        self.contract = Contract(**self.contract.model_dump() | settings)
        return self

    def write(self, content, name="2026-03.csv"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, *sources, **options):
        self.last = ingest(self.db, sources, self.contract, **options)
        self.contract = self.last.contract
        return self.last

    def load(self, content, name="2026-03.csv", **options):
        return self.ingest(self.write(content, name), **options)

    def read(self, content, name="2026-03.csv", **options):
        self.load(content, name, **options)
        return self.table()

    def column(self, cells, name="2026-03.csv", delimiter=";"):
        """Load one attribute, `x`, and return its values."""
        lines = [f'{number}{delimiter}"{cell}"' for number, cell in enumerate(cells)]
        return self.read("\n".join([f"id{delimiter}x", *lines]), name)["x"]

    def table(self, names=None):
        """The last load's rows as lists, by the user's names."""
        snapshots = [load.snapshot for load in self.last.loads]
        with create_snapshot_view(self.db, snapshots, self.contract, names) as view:
            values = self.db.fetch(SELECTED, select=f"from {view}").to_pydict()
        attributes = {column.name: values[column.source] for column in self.contract.typed_columns(names)}
        return {"id": values["id"], "label": values["label"]} | attributes

    def notices(self):
        """The last load's warnings, by their key without `load_` and their column."""
        return {
            (notice.key.removeprefix("load_"), notice.values.get("column")): notice
            for notice in self.last.warnings
        }

    def state(self):
        tables = rows(self.db, "select table_name from duckdb_tables() order by all")
        return list_snapshots(self.db), self.db.records("loads"), tables

    def refuses(self, match, content, name="2026-03.csv", **options):
        """Return the error, having checked that nothing changed."""
        source = self.write(content, name) if isinstance(content, str | bytes) else content
        before = self.state()
        with pytest.raises(InputError, match=match) as refusal:
            self.ingest(source, **options)
        assert self.state() == before
        return refusal.value
