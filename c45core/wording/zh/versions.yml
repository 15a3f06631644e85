# Comparing versions, and their record in MLflow.
progress_comparing: 正在用 {month} 的数据比较各版本
champion_alias_moved: 别名 `champion` 已从版本 {previous} 移到版本 {version}，此事已记入 MLflow。
compare_outdated: 该版本{reason}。
compare_uses_ignored: 该版本用到了“{column}”列，而该列现已设为 `ignore`。
compare_not_logged: 版本比较的结果未能记入 MLflow。{error}
compare_read_only: 工作区为只读，比较结果未记入 MLflow。
compare_groups_title: 版本 {version} 的分组结果，名单取风险最高的 {share:.1%}。
compare_targeted_title: '{month} 实际发出的名单，按全部符合条件的用户计。'
compare_groups_legend: 带 * 的预测离网率与实际离网率的差异具有统计显著性。短横线表示该组的用户、离网用户或在网用户太少。
header_group: 分组
header_predicted: 预测
header_share_listed: 入选比例
header_leavers_listed: 离网者入选比例

# churn attributes --with-outcomes
attributes_no_outcomes: 还没有任何月份的离网结果，`--with-outcomes` 没有可添加的内容。{remedy}
attributes_month_unknown: '{month} 的离网结果未知，`--with-outcomes` 没有可添加的内容。{remedy}'
attributes_has_repeats: 有些行以其他编号重复了测试用户的数据。训练时会剔除这些行，但此文件仍包含它们；请自行剔除，否则您自己模型的测试指标会偏高。

# run_month
dataframe_empty: 该 DataFrame 没有行或没有列，无法运行。
dataframe_column_levels: 该 DataFrame 的列名有多个层级。请让每列只有一个名称，例如 `frame.columns = frame.columns.map("_".join)`。
run_month_flags: 在 `run_month` 中，命令行选项写作参数。例如 `--replace` 写作 `replace=True`，`--month-column C` 写作 `month_column="C"`。
run_month_killed: 运行该月的进程未返回结果就以状态 {status} 结束了，可能是内存不足。工作区完好。请重新运行，必要时在 churn.yml 中设置 `memory_limit`。
