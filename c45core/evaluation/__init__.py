"""Evaluating models: metrics, comparisons, promotion, backtests and drift."""
