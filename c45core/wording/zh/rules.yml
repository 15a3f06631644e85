# Rules, and the path of one subscriber through the tree.
rule_and: ' 且 '
rule_comma: 、
rule_everyone: 全部用户
rule_missing: '{name} 缺失'
rule_known: '{name} 有值'
rule_unseen: '{name} 的取值在训练数据的同类用户中未出现过'
rule_in: '{name} 属于（{values}）'
rule_not_in: '{name} 不属于（{values}）'
rule_more: '{values} 及另外 {count} 个'
rule_other: （其他）

# Trends, which compare a column with its mean in the three months before. `above` and `up_to` are the two sides of a cut.
rule_fell_up_to: '{column}下降 {size} 或更多'
rule_fell_above: '{column}未下降或降幅小于 {size}'
rule_rose_above: '{column}上升超过 {size}'
rule_rose_up_to: '{column}升幅不超过 {size}'
rule_level_above: '{column}上升'
rule_level_up_to: '{column}未上升'
rule_vanished_up_to: '{column}降至 0'
rule_vanished_above: '{column}未降至 0'
rule_multiplied_above: '{column}超过此前的 {size} 倍'
rule_multiplied_up_to: '{column}不超过此前的 {size} 倍'
rule_changed_between: '{column}的变化在 {low} 至 {high} 之间'

# Dates, by their distance from the month's end.
duration_days: '{count} 天'
duration_months: '{count} 个月'
duration_years: '{count} 年'
day_ago: '{duration}前'
day_ahead: '{duration}后'
day_of_month_end: 月末当天
rule_date_past_above: '{name} 已过去 {duration}以上'
rule_date_past_up_to: '{name} 不早于 {duration}前'
rule_date_now_above: '{name} 已过'
rule_date_now_up_to: '{name} 未过'
rule_date_coming_above: '{name} 早于 {duration}后'
rule_date_coming_up_to: '{name} 还有至少 {duration}'
rule_date_between: '{name} 在 {first}至 {last}之间'

path_known: '{attribute} 为 {value}，即 {condition}'
path_shared: '{attribute} 缺失，按 {share:.0%} 的权重计入 {condition}'
path_unseen: '{attribute} 为 {value}，训练数据的同类用户中没有该取值，路径到此为止'
path_risk: '{line}：风险 {probability:.1%}'
path_answer: 决策树的结果：{probability:.1%}
path_mixed: 决策树的结果（{count} 条路径的加权平均）：{probability:.1%}
