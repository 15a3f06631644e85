# `churn join`

# Results
topic_joined: "关联表"
progress_join: "正在载入表“{join}”"
summary_join_monthly: "{join}：{months} 的 {rows:,} 行、{columns:,} 列{action}。"
summary_join_undated: "{join}：{rows:,} 行、{columns:,} 列，不分月份{action}。"
summary_join_matched: "{months} 的用户中有 {share:.1%} 在表中有对应的行。"
summary_join_removed: "已移除 {join} 及其各列。"
join_next_extract: "目前还没有可关联的用户。请用 `churn run FILE --id ID` 载入月度数据。"
outdated_joins: 训练所用的 {month} 数据的关联表已有变动

# Notes
join_column_renamed: "列名“{column}”已被占用，因此表“{join}”的这一列改称“{attribute}”。"
join_label_ignored: "表“{join}”的“{column}”列与标签同名，会泄露离网结果。该列已保存为“{attribute}”，并在 churn.yml 中设为 `ignore`。"
join_lacks_months: "表“{join}”没有 {months} 的数据，因此它的各列在这些月份为缺失值。如果有这些数据，请用 `churn join FILE --name \"{join}\"` 载入。"
join_export_for_later: "“{join}”的这次导出将用于此后载入的月份，已保存的月份仍保留当时已知的取值。如果那些取值有误，请加上 `--replace` 重新载入这次导出。"
join_later_dates: "表“{join}”不分月份，因此“{column}”列的日期在早于该日期的月份中视为缺失。如果这些日期是事先已知的（如合同到期日），请把它们放进按月的表。"
join_needed_for_scoring: "{month} 已载入但未评分，因为“{join}”表没有该月的数据，而模型需要它的列。请用 `churn join FILE --name \"{join}\"` 载入这些数据，再运行 `churn run`。如果今后不再提供该表，请先用 `churn join --remove \"{join}\"` 将其移除。"
join_month_absent: "“{join}”表没有 {month} 的数据，因此该月缺少它的列。请用 `churn join FILE --name \"{join}\"` 载入这些数据。"
join_month_unmatched: "{month} 的用户在表“{join}”中都没有对应的行，因此它的各列为缺失值。请检查两者的用户标识（包括前导零）是否一致，并用 `--replace` 重新载入有误的一方。"
join_unused_without_ids: "{month} 没有用户标识，因此无法关联表“{join}”。请加上 `--id` 和 `--replace` 重新载入月度数据。"
join_unused_without_month: "{month} 没有月份，因此无法关联按月的表“{join}”。请加上 `--month` 重新载入月度数据。"
join_export_day_column: "表“{join}”的“{column}”列反映的似乎是导出当天而非此前各月的情况，会泄露谁已离网。现已在 churn.yml 的 `data.columns` 中把它设为 `ignore`。如果这些取值在当时就已知，请改回 `{type}`。"

# Files that were given as extracts
load_looks_like_join: "{source} 与 {other} 的用户相同，但列不同。如需同时使用两者的列，请只把其中一个作为月度数据载入，再用 `churn join FILE --name NAME` 关联另一个。"
load_join_or_confirm: "{advice}如果它们是各自独立的数据，请加上 `--confirm`。"
load_join_or_replace: "{advice}如果是要替换已保存的月份，请加上 `--replace`。"

# Why a command is refused
join_needs_source: "请指定要关联的表：文件，或 `--database` 加 `--table` 或 `--query`。"
join_bad_name: "表需要一个由字母和数字组成的名称，例如 `--name customers`。"
join_needs_id: "表“{join}”是新的，需要指定一次用户标识列：`churn join FILE --name \"{join}\" --id COLUMN`。"
join_month_twice: "`--month`（所有行同属一个月时）和 `--month-column` 只能使用其中一个。"
join_remove_alone: "`--remove` 只接受关联表的名称，不能同时给出文件或其他选项。"
join_unknown: "没有名为“{join}”的关联表。请在 `--remove` 中填写以下名称之一：{stored}。"
join_none_stored: "无法移除表“{join}”，因为该工作区没有关联表。"
join_no_columns: "{source} 除用户标识和月份外没有任何取值，没有可关联的内容。请连同其他列一起导出。"
join_files_differ: "{source} 和 {other} 被当作同一张表，但只有其中一个含有这些列：{columns}。如果它们是不同的表，请分别用各自的命令和 `--name` 关联；如果属于不同月份，请逐个载入。"
join_has_no_months: "表“{join}”载入时不分月份，而这些行带有月份。请换一个 `--name` 关联，或先用 `churn join --remove \"{join}\"` 移除该表。"
join_needs_month: "表“{join}”是按月的，但 {source} 没有指明月份。请在文件名中写明月份（如 2026-03.csv），或使用 `--month` 或 `--month-column`。"
join_needs_extract_ids: "已保存的月度数据没有用户标识，无法关联任何表。请加上 `--id` 和 `--replace` 重新载入。"
join_needs_dated_extracts: "表“{join}”是按月的，但已保存的数据没有月份。请加上 `--month` 重新载入那些数据。如果该表的月份只是文件名中的日期，请给文件改名。"
join_month_stored: "表“{join}”的 {month} 已从 {other} 载入，而 {source} 的内容不同：{difference}。如需替换，请加上 `--replace`；该月若分为多个文件，请在这条命令中给出全部文件。如果这是另一张表，请换一个 `--name`。"
join_matches_nobody: "{source} 中的用户标识都不属于 {month} 的用户，关联不到任何内容。请检查 `--id` 指定的是否为用户标识列，以及标识的写法是否与其他数据一致。"
join_ids_reformatted: "{source} 有 {count:,} 个用户标识与 {month} 的前导零或大小写不同，这些用户将关联不到取值。请把用户标识列按文本导出，之后不要再用 Excel 保存。"
quote_join_ids: "表中的标识形如“{joined}”，而用户的标识形如“{stored}”。"
join_repeats_differ: "这些行的内容不同，而关联表要求每位用户（或每位用户每月）只有一行。如果文件含多个月，请用 `--month-column` 指定月份列，并且不要使用 `--month`。如果每行是一次缴费、通话之类的事件，请用 `churn events` 载入。否则请检查 `--id` 指定的列是否正确。"
join_repeats_within_month: "这些行的内容不同，按“{column}”列都属于 {month}，而关联表要求每位用户每月只有一行。如果每行是一次缴费、通话之类的事件，请用 `churn events` 载入。否则请检查 `--id` 指定的列是否正确。"
join_repeats_overlap: "这些文件被当作同一张表的各个部分，每位用户只能出现在其中一个文件里。如果它们属于不同月份，请在各文件名中写明月份，并且不要使用 `--month`。如果它们是不同批次的导出，请只给出一个。"
