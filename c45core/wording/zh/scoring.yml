# Why a snapshot cannot be scored.
scoring_lacks_columns: '{month} 缺少模型所需的列（{columns}），无法评分。请用 `--replace` 载入完整的数据。如果今后不再提供这些列，请在 churn.yml 的 `data.columns` 中把它们设为 `ignore`，再运行 `churn train`。'
history_needs_month_and_ids: 模型要用到每位用户以往的数据或事件，而 {month} 没有月份和用户标识，无法评分。请用 `--month` 和 `--id` 载入。
history_needs_month: 模型要用到每位用户以往的数据或事件，而 {month} 没有月份，无法评分。请用 `--month` 载入。
history_needs_ids: 模型要用到每位用户以往的数据或事件，而 {month} 没有用户标识，无法评分。请用 `--id` 和 `--replace` 重新载入。
dates_need_month: 模型要计算从 {columns} 到月末的天数，而 {month} 没有月份，无法评分。请用 `--month` 载入。
scoring_unchanged_columns: 无法为 {source} 评分，因为评分会与 {earlier} 相同：模型没有用新增的“{new}”列训练过，而它实际读取的列（{columns}）没有变化。请改用每个月含义都相同的列名（如 this_month 和 last_month），并用 `--replace` 重新载入所有月份；也可以按每位用户每月一行导出，并使用 `--month-column` 和 `--trends`。如果“{new}”并不是较新月份的数据，请在 churn.yml 的 `data.columns` 中把它设为 `ignore`。

# Why the registered model cannot score the rows that it was given.
frame_needs_month: 模型要计算从 {columns} 到月末的天数，没有月份就无法为这些行评分。请传入参数 `month`，例如 2026-03。
frame_lacks_columns: 这些行缺少模型所需的列：{columns}。请补上这些列。
frame_lacks_derived: 这些行缺少模型所需的列：{columns}。其中一些由以往月份或日志推算得出，`churn attributes` 可以写出包含全部列的表。
frame_dates_ambiguous: 模型无法分辨“{column}”列日期中的日和月。请写成 2026-03-31 的形式。

# Why one subscriber's score cannot be shown.
no_current_scores: 各月数据最近一次载入后都还没有评分。请运行 `churn score`。
month_without_current_scores: '{month} 的数据最近一次载入后还没有评分。请运行 `churn score --month {month}`。'
subscriber_never_scored: 已评分的月份中都没有这个用户标识。请按数据中的写法输入，包括前导零。
subscriber_not_in_month: '{month} 的数据中没有这个用户标识。请按数据中的写法输入，包括前导零。'
subscriber_id_given: 输入的标识：{id}

# Why results cannot be written.
output_suffix_unknown: 无法写入 {path}。请指定以 .csv、.parquet 或 .xlsx 结尾的文件。
output_exceeds_sheet: Excel 工作表最多容纳 {rows:,} 行，无法写入 {path}。请改用 .csv 或 .parquet 文件；每月输出文件的格式由 churn.yml 的 `scores_format` 设置。
output_not_permitted: 没有权限写入 {path}。如果该文件已在 Excel 中打开，请先关闭，并检查你是否有权写入所在文件夹。
output_folder_is_file: 无法写入 {path}，因为路径中有一级不是文件夹而是文件。请移走该文件，或指定其他位置。
spark_place_invalid: Spark 无法使用“{place}”。请给出表名（如 crm.scores），或含有 / 的 Parquet 路径。
spark_place_unreadable: '{place} 已存在且其中没有评分，因此不会覆盖。请用 `--out` 指定新的位置。'
spark_place_has_other_data: '{place} 中存有评分以外的数据，因此不会覆盖。请用 `--out` 指定新的位置。'
