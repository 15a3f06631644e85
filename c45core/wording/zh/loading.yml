# Why a load is refused. Its warnings are in ingest.yml, and the faults of a file's form are in reading.yml.

# Extracts
load_no_rows: "{source} 只有表头，没有数据行。请重新导出。"
load_id_is_label: "“{column}”不能同时作为用户标识和标签。请在 `--id` 和 `--label` 中填写不同的列。"
load_column_is_not_numbers: "{place}，“{column}”列：这不是数值，该列 {cells:,} 个单元格中有 {count:,} 个都不是。请检查文件的列是否错位。如果月度数据中该列的内容确已改变，请在 churn.yml 的 `data.columns` 中更正类型。"
load_column_is_not_dates: "{place}，“{column}”列：这不是日期，该列 {cells:,} 个单元格中有 {count:,} 个都不是。请检查文件的列是否错位；否则请在 churn.yml 中设置 `date_format`，或更正该列的类型。"
load_needs_confirming: "{problem}如果数据无误，请加上 `--confirm`。"

# Ids
load_blank_ids: "{place}：用户标识（“{column}”）为空，这样的行共有 {count:,} 行。请补上用户标识；如果该行是单位、备注或合计，请删除。"
load_rounded_id: "{place}：用户标识被存成了数字，已丢失位数。请把用户标识列按文本重新导出，之后不要再用 Excel 保存。"
load_all_ids_reformatted: "{previous} 与 {source} 的用户标识全部对不上：两者的前导零或大小写不同，所有用户都会被当作已离网。请把用户标识列按文本导出，之后不要再用 Excel 保存。如果有误的是 {previous}，请用 `--replace` 重新载入该月。"
load_ids_reformatted: "{previous} 与 {source} 有 {count:,} 个用户标识对不上：两者的前导零或大小写不同，这些用户会被当作已离网。请把用户标识列按文本导出，之后不要再用 Excel 保存。如果有误的是 {previous}，请用 `--replace` 重新载入该月。"

# Repeated ids, and the remedy for each cause
load_repeated_ids: "“{column}”列有 {count:,} 个用户标识重复出现，例如 {first}和 {second}。{remedy}"
load_repeats_are_copies: "重复的行内容完全相同。请删除重复行，使每位用户只有一行。"
load_repeats_differ: "这些行的内容不同，而月度数据要求每位用户每月只有一行。如果文件含多个月，请用 `--month-column` 指定月份列（年、月两列写成 year,month），并且不要使用 `--month`。如果每行是一个合同期、一次续约或一张账单，请用 `churn subscriptions` 载入；如果每行是一个事件，请用 `churn events` 载入。"
load_repeats_within_month: "这些行的内容不同，按“{column}”列都属于 {month}，而月度数据要求每位用户每月只有一行。如果每行是一个合同期、一次续约或一张账单，请用 `churn subscriptions` 载入；如果每行是一个事件，请用 `churn events` 载入。否则请检查 `--id` 指定的列是否正确。"
load_repeats_overlap: "这些文件的内容有重叠。请重新导出，使每位用户每月的数据只出现在一个文件中。"
load_repeats_overlap_or_months: "这些文件被当作同一份快照的各个部分，每位用户只能出现在其中一个文件里。如果它们属于不同月份，请在各文件名中写明月份（如 2026-03.csv），并且不要使用 `--month`。"
load_repeats_in_trial: "这些行的内容不同，而试验数据要求每位用户每月只有一行。如果文件含多个月的活动，请添加名为 `month` 的列；否则请检查 `--id` 指定的列是否正确。"

# Months
load_invalid_month: "{place}，月份列“{column}”：这不是 2026-03 这样的月份。请更正该单元格。如果该列并不表示每行所属的月份，请给它改名；如果是你指定的，请改用其他列。"
load_invalid_year_and_month: "{place}，月份列“{column}”：这不是 2026 和 3 这样的年份和月份。请更正这些单元格。如果这两列并不表示每行所属的月份，请给它们改名；如果是你指定的，请改用其他列。"
load_month_flag_disagrees: "{source}：`--month` 是 {month}，但“{column}”列是 {months}。请去掉 `--month`。如果该列只是普通属性，请在 churn.yml 的 `data.columns` 中把它设为 date，并且不要设置 `data.month_column`。"
load_foreign_time_zone: "{place}，“{column}”列：该时间的时区是 {abbreviation}，而工作区的时区是 {zone}。同一个缩写可能代表多个时区，因此无法确定日期。请导出带时差（如 -05:00）的时间，或把 churn.yml 的 `schedule.timezone` 设为这些时间所在的时区。"

# A month in several files, or loaded a second time
load_parts_differ: "{source} 和 {other} 都是 {month} 的一部分，但前者缺少这些列：{columns}。请按相同的列导出各个部分。如果这些文件是同一批用户的不同列，请只把其中一个作为月度数据载入，再用 `churn join FILE --name NAME` 逐个关联其余文件。"
load_undated_parts_differ: "{source} 和 {other} 被当作同一份快照的各个部分，但前者缺少这些列：{columns}。请按相同的列导出各个部分。如果它们是各自独立的数据，请使用不同的文件名，并直接载入这些文件，而不是所在的文件夹或压缩包。如果它们是同一批用户的不同列，请只把其中一个作为月度数据载入，再用 `churn join FILE --name NAME` 逐个关联其余文件。"
load_month_stored: "{month} 已从 {other} 载入，而 {source} 的内容不同：{difference}。如需替换已保存的数据，请加上 `--replace`。如果该月分为多个文件，请在一条命令中给出全部文件，并加上 `--replace`。"
load_month_stored_or_misnamed: "{month} 已从 {other} 载入，而 {source} 的内容不同：{difference}。如需替换已保存的数据，请加上 `--replace`；该月若分为多个文件，请在这条命令中给出全部文件。如果新数据属于其他月份，请用 `--month` 指定。"
load_rows_differ: "有 {rows:,} 行，原为 {stored:,} 行"
load_labels_differ: "有 {count:,} 个标签不同"
load_values_differ: "用户标识或取值不同"
load_columns_differ: "列不同"

# Tables on Spark
load_table_month_stored: "{month} 已经存储，而 {source} 中该月的内容现在不同：{difference}。要替换已存储的月份，请加上 `--replace`。"
load_spark_table_missing: "Spark 找不到表 {source}（{reason}）。请在 `--table` 中填写集群目录中的表名，或带 / 的路径。"
load_spark_path_missing: "Spark 在 {source} 找不到 Parquet 数据（{reason}）。请检查路径，并确认集群有权读取。"
load_table_no_rows: "{source} 没有数据行。请先写入数据，或在 `--table` 中改用其他表。"
load_table_invalid_month: "{source} 的月份列“{column}”中有单元格不是 2026-03 这样的月份。请更正这些单元格；如果表示月份的是另一列，请改用那一列。"
load_table_blank_ids: "{source} 的 {month}：“{column}”列有 {count:,} 个用户标识为空。请补上用户标识，或从表中去掉这些行。"
load_table_repeated_ids: "{source} 的 {month}：“{column}”列有 {count:,} 个用户标识重复。表中应为每位用户每月一行，而不是每个合同期或每条事件一行。请更正该表，或检查 `--id` 指定的列是否正确。"
load_table_repeated_ids_or_months: "{source} 的“{column}”列有 {count:,} 个用户标识重复。表中应为每位用户每月一行，而不是每个合同期或每条事件一行。如果该表含多个月，请用 `--month-column` 指定月份列。"

# Logs: their times and ids
log_invalid_time: "{place}，“{column}”列：这不是时间（如 2026-03-31 14:05）、日期或月份。请更正或删除该行。如果整列都是如此，请检查 `--time`，或用 `--date-format` 指定格式。"
log_rows_without_time: "{source} 有 {count:,} 行的“{column}”为空。请补上事件的时间，或删除这些行。"
log_no_ids: "{source} 中所有事件的用户标识（“{column}”）都为空。请检查 `--id` 指定的列是否正确。"
log_no_ids_in_extracts: "{source} 的用户标识都不在月度数据中，事件无法对应到用户。请检查 `--id`，以及前导零是否丢失。"
log_no_ids_in_logs: "{source} 的用户标识都不在其他日志中，各日志无法关联。请检查 `--id`，以及前导零是否丢失。"
log_early_outliers: "{source} 的“{column}”列有 {count:,} 条事件比其他事件早一年以上，例如 {day}。这类日期通常是占位值或录入错误。请更正或删除这些行。"
log_late_outliers: "{source} 的“{column}”列有 {count:,} 条事件比其他事件晚一年以上，例如 {day}。这类日期通常是占位值或录入错误。请更正这些行，或用 `--through` 指定导出的截止日期以排除它们。"
log_future_outliers: "{source} 的“{column}”列有 {count:,} 条事件的日期在未来，例如 {day}。这类日期通常是占位值或录入错误。请更正这些行，或用 `--through` 指定导出的截止日期以排除它们。"
log_in_future: "{source} 的“{column}”列中，事件的日期都在未来，最晚到 {day}。请检查 `--time` 指定的列是否正确。"

# Logs: the last day that a file covers
log_through_in_future: "`--through` 是 {through}，这一天还没有到。尚未到来的日子会被当作没有事件，所有用户都会显得沉默。请填写导出数据覆盖的最后一天。"
log_starts_after_through: "{source} 在 `--through` 指定的 {through} 及之前没有任何事件。请填写导出数据覆盖的最后一天，或去掉 `--through`。"
log_through_long_after: "`--through` 是 {through}，比 {source} 的最后一条事件（{day}）晚一年以上。请更正日期；如果这段时间确实没有事件，请加上 `--confirm`。"

# Logs: a file that does not fit the stored log
log_days_differ: "日志“{log}”已覆盖 {first} 至 {last}，而 {source} 在其中 {days:,} 天的内容不同：有 {new:,} 条事件，原为 {old:,} 条。"
log_needs_replace: "{difference}如果新数据包含这些天的全部事件，请加上 `--replace`。如果只包含一部分，请在一条命令中给出含有这些天事件的所有文件，并加上 `--replace`。"
log_replace_loses_most: "{difference}替换后，这些天的大部分事件会丢失。如需补充迟到的事件，请把该文件与这些天原有的文件一起给出。如果新数据确实完整，请加上 `--confirm`。"
log_has_days: "日志“{log}”的每条事件都有日期，而 {source} 只有月份。请连同日期一起导出，或换一个 `--name` 作为新日志载入。"
log_has_months: "日志“{log}”的事件只有月份，而 {source} 带有日期。请只导出月份，或换一个 `--name` 作为新日志载入。"
log_was_on_spark: "日志“{log}”是在 Spark 上载入的，同一个日志不能更换引擎。请用 `--engine spark` 和 `--table` 载入这些事件，或换一个 `--name` 作为新日志载入。"
log_was_not_on_spark: "日志“{log}”不是在 Spark 上载入的，同一个日志不能更换引擎。请从文件或数据库载入这些事件，或换一个 `--name` 作为新日志载入。"
log_partial_month_on_spark: "该表缺少此前已载入的 {day} 的事件。在 Spark 上，每个月只根据一次载入汇总，因此请提供包含整月事件的表。"
log_untyped_table: "{source} 的“{id}”列应为文本或整数，“{time}”列应为日期或时间戳。请检查 `--id` 和 `--time`，或在 `--table` 中改用已转换这两列类型的视图。"

# Lists of ids: outcomes, contacts and the do-not-contact list
list_wrong_encoding: "{source} 不是 {encoding} 编码的文本。用户标识清单按月度数据的编码读取，请把它另存为 {encoding} 编码或 xlsx。"
list_several_sheets: "{source} 中有多个工作表可能含有用户标识：{sheets}。请把需要的工作表单独存为一个文件。"
list_rename_id_column: "请把用户标识列改成这个名称，或把用户标识单独存为只有一列的文件。"
list_contradicts_itself: "{source} 中有 {count:,} 位用户既被标为离网，又被标为在网。请为每位用户只保留一行，且只含一个月的离网结果。"
list_needs_id_column: "{source} 没有用户标识列，无法与免打扰名单匹配。请用 `--id` 载入该数据；如果该月已保存，请再加上 `--replace`。"
list_spells_ids_differently: "免打扰名单 {list} 中有 {count:,} 位用户的标识写法与 {source} 不同（前导零、大小写、标点或前缀）。这些用户可能被误联系，因此没有生成维系名单。请按月度数据的写法填写标识，再重新评分。"

# Contacts
contacts_file_without_ids: "{source} 中没有用户标识，未记录或替换任何内容。请重新导出。"
contacts_several_months: "{source} 的“{column}”列含有 {count} 个月份，而一份联系记录只对应一个月的名单。请按月分别保存；如果这些记录都属于本月名单，请删除该列。"
contacts_of_other_month: "{source} 的“{column}”列是 {other}，用户标识也更符合 {other} 的名单，而不是 {month} 的名单。请更正 `--month`；如果这确实是 {month} 的联系记录，请删除该列。"
contacts_need_month: "{snapshot} 没有月份，无法匹配联系记录。请用 `--month` 重新载入该数据；如果它含多个月，请改用 `--month-column`。"
contacts_need_id_column: "{snapshot} 没有用户标识列，无法匹配联系记录。请用 `--id` 和 `--replace` 重新载入该数据。"
contacts_mostly_unknown: "已联系的 {total:,} 个用户标识中，有 {count:,} 个不在 {month} 的数据中。请检查 `--month` 是否为名单的月份，以及前导零是否丢失。"

# Trials
trial_offer_column_taken: "`--offer` 和 `{flag}` 都指定了“{column}”。优惠方案需要单独一列，请更正其中一个选项。"
trial_too_many_offers: "{source} 的“{column}”列有超过 {limit} 种优惠方案。请合并相近的方案，或在 `--offer` 中改用其他列。"
trial_control_missing: "{source} 的“{column}”列中没有“{control}”，试验因此没有对照组。请在 `--control` 中填写被随机选为不给优惠的用户的取值。"
trial_control_may_be_blank: "{source} 的“{column}”列中没有“{control}”，试验因此没有对照组。请在 `--control` 中填写被随机选为不给优惠的用户的取值。空白按未知处理，如果这些用户的单元格为空，请填上一个词。"
trial_has_only_control: "{source} 的“{column}”列只有“{control}”，没有人得到优惠。请检查 `--offer` 指定的列是否正确。"
trial_group_spelt_twice: "{source} 的“{column}”列中，同一个组有两种写法。请统一写法。"
trial_control_too_small: "{source} 的“{column}”列：对照组中离网结果已知的用户少于 {limit} 位，不足以与各优惠方案比较。请检查 `--control`，或补上离网结果。"
trial_offer_too_small: "{source} 的“{column}”列：有优惠方案中离网结果已知的用户少于 {limit} 位。请更正拼错的取值、补上离网结果，或删除几乎没有试过的方案所在的行。"
