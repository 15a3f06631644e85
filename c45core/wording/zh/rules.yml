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

path_known: '{attribute} 为 {value}，即 {condition}'
path_shared: '{attribute} 缺失，按 {share:.0%} 的权重计入 {condition}'
path_unseen: '{attribute} 为 {value}，训练数据的同类用户中没有该取值，路径到此为止'
path_risk: '{line}：风险 {probability:.1%}'
path_answer: 决策树的结果：{probability:.1%}
path_mixed: 决策树的结果（{count} 条路径的加权平均）：{probability:.1%}
