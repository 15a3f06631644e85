# Warnings of the loaders. Those of an extract are stored with its snapshot, so a key must keep its placeholders.

# Formats 1 and 2 stored only the English text of a warning.
text: "{text}"

# Files
load_other_files: "{source} 中有 {count:,} 个文件未作为数据读取：{files}。如果其中有数据，请给它改名，或移到其他数据文件旁边。"
load_other_sheets: "{source}：已读取工作表“{sheet}”，未读取 {others}。如需读取其他工作表，请用 `--sheet` 指定。"
load_footer_line: "{source}：第 {line} 行是页脚，不是用户数据，已跳过。"
load_footer_lines: "{source}：从第 {line} 行起的 {count} 行是页脚，不是用户数据，已跳过。"
load_totals_row: "{source}：最后一行（第 {line} 行）是合计，已跳过。"
load_empty_part: "{source} 没有数据行，已跳过。如果它本应有数据，请重新导出。"

# Columns
load_vanished_column: "{source} 缺少此前文件中的“{column}”列。请在导出时加上；如果今后不再提供，请在 churn.yml 中把它设为 `ignore`。"
load_empty_column: "{source} 的“{column}”列为空。如果该列本应有值，请检查导出。"
load_new_column: "{source} 的“{column}”是新增的列，已按{type}读取。如不需要，请在 churn.yml 中把它设为 `ignore`。"
load_mixed_percent: "{source} 的“{column}”列只有部分数字带百分号（含此前的文件）。5% 按 0.05 读取，5 按 5 读取，请统一写法。"
load_read_as_category: "{source} 的“{column}”列有 {count:,} 个单元格带单位或其他文字，已按类别读取。如应为数值，请清理这些单元格，并在 churn.yml 中把类型设为 `number`。"
load_infinite_value: "{source} 的“{column}”列有 1 个无穷大的数值，已按缺失处理。请检查导出时是否除以了零。"
load_infinite_values: "{source} 的“{column}”列有 {count:,} 个无穷大的数值，已按缺失处理。请检查导出时是否除以了零。"
load_unparsed_cell: "{source} 的“{column}”列有 1 个单元格不是{type}，已按缺失处理（{place}）。如果它本应有值，请更正文件。"
load_unparsed_cells: "{source} 的“{column}”列有 {count:,} 个单元格不是{type}，已按缺失处理（第一个：{place}）。如果它们本应有值，请更正文件，或在 churn.yml 中更正该列的类型。"

# Snapshots
load_no_month: "{snapshot} 没有月份列“{column}”，文件名中也没有月份，已按无月份的数据保存。请用 `--month` 重新载入；如果另有一列表示每行的月份，请改用 `--month-column`。"
load_row_change: "{snapshot} 有 {rows:,} 行，而 {previous} 有 {previous_rows:,} 行（{change:+.0%}）。请检查两个月的导出是否完整，以及同一个月的所有文件是否在一条命令中给出。"
load_all_left: "{snapshot} 的标签列只有一种取值：全部离网。请为在网用户也填上标签；如果离网结果尚未揭晓，请留空。"
load_nobody_left: "{snapshot} 的标签列只有一种取值：无人离网。如果离网结果尚未揭晓，请留空。"
load_copied_month: "{snapshot} 与 {other} 的内容完全相同。请检查是否把旧的导出文件换了个名字。"
load_blank_labels: "{snapshot} 的标签列有 {count:,} 个空白，这些用户的离网结果按未知处理。如果空白表示在网，请填好后重新载入。"
load_undated_dates: "{snapshot} 没有月份，“{column}”列的日期无法使用。请用 `--month` 重新载入；如果它含多个月，请用 `--month-column` 指定月份列。"
load_similar_values: "{snapshot} 的“{column}”列有 {count:,} 个取值与其他取值仅大小写、全半角或标点不同。每种写法都算作单独的类别，如果含义相同，请统一写法。"
load_similar_values_across: "{snapshot} 的“{column}”列有 {count:,} 个取值与本月或 {other} 的其他取值仅大小写、全半角或标点不同。每种写法都算作单独的类别，如果含义相同，请统一写法。"
load_serial_dates: "{snapshot} 的“{column}”列按数值读取，但看起来像 Excel 的日期序号。如为日期，请在 churn.yml 中把类型设为 `date`。"
load_placeholder: "{snapshot} 的“{column}”列有 {count:,} 个数值远离其余数值，可能是表示“未知”的占位值。如需按缺失处理，请在 churn.yml 的 `data.ranges` 中加入 `{column}: {bounds}`。"
load_placeholders: "{snapshot} 的“{column}”列有 {count:,} 个数值远离其余数值，可能是表示“未知”的占位值。如需按缺失处理，请在 churn.yml 的 `data.ranges` 中加入 `{column}: {bounds}`。{others} 中也有这类数值。"
load_many_placeholders: "{snapshot} 的“{column}”列有 {count:,} 个数值远离其余数值，可能是表示“未知”的占位值。如需按缺失处理，请在 churn.yml 的 `data.ranges` 中加入 `{column}: {bounds}`。{others} 及另外 {more} 列中也有这类数值。"

# Logs of events
log_id_like_column: "{source} 的“{column}”列类似标识，未求和。如需求和，请在 churn.yml 的 `data.logs` 中把它设为 `number`。"
log_rows_without_id: "{source} 有 {count:,} 行没有用户标识，未载入。"
log_after_through: "{source} 有 {count:,} 条事件晚于 `--through` 指定的日期，未载入。"
log_partial_day: "{source} 只覆盖 {day} 的一部分，当天其余时段已保存的 {count:,} 条事件予以保留。"
log_shortened: "日志“{log}”不再覆盖 {first} 至 {last}，这些日子原本没有事件。"
log_gap_day: "与其他日子相比，日志“{log}”在 {first} 似乎缺少约 {count:,.0f} 条事件。只在当天活跃的用户会被当作沉默用户。如确有缺失，请用 `--replace` 重新载入当天的事件。"
log_gap_days: "与其他日子相比，日志“{log}”在 {first} 至 {last} 似乎缺少约 {count:,.0f} 条事件。只在这几天活跃的用户会被当作沉默用户。如确有缺失，请用 `--replace` 重新载入这几天的事件。"
log_uncovered_days: "日志“{log}”没有任何文件覆盖 {first} 与 {last} 之间的日子，相应月份按缺失处理。请用 `churn events` 载入这些日子的事件。"
log_stops_near_end: "日志“{log}”止于 {day}，已接近 {month} 的月末，该月按完整月份计入。"
log_stops_early: "日志“{log}”止于 {day}，{month} 暂不计入。请在拿到该月其余的事件后载入。如果该月已结束且没有更多事件，请加上 `--through {month}` 重新载入该文件。"
log_few_ids_in_extracts: "{source} 的用户标识只有 {share:.0%} 出现在月度数据中。请检查前导零是否丢失。"
log_few_ids_in_logs: "{source} 的用户标识只有 {share:.0%} 出现在其他日志中。请检查前导零是否丢失。"

# Contacts
contacts_unused_columns: "{source} 中未使用的列：{columns}。如需使用，请用 `--offer-column`、`--accepted-column` 或 `--cost-column` 指定。"
contacts_too_many_offers: "{source} 的“{column}”列取值太多，不像是优惠方案，未使用。如需记录优惠，请为每种方案使用一个固定的名称。"
contacts_offers_not_random: "{source} 注明了优惠方案，但名单没有随机分配优惠，无法比较各方案的效果。如需在今后的名单中比较，请在 churn.yml 的 `campaign.offers` 中列出这些方案。"
contacts_invalid_offer: "{place}，“{column}”列：该优惠不在 {offers} 之中。请更正，或加入 churn.yml 的 `campaign.offers`。"
contacts_invalid_accepted: "{place}，“{column}”列：无法判断是否接受。请填写“是”或“否”，或留空。"
contacts_invalid_cost: "{place}，“{column}”列：不是大于等于 0 的金额。请填写金额，或留空。"
contacts_skipped_accepted: "{place}，“{column}”列：无法判断是否接受，因此该列未使用。请填写“是”或“否”，或留空。"
contacts_skipped_cost: "{place}，“{column}”列：不是大于等于 0 的金额，因此该列未使用。请填写金额，或留空。"
contacts_replaced: "已替换 {month} 此前记录的 {count:,} 条联系记录。"
contacts_unknown_ids: "有 {count:,} 个用户标识不在 {month} 的数据中，已跳过。"
contacts_in_control_group: "对照组中有 {count:,} 位用户被联系过，活动效果和目标用户的风险可能因此显得偏低。请只联系目标用户。"
contacts_other_offer: "有 {count:,} 位目标用户得到的优惠与名单不符。效果按名单上的优惠统计，各方案的差别会显得偏小。"
contacts_no_control_group: "{month} 没有未被联系的对照组来反映不做维系时的情况，下一个模型可能低估同类用户的风险。为避免这种情况，请让 `campaign.control_share` 大于 0，并且不要联系对照组。"
contacts_unlisted: "已联系的用户中有 {count:,} 位不在 {month} 的名单上。没有对照组能反映他们不被联系时的情况，训练和评估指标均不计入这些用户。"
