"""Estimators as users write them, sound and faulty. A test copies this file into a workspace."""

import threading

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def logistic(**options):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (OneHotEncoder(), make_column_selector(dtype_include="category")),
    )
    return make_pipeline(columns, LogisticRegression(**options))


def scaled():
    """A pipeline that can take neither text nor missing values."""
    return make_pipeline(StandardScaler(), LogisticRegression())


class OneColumn:
    """No scikit-learn class, and no `sample_weight`. `fault` names what it does wrong."""

    def __init__(self, column, fault=None):
        self.column, self.fault = column, fault

    def fit(self, frame, labels):
        print("fitting")
        if self.fault == "fit":
            raise ValueError(f"secret {frame.iloc[0].tolist()}")
        self.model = LogisticRegression().fit(frame[[self.column]].to_numpy(), labels)
        self.kept = {
            "frame": frame.head(20),
            "matrix": frame.select_dtypes("number").to_numpy() * 2,
            "lists": frame.to_numpy().tolist(),
            "lock": threading.Lock(),
        }.get(self.fault)

    def predict_proba(self, frame):
        values = frame[[self.column]].to_numpy()
        if self.fault == "predict" or (self.fault == "outlier" and values.max() > 1000):
            raise KeyError(f"secret {values.max()}")
        right = self.model.predict_proba(values)
        return {
            "nan": np.where(values > 1, np.nan, right),
            "flat": right[:, 1],
            "scores": np.log(right),
            "backwards": right[:, ::-1],
            "constant": np.full_like(right, 0.5),
        }.get(self.fault, right)
