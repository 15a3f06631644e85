"""The month as an analyst would script it: plain_script.py LABELLED UNLABELLED SCORES

It checks nothing, stores nothing, and holds all rows in memory.
"""

import sys

import lightgbm
import pandas as pd


def frame_of(path: str) -> pd.DataFrame:
    frame = pd.read_csv(path, index_col="id")
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))


def main(labelled: str, unlabelled: str, out: str) -> None:
    frame = frame_of(labelled)
    labels = frame.pop("churn")
    model = lightgbm.LGBMClassifier(verbose=-1).fit(frame, labels)
    del frame
    frame = frame_of(unlabelled)
    scores = pd.Series(model.predict_proba(frame)[:, 1], frame.index, name="churn_probability")
    scores.sort_values(ascending=False).to_csv(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
