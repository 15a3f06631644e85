# Notes on how outcomes were derived.
note_skipped: 缺少 {months} 的数据。如有该数据请载入；依赖它的离网结果仍按未知处理。
note_lingering: '{month} 的 {of:,} 位用户中有 {count:,} 位此前已登记为离网。他们不进入名单，也不计入离网或在网人数。若这类用户会恢复在网，请在 churn.yml 中设置 outcomes.linger。'
note_hole: '{month} 的用户中有 {count:,} 位不在 {later} 的数据里，却在 {back} 重新出现，看来该月数据不完整。他们已改记为 {month} 的在网用户。'
note_returned: '{month} 的离网用户中有 {count:,} 位在 {back} 回网。他们仍记为 {month} 的离网用户，回网后重新计算。'
note_no_id_matches: '{month} 的用户标识无一出现在 {later}，离网结果按未知处理。请检查标识的前导零和格式，并用 --replace 重新载入有误的月份。'
note_nobody_absent: '{month} 的用户全部仍在 {later} 的数据里，无法据此判断谁已离网，{month} 的结果按未知处理。'
note_other_horizon: '{month} 的离网结果文件对应 {given} 个月的预测期，而当前为 {horizon} 个月，因此未采用。请用 churn outcomes --replace 提供新的文件。'
note_unmatched_leavers: 离网名单中有 {count:,} 位不在 {month} 的数据里。
note_unmatched_file: 离网结果文件中有 {count:,} 个标识不在 {month} 的数据里。
note_unnamed: 离网结果文件未提及 {month} 的 {count:,} 位用户，他们的结果按未知处理。
note_log_hole: 日志“{log}”在 {first} 至 {last} 之间似乎缺少记录。若记录有缺失，部分用户会被误判为沉默。
note_left_early: '{month} 有 {count:,} 位用户在间隔期内离网，来不及维系，不计入离网或在网人数。'
note_excluded: '{month} 另有 {count:,} 位用户因排除的原因（{reasons}）离网，不计入离网或在网人数。'
note_gap_undated: '{month} 没有月份或用户标识，无法使用 outcomes.gap。请用 --month 和 --id 载入。'
note_unpaired_labels: '{month} 的标签未被使用：它们表示当月是否离网，需要 --month 和 --id 才能与上月数据对应。'
note_label_is_past: “{column}”中的日期表明，标签标记的是当月已离网的用户。因此每个标签与该用户上月的数据对应，被标记为离网的用户不进入名单。若并非如此，请使用 --label-means will_leave。
note_label_looks_past: “{column}”中的日期表明，标签标记的是当月已离网的用户，但 outcomes.label_means 为 will_leave，模型会从用户离网之后才写入的数据中学习。请使用 --label-means left_this_month 更正。
note_stopped: '{month} 有 {count:,} 位用户已沉默至少 {length} 个月。此前沉默这么久的 {silent:,} 位用户中有 {returned:,} 位恢复活跃，因此他们按已离网处理，不进入名单。'

# Why outcomes await confirmation.
confirm_leavers: '{month} 的离网名单暂未采用：按该名单，{jump}。确认无误后，请用 churn outcomes --confirm 重新提交。'
confirm_file: '{month} 的离网结果文件暂未采用：按该文件，{jump}。确认无误后，请用 churn outcomes --confirm 重新提交。'
confirm_silence: '{month} 的离网结果待确认：{cause}。如活动记录有缺失，请用 --replace 重新载入；确认无误后运行 churn outcomes --confirm。'
confirm_absence: '{month} 的离网结果待确认：按是否仍在 {later} 的数据里判断，{jump}。如 {later} 的数据不完整或载入了错误的文件，请用 --replace 重新载入；确认无误后运行 churn outcomes --confirm。'
confirm_no_absence: '{month} 的离网结果待确认：按是否仍在 {later} 的数据里判断，{jump}。如果数据现在会保留离网用户，请运行 churn outcomes FILE --month {month}。'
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
