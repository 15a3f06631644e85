"""The cases in the database, each with the pattern of the rules that it meets. Only sums come back."""

import numpy as np
import pyarrow as pa

from c45core.engine.database import ROWS
from c45core.errors import InputError
from c45core.scorecard.candidates import Catalogue, CodeCondition, Sums
from c45core.scorecard.regression import Patterns, Regression
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.scratch import Scratch, weight_grid

Conjunction = tuple[CodeCondition, ...]


class Counter:
    """Bit i of a case's pattern says whether it meets `rules[i]`."""

    def __init__(self, scratch: Scratch, encoding: Encoding, sample_rows: int | None) -> None:
        self.catalogue = Catalogue(encoding.fields)
        self.rules: list[Conjunction] = []
        self._scratch, self._fields, self._words = scratch, encoding.fields, encoding.words
        self._grid = weight_grid(scratch.weight)
        self._cases = scratch.keep(
            "cases",
            "scorecard/cases.distinct",
            encoded=encoding.table,
            words=self._words,
            share=min((sample_rows or scratch.count_rows) / scratch.count_rows, 1.0),
            grid=self._grid,
        )
        places = {
            "attribute": [field.attribute for field in self._fields],
            "word": [field.word for field in self._fields],
            "shift": [field.shift for field in self._fields],
            "mask": [field.mask for field in self._fields],
            "first_cell": self.catalogue.first_cells[:-1],
        }
        self._places = scratch.keep("places", ROWS, table=scratch.put("rows", pa.table(places)))

    def add(self, rule: Conjunction) -> None:
        self._scratch.keep(
            "cases",
            "scorecard/cases.marked",
            cases=self._cases,
            words=self._words,
            fields=self._fields,
            rule=rule,
            bit=len(self.rules),
        )
        self.rules.append(rule)

    def patterns(self) -> Patterns:
        rows = self._scratch.db.fetch("scorecard/cases.patterns", cases=self._cases)
        if not rows.num_rows:
            raise InputError("No case has a label, so there is nothing to learn from.")
        bits = rows["pattern"].to_numpy()[:, None] >> np.arange(len(self.rules)) & 1
        meets = np.column_stack([np.ones(rows.num_rows), bits])
        return Patterns(meets, rows["weight"].to_numpy(), rows["leavers"].to_numpy())

    def aim_at(self, regression: Regression) -> None:
        """Work out what each case's risk leaves unexplained, for `cells` to add up."""
        self._residuals = self._scratch.keep(
            "residuals",
            "scorecard/cases.residuals",
            cases=self._cases,
            words=self._words,
            worths=regression.worths.tolist(),
            grid=self._grid,
        )

    def cells(self, parts: list[tuple[Conjunction, bool]], attributes: list[int]) -> Sums:
        """Return the sums by part and cell. A part is the cases that meet a conjunction, or all the others."""
        rows = self._scratch.db.fetch(
            "scorecard/count_cells",
            residuals=self._residuals,
            parts=parts,
            fields=self._fields,
            places=self._places,
            attributes=attributes,
            words=sorted({self._fields[attribute].word for attribute in attributes}),
            count_cells=self.catalogue.count_cells,
            count_rules=len(self.rules),
        )
        cells, *columns = (column.to_numpy() for column in rows.columns)
        sums = np.zeros((len(parts) * self.catalogue.count_cells, len(columns)))
        sums[cells] = np.column_stack(columns)
        return sums.reshape(len(parts), -1, len(columns))
