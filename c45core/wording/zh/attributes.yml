# The names of derived attributes, and the reasons on the list.
reason_category: '{name} = {value}'
reason_number: '{name} = {value}（一般为 {typical}）'
reason_date: '{name} 为 {date}（{duration}前）'
reason_coming_date: '{name} 为 {date}（{duration}后）'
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
label_rate: '{period}{subject}与平时之比'
label_days_since_first: 距首次{log}的天数
label_days_since_last: 距最近一次{log}的天数
label_usual_gap: '{log}的通常间隔天数'
label_frequency: 平均每月有{log}的天数
label_overdue: 无{log}天数与通常间隔之比
known_change: '{column}有此前月份的数据'
known_ratio: 此前几个月有{column}
known_months_since_change: '{column}近期有变更'
known_days_since_first: 有{log}记录
known_frequency: 有{log}记录
known_days_since_last: 有{log}记录
known_mean: '{period}有{subject}记录'
known_last: 有{subject}记录
known_usual_gap: 不止一天有{log}
known_overdue: 不止一天有{log}
known_rate: 近 6 个月有{subject}
missing_rate: 没有可比较的半年{subject}
missing_change: '{column}没有此前月份的数据'
missing_ratio: 此前几个月没有{column}
missing_months_since_change: '{column}近期未变更'
missing_days_since_first: 没有{log}记录
missing_frequency: 没有{log}记录
missing_days_since_last: 近期没有{log}记录
missing_mean: '{period}没有{subject}记录'
missing_last: 没有{subject}记录
missing_usual_gap: 至多一天有{log}
missing_overdue: 至多一天有{log}
reason_trend_fell: '{column}较前三个月下降 {size}'
reason_trend_rose: '{column}较前三个月上升 {size}'
reason_rate_fell: '{period}{subject}比平时少 {size}'
reason_rate_rose: '{period}{subject}比平时多 {size}'
reason_quiet: 已 {days} 天没有{log}
reason_quiet_usual: 已 {days} 天没有{log}（通常每 {usual} 天一次）
reason_no_events: '{period}没有{subject}'
reason_just_changed: '{column}于本月变更'
reason_changed: '{column}于 {count} 个月前变更'
reason_month_end: '{name} 为 {date}'
reason_joined: 本月新加入
reason_renewal: '{plan}将于 {date} 续约（{duration}后）'
reason_anniversary: '{date} 满周年（{duration}后）'
term_monthly: 月度套餐
term_quarterly: 季度套餐
term_yearly: 年度套餐
term_of_months: '{count} 个月期套餐'
term_of_days: '{count} 天期套餐'
reason_fell_to: '{column}降至 {now}'
reason_fell_from: '{column}从平均 {earlier} 降至 {now}'
reason_rose_from: '{column}从平均 {earlier} 升至 {now}'
reason_rate_multiplied: '{period}{subject}是平时的 {size} 倍'
reason_one_day: 至今只有一天有{log}
reason_first: 首次{log}在 {day}
