import importlib.util
import shutil

import pytest

from tests.needs import require

# On so few rows, Java's optimising compiler and its collector's threads cost more than they save.
QUICK_JAVA = dict.fromkeys(
    ("spark.driver.extraJavaOptions", "spark.executor.extraJavaOptions"),
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
)


@pytest.fixture(scope="session")
def spark_is_installed():
    require(importlib.util.find_spec("pyspark") and shutil.which("java"), "needs the spark extra and Java")


@pytest.fixture(scope="session")
def spark(spark_is_installed, tmp_path_factory):
    """Real Spark, with two executor processes on loopback."""
    from benchmarks.cluster import local_cluster

    with local_cluster(tmp_path_factory.mktemp("spark"), QUICK_JAVA) as session:
        yield session
