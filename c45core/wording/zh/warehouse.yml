# The warehouse file
warehouse_missing: "{path} 还没有数据仓库。请用 `churn run FILE` 载入数据，或用 `--workspace` 指定其他工作区。"
warehouse_too_new: "{path} 的格式版本是 {version}，而当前程序最高支持 {limit}。请升级 c45churn。该文件未被改动。"
warehouse_open_elsewhere: "{path} 已被其他程序打开。请先在该程序中关闭，再重试。"
warehouse_unreadable: "当前程序无法把 {path} 作为数据仓库读取，该文件未被改动。请从备份恢复；如果它由更新的版本写入，请升级 c45churn。DuckDB 返回：{reason}"

# Something that is not stored
warehouse_no_extract: "还没有载入任何数据。请先运行 `churn run FILE`。"
warehouse_no_snapshots: "还没有载入任何数据，因此没有 {month} 的快照。请用 `churn ingest FILE` 载入该月的数据。"
warehouse_unknown_snapshot: "没有 {month} 的快照。已保存的有：{stored}。请选择其中之一，或用 `churn ingest FILE` 载入该月的数据。"
warehouse_month_not_in_table: "Spark 表中没有 {month} 的快照，现有的是：{stored}。请选择其中之一，或把该月的数据写入表中。"
warehouse_no_trials: "没有名为“{name}”的试验。目前没有载入任何试验。"
warehouse_unknown_trial: "没有名为“{name}”的试验。已保存的有：{stored}。请选择其中之一。"

# Settings that name a column
warehouse_unknown_attribute: "churn.yml 的 `data.columns` 中没有属性“{column}”。请检查拼写；如果该属性被删除了，请重新加上。"
warehouse_range_of_no_number: "churn.yml 的 `data.ranges` 中有“{column}”，但它不是 `data.columns` 中的数值列。请更正名称，或删除该范围。"
warehouse_setting_unknown_column: "churn.yml 的 `{setting}` 指定了“{column}”，但 {source} 中没有这一列。请选择用户标识和标签以外的一列。"
warehouse_setting_misspelt_column: "churn.yml 的 `{setting}` 指定了“{column}”，但 {source} 中（用户标识和标签除外）没有这一列。是否想用“{nearest}”？"
warehouse_value_is_no_number: "churn.yml 的 `{setting}` 是“{column}”，但 {source} 中没有这个名称的数值列。请指定记录每位用户收入的列。"
warehouse_value_misspelt: "churn.yml 的 `{setting}` 是“{column}”，但 {source} 中没有这个名称的数值列。是否想用“{nearest}”？"

# Conditions, such as that of --eligible
condition_grammar: "只能使用列名、数字和 '文本'，以及比较、算术运算、`and`、`or`、`not`、`in`、`between` 和 `is null`。含空格或与 SQL 关键字同名的列名，请加上 \"双引号\"。"
condition_unreadable: "无法解析条件 `{condition}`。{remedy}"
condition_unreadable_at: "无法解析条件 `{condition}`，问题在第 {place} 个字符处。{remedy}"
condition_not_allowed: "条件 `{condition}` 中不允许使用 `{part}`。{remedy}"
condition_has_subquery: "条件 `{condition}` 中不允许使用子查询。{remedy}"
condition_has_function: "条件 `{condition}` 中不允许使用函数 `{function}`。请直接比较该列。"
condition_unknown_name: "条件 `{condition}` 中的“{name}”不是属性。如果它是文本，请加上 '单引号'。`churn attributes` 可以列出所有属性。"
condition_misspelt_name: "条件 `{condition}` 中的“{name}”不是属性。是否想用“{nearest}”？如果它是文本，请加上 '单引号'。"
condition_wrong_type: "条件 `{condition}` 中的 `{part}` 是{actual}，而这里需要{expected}。数值应与数值比较，类别应与 '文本' 比较。日期按距月末的天数计算。"
condition_text: "文本"
condition_truth: "比较式"
condition_too_deep: "条件 `{condition}` 嵌套太深。括号最多 {brackets} 层，作用于同一个值的运算符应少于 {levels} 个。"
condition_too_long: "条件 `{condition}` 超过了 {limit:,} 个字符。同一列的多个取值请写成 `plan in (1, 2, 3)`，或在数据中增加一列，标明谁满足该条件。"
condition_too_many_terms: "条件 `{condition}` 用 `and` 或 `or` 连接了超过 {limit} 项。同一列的多个取值请写成 `plan in (1, 2, 3)`，或在数据中增加一列，标明谁满足该条件。"
