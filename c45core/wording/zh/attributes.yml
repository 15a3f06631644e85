# The names of derived attributes, and the reasons on the list.
reason_category: '{name} = {value}'
reason_number: '{name} = {value}（一般为 {typical}）'
reason_date: '{name} 在 {value} 天前（一般为 {typical} 天）'
reason_coming_date: '{name} 在 {value} 天后'
reason_missing: '{name} 缺失'
reason_none: 没有突出的单项因素
last_month: 近 1 个月
last_months: 近 {count} 个月
log_of_kind: '{log}（{by}：{value}）'
column_of_log: '{log}的{column}'
label_ratio: '{column}较前三个月'
label_change: '{column}较前三个月的变化'
label_months_since_change: '{column}变更至今的月数'
label_events: '{period}的{log}次数'
label_active_days: '{period}有{log}的天数'
label_sum: '{period}{subject}合计'
label_mean: '{period}{subject}平均值'
label_last: 最近一次{subject}
label_rate: '{period}{subject}与半年平均之比'
label_days_since_first: 距首次{log}的天数
label_days_since_last: 距最近一次{log}的天数
label_usual_gap: '{log}的通常间隔天数'
label_frequency: 平均每月有{log}的天数
label_overdue: 无{log}天数与通常间隔之比
missing_change: '{column}没有此前月份的数据'
missing_ratio: '{column}没有可比较的历史值'
missing_months_since_change: '{column}近期未变更'
missing_days_since_first: 没有{log}记录
missing_frequency: 没有{log}记录
missing_days_since_last: 近期没有{log}记录
missing_mean: '{period}没有{subject}记录'
missing_last: 没有{subject}记录
missing_usual_gap: 至多一天有{log}
missing_overdue: 至多一天有{log}
rule_fell: '{column}较前三个月下降 {size} 或更多'
rule_fell_less: '{column}较前三个月降幅小于 {size}'
rule_rose: '{column}较前三个月上升超过 {size}'
rule_rose_less: '{column}较前三个月升幅不超过 {size}'
reason_trend_fell: '{column}较前三个月下降 {size}'
reason_trend_rose: '{column}较前三个月上升 {size}'
reason_trend_flat: '{column}与前三个月持平'
reason_rate_fell: '{period}{subject}比半年平均低 {size}'
reason_rate_rose: '{period}{subject}比半年平均高 {size}'
reason_rate_flat: '{period}{subject}与半年平均持平'
reason_quiet: 已 {days} 天没有{log}
reason_quiet_usual: 已 {days} 天没有{log}（通常每 {usual} 天一次）
reason_no_events: '{period}没有{log}'
reason_just_changed: '{column}于本月变更'
reason_changed: '{column}于 {count} 个月前变更'
