"""An uplift tree's answers in numpy."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from c45core.tree.using.conditions import tested_attributes
from c45core.tree.using.predict import branches, encode_frame
from c45core.uplift.model import EffectTree

if TYPE_CHECKING:
    import pandas as pd


def predict_effects(tree: EffectTree, frame: "pd.DataFrame") -> NDArray[np.float64]:
    """Return rows x offers. The frame needs only the columns that the tree tests."""
    shape, tested = tree.shape, tested_attributes(tree.shape)
    columns = dict(zip(tested, encode_frame([shape.attributes[i] for i in tested], frame), strict=True))
    reached = np.zeros(len(frame), dtype=np.intp)
    for index, node in enumerate(shape.nodes):
        if node.split is not None:
            rows = np.flatnonzero(reached == index)
            taken = branches(shape, node.split, columns[node.split.attribute][rows])
            taken = np.where(taken < 0, int(shape.nodes[node.children[1]].share), taken)
            reached[rows] = np.array(node.children)[taken]
    return np.array([[effect.shrunk for effect in effects] for effects in tree.effects])[reached]
