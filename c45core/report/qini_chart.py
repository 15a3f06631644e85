# OLD module -> c45core.report.charts
from c45core.report.charts import qini_chart as qini_chart
