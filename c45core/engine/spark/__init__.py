"""The same queries on Spark. Nothing here is imported unless Spark is asked for."""
