# OLD module -> c45core.engine.spark.frames
from c45core.engine.spark.frames import read_place as read_place
from c45core.engine.spark.frames import read_results as read_results
from c45core.engine.spark.frames import write_month as write_month
