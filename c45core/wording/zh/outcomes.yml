# Notes on how outcomes were derived.
note_skipped: 缺少 {months} 的数据，依赖它的离网结果按未知处理。如有该数据，请用 `churn ingest FILE` 载入。
note_lingering: '{month} 的 {of:,} 位用户中有 {count:,} 位此前已登记为离网。他们不进入名单，也不计入离网或在网人数。若离网用户可能回网，请在 churn.yml 中设置 `outcomes.linger`。'
note_hole: '{month} 的用户中有 {count:,} 位不在 {later} 的数据里，却在 {back} 重新出现，看来 {later} 的数据不完整。他们已改记为 {month} 的在网用户。'
note_returned: '{month} 的离网用户中有 {count:,} 位在 {back} 回网。他们仍记为 {month} 的离网用户，自 {back} 起重新计为在网用户。'
note_no_id_matches: '{month} 的用户标识无一出现在 {later} 的数据里，因此 {month} 的离网结果未知。请检查两份数据的标识写法（包括前导零）是否一致，并用 `--replace` 重新载入有误的一份。'
note_nobody_absent: '{month} 的用户全部仍在 {later} 的数据里，无法据此判断谁已离网。请用 `churn outcomes` 登记离网用户。'
note_other_horizon: '{month} 的离网结果文件对应 {given} 个月的预测期，而当前为 {horizon} 个月，因此未采用。请用 `churn outcomes FILE --month {month} --replace` 提供对应新预测期的文件。'
note_unmatched_leavers: 离网名单中有 {count:,} 位不在 {month} 的数据里，已忽略。
note_unmatched_file: 离网结果文件中有 {count:,} 个标识不在 {month} 的数据里，已忽略。
note_unnamed: 离网结果文件中没有 {month} 的 {count:,} 位用户的标签，他们是否离网按未知处理。
note_log_hole: 日志“{log}”似乎缺少 {first} 至 {last} 的记录，活跃用户可能因此被误判为沉默。如确有缺失，请用 `churn events` 加 `--replace` 载入。
note_left_early: '{month} 有 {count:,} 位用户在间隔期（`outcomes.gap`）内离网，来不及维系，不计入离网或在网人数。'
note_excluded: '{month} 另有 {count:,} 位用户因排除的原因（{reasons}）离网，不计入离网或在网人数。'
note_gap_undated: '{month} 没有离网结果，因为 `outcomes.gap` 需要数据的月份和用户标识。请同时指定 `--month` 和 `--id` 重新载入。'
note_unpaired_labels: '{month} 的标签未被使用。它们表示当月是否离网，因此必须与上月的数据对应。请用 `--month` 和 `--id` 载入这两个月的数据。'
note_label_is_past: “{column}”中的日期表明，标签标记的是当月已离网的用户。因此模型从每位用户上月的数据中学习，被标记为离网的用户不进入名单。若并非如此，请运行 `churn run --label-means will_leave`。
note_label_looks_past: “{column}”中的日期显示，标签标记的是当月已离网的用户，但 `outcomes.label_means` 为 will_leave。若日期无误，模型会从用户离网之后才写入的数据中学习，效果因而虚高。此时请运行 `churn run --label-means left_this_month`。
note_stopped: '{month} 有 {count:,} 位用户已沉默至少 {length} 个月，而此前沉默这么久的 {silent:,} 位用户中只有 {returned:,} 位恢复活跃。他们按已离网处理，不进入名单。从首次排除这类用户的月份起，离网率会降低一截，但这并不是离网真的减少了。'

# Why outcomes await confirmation.
confirm_leavers: '{month} 的离网名单须确认后才会采用，因为{jump}。如确认无误，请用 `churn outcomes` 加 `--confirm` 重新提交该名单。'
confirm_file: '{month} 的离网结果文件须确认后才会采用，因为{jump}。如确认无误，请用 `churn outcomes` 加 `--confirm` 重新提交该文件。'
confirm_silence: '{month} 的离网结果待确认，暂未采用：{cause}。如活动记录有缺失，请用 `--replace` 载入完整的数据；如数据无误，请运行 `churn outcomes --confirm`。'
confirm_absence: '{month} 的离网结果待确认，暂未采用：按是否仍在 {later} 的数据里判断，{jump}。如 {later} 的数据不完整或载入了错误的文件，请用 `--replace` 重新载入；如数据无误，请运行 `churn outcomes --confirm`。'
confirm_nobody_absent: '{month} 的离网结果待确认，暂未采用：按是否仍在 {later} 的数据里判断，{jump}。如果数据现在会保留离网用户，请用 `churn outcomes FILE --month {file_month}` 登记离网用户。'
# Only warehouses of earlier releases hold the next one.
confirm_no_absence: '{month} 的离网结果待确认，暂未采用：按是否仍在 {later} 的数据里判断，{jump}。如果数据现在会保留离网用户，请运行 `churn outcomes FILE --month {month}`。'
cause_silence: 按沉默判断，{jump}
cause_missing_day: 日志“{log}”似乎缺少 {first} 的记录，{leavers:,} 位离网用户中约有 {active:,} 位可能仍然活跃
cause_missing_days: 日志“{log}”似乎缺少 {first} 至 {last} 的记录，{leavers:,} 位离网用户中约有 {active:,} 位可能仍然活跃
jump_first_month: '{known:,} 位用户中将有 {leavers:,} 位（{rate:.1%}）记为离网'
jump_overall: '{known:,} 位用户中将有 {leavers:,} 位（{rate:.1%}）记为离网，而此前各月为 {usual:.1%}'
jump_category: “{column}”为“{value}”的 {known:,} 位用户中将有 {leavers:,} 位记为离网
jump_blank: “{column}”为空的 {known:,} 位用户中将有 {leavers:,} 位记为离网

# Where a month's outcomes came from. Each phrase follows a count, as in "12 of 400 left within a month, ...".
outcomes_by_leavers: 依据离网名单
outcomes_by_file: 依据离网结果文件
outcomes_by_labels: 依据标签
outcomes_by_silence: 按沉默判断
outcomes_by_absence: 按是否仍在后续数据中判断

# How to get the outcomes that a command needs.
outcomes_need_events: 只有日志覆盖了快照之后的各月，才能按沉默判断离网。请用 `churn events` 载入之后的事件。
outcomes_need_label_or_months: 请载入带有标签列的数据（`--label`）；或同时指定 `--month` 和 `--id` 载入连续几个月的数据，从中消失的用户即记为离网。
outcomes_need_any_source: 请载入之后月份的数据，或用 `churn outcomes FILE --month M` 登记离网用户。如果数据中有一列表示谁已离网，请用 `--label` 重新载入。
outcomes_need_later_months: 请载入之后月份的数据，或用 `churn outcomes FILE --month M` 登记离网用户。

# Refusals of the settings for outcomes by silence.
silence_needs_silent_months: '`source` 为 silence 时，必须用 `silent_months` 指定连续几个月没有活动算作离网。'
active_needs_silent_months: '`active` 只用于按沉默判断离网。请同时设置 `silent_months`，或删除 `active`。'
silent_months_with_other_source: '`silent_months` 表示按沉默判断离网，但 `source` 为 {source}。请在 churn.yml 中把 `outcomes.source` 设为 auto，或不使用 `silent_months`。'
activity_log_not_stored: churn.yml 的 `outcomes.activity` 中有“{log}”，但没有存储这个日志。请用 `churn events FILE --name {log}` 载入，或删除该名称。
activity_log_misspelt: churn.yml 的 `outcomes.activity` 中有“{log}”，但没有存储这个日志。是否应为“{nearest}”？如果不是，请用 `churn events FILE --name {log}` 载入。
activity_not_loaded: '`--silent-months` 需要能显示用户是否活跃的数据。请用 `churn events` 载入日志，或在 churn.yml 中把 `outcomes.active` 设为针对月度数据的条件，例如 `spend > 0`。'
activity_not_named: '`--silent-months` 需要能显示用户是否活跃的数据。请在 churn.yml 的 `outcomes.activity` 中指定日志，或把 `outcomes.active` 设为针对月度数据的条件，例如 `spend > 0`。'
activity_condition_unusable: '`--silent-months` 需要能显示用户是否活跃的数据，但 `outcomes.active`（`{condition}`）不适用于任何已存储的数据。请同时指定 `--month` 和 `--id`，载入含有相应列的数据。'

# Refusals of a file that is given to `churn outcomes`.
outcomes_without_ids: '{month} 的数据载入时没有用户标识，无法与离网用户对应。请用 `--id` 和 `--replace` 重新载入该数据。'
outcome_file_with_other_source: churn.yml 中的 `outcomes.source` 为 {source}，因此该文件不会被采用。如需采用，请把 `outcomes.source` 设为 auto。
leavers_empty: '{month} 的离网名单中没有任何用户标识。如确实无人离网，请加上 `--confirm`。'
outcome_file_empty: '{month} 的离网结果文件中没有带标签的用户标识。请检查 `--label` 指定的列，或重新导出该文件。'
outcomes_known_from_file: '{month} 的离网结果已由另一个文件给出。如需改用本文件，请加上 `--replace`。'
outcomes_known_from_labels: '{month} 的离网结果已由其标签给出。如需改用本文件，请加上 `--replace`。'
outcome_ids_mostly_unmatched: 文件的 {listed:,} 个标识中有 {unmatched:,} 个不在 {month} 的数据里。请检查 `--month` 是否为离网用户最后在网的月份，以及标识的前导零是否保留。如两者都无误，请加上 `--confirm`。
outcome_ids_all_unmatched: 文件中的标识无一出现在 {month} 的数据里。请检查 `--month` 是否为离网用户最后在网的月份，以及标识的前导零是否保留。
outcome_file_knows_fewer: '{month} 已有 {before:,} 位用户的离网结果，而该文件只给出 {after:,} 位。如仍要采用该文件，请加上 `--replace`。'
outcome_file_spans_months: '{source} 的“{column}”列含有 {count} 个月份，但一个离网结果文件只对应一个月。请按月分别保存；如果所有行都属于同一个月的数据，请删除该列。'
outcome_positive_without_label: '`--positive` 需要标签列。请用 `--label` 指定 {source} 中含有“{positive}”的列。'
outcome_label_unnamed: "{source} 的“{column}”列似乎表示谁已离网，但不指定 `--label` 时，文件中的所有人都会记为离网。请运行 `churn outcomes` 并加上 `--label '{column}'`；如果他们确实都已离网，请删除该列。"
outcome_label_unnamed_with_blanks: "{source} 的“{column}”列似乎表示谁已离网，但不指定 `--label` 时，文件中的所有人都会记为离网。请在该列的空白处为在网用户填上 0，再运行 `churn outcomes` 并加上 `--label '{column}'`；如果他们确实都已离网，请删除该列。"

# The refusal of a label that marks everybody who has ever left.
label_means_ever_left: '{source} 的标签“{label}”表示“曾经离网”，而不是“将在 {horizon} 个月内离网”：“{column}”列显示，这 {leavers:,} 位用户是在 {first} 至 {last} 之间陆续离网的。模型学到的将是哪些用户入网早，而不是谁即将离网。{remedy}只有当每一行都记录于任何人离网之前，才可用 `churn run --horizon N` 指定标签的实际期间。'
export_monthly_rows: "请改用 `churn subscriptions` 载入该表，它会依据开始和结束日期处理。"
export_or_name_monthly_rows: "请改用 `churn subscriptions` 载入该表，它会依据开始和结束日期处理。如果本文件是每位用户每月一行，请改为加上 `--id` 和 `--month-column`。"
