# OLD module -> c45core.evaluation.holdout (judge is evaluate_model)
from c45core.evaluation.holdout import CASE_COLUMNS as CASE_COLUMNS
from c45core.evaluation.holdout import EvaluationRows as EvaluationRows
from c45core.evaluation.holdout import evaluate_model

judge = evaluate_model
