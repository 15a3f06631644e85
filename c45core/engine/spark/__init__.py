"""Spark as the engine. Nothing imports PySpark unless Spark is asked for."""

from c45core.engine.database import Capabilities

# Declared here, so that a request can be checked against it without importing PySpark.
SPARK_CAPABILITIES = Capabilities(
    stored_months=False, derived_attributes=False, campaign_history=False, scorecard=False, fast_unnest=False
)
