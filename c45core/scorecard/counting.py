"""The scorecard's queries. The cases stay in the database, and only sums come back."""

import numpy as np

from c45core.engine.database import TempTable
from c45core.errors import InputError
from c45core.scorecard.candidates import ConditionCatalogue, EncodedCondition, Sums
from c45core.scorecard.regression import Patterns, Regression
from c45core.tree.growing.encoding import Encoding

Conjunction = tuple[EncodedCondition, ...]


class RuleCounter:
    """Holds each case with its pattern: an integer whose bit i says whether the case meets `rules[i]`."""

    def __init__(self, encoding: Encoding) -> None:
        session = encoding.session
        self.catalogue = ConditionCatalogue(encoding.fields)
        self.rules: list[Conjunction] = []
        self._db, self._fields, self._words = session.db, encoding.fields, encoding.words
        self._grid = session.grid
        self._cases = session.create_table("scorecard/cases.merged", cases=encoding.table, words=self._words)
        first_cells = self.catalogue.first_cells[:-1]
        self._layout = encoding.create_layout(range(len(self._fields)), first_cell=first_cells)
        self._residuals = session.own(TempTable(session.db, "residuals"))

    def add(self, rule: Conjunction) -> None:
        self._cases.replace(
            "scorecard/cases.marked",
            cases=self._cases,
            words=self._words,
            fields=self._fields,
            rule=rule,
            bit=len(self.rules),
        )
        self.rules.append(rule)

    def patterns(self) -> Patterns:
        rows = self._db.fetch("scorecard/cases.patterns", cases=self._cases)
        if not rows.num_rows:
            raise InputError("fit_no_labels")
        bits = rows["pattern"].to_numpy()[:, None] >> np.arange(len(self.rules)) & 1
        design = np.column_stack([np.ones(rows.num_rows), bits])
        return Patterns(design, rows["weight"].to_numpy(), rows["leavers"].to_numpy())

    def update_residuals(self, regression: Regression) -> None:
        """Compute each case's residual and curvature (gradient and Hessian), which `cells` adds up."""
        self._residuals.replace(
            "scorecard/cases.residuals",
            cases=self._cases,
            words=self._words,
            coefficients=regression.coefficients.tolist(),
            grid=self._grid,
        )

    def cells(self, parts: list[tuple[Conjunction, bool]], attributes: list[int]) -> Sums:
        """Return the sums by part and cell. A part is the cases that meet a conjunction, or the rest."""
        rows = self._db.fetch(
            "scorecard/count_cells",
            residuals=self._residuals,
            parts=parts,
            fields=self._fields,
            layout=self._layout,
            attributes=attributes,
            words=sorted({self._fields[attribute].word for attribute in attributes}),
            count_cells=self.catalogue.count_cells,
            count_rules=len(self.rules),
        )
        cells, *columns = (column.to_numpy() for column in rows.columns)
        sums = np.zeros((len(parts) * self.catalogue.count_cells, len(columns)))
        sums[cells] = np.column_stack(columns)
        return sums.reshape(len(parts), -1, len(columns))
