"""Spark as the engine. Nothing imports PySpark unless Spark is asked for."""
