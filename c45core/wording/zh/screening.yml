# Why `churn compare` gives a version no metrics, or what to bear in mind about them.
compare_cannot_score: 该版本无法根据 {month} 的列评分。
compare_all_rows: 该版本用 {month} 的全部数据训练。
compare_without_id: 该版本训练时未指定 --id，可能用到了 {month} 的测试集用户。
compare_other_split: 由于数据划分方式或用户标识不同，{month} 的测试集可能包含该版本训练用过的数据。
compare_one_class: 测试集中没有离网用户，或没有在网用户。
compare_same_month: 该版本训练时用到了 {month} 的其他用户。

# What screening found in a column, and the reasons.
screening_suspect: “{column}”列已用于训练，但{reason}。若它在用户离网之后才能得知，请在 churn.yml 中设为 ignore。
screening_constant: “{column}”列未用于训练：在训练数据中，{reason}。
screening_left_out: “{column}”列未用于训练：{reason}。如需使用，请加入 churn.yml 的 keep。
screening_kept: “{column}”列因列在 keep 中仍被使用，尽管{reason}。
screening_no_values: 该列没有取值
screening_one_value: 所有用户的取值都相同
screening_id_like: 几乎每位用户的取值各不相同，类似标识
screening_personal: 每个取值只有少数用户共有，类似姓名、地址或标识
screening_leak_filled: 该列只有离网用户有值，泄露了离网结果
screening_leak_blank: 该列只有离网用户为空，泄露了离网结果
screening_leak_auc: 该列泄露了离网结果（单独使用时 AUC 为 {auc:.3f}）
screening_leak_marks: 该列标出了 {share:.0%} 的离网用户，却几乎不涉及在网用户，泄露了离网结果
screening_high_auc: 该列对离网的预测能力异常强（单独使用时 AUC 为 {auc:.3f}）

# Notes on how a model was trained.
training_person_column: “{column}”列被视为个人或家庭的标识，划分测试集时取值相同的行不会被拆开。请用 --id 指定标识列。
training_household_column: “{column}”列被视为个人或家庭的标识，划分测试集时取值相同的行不会被拆开。请在 churn.yml 中把 data.household 设为该列。
training_eligible_only: 模型及其各项指标基于满足条件“{condition}”的 {rows:,} 行数据。
training_pooled: 在 {columns} 中，少于 {count} 位用户共有的取值已合并为 {other}。
training_no_test_set: 数据太少，无法留出测试集，因此决策树用全部 {rows:,} 行训练，没有测试集指标。
training_without_id: 没有标识列时，同一用户可能在某个月用于训练、在另一个月用于测试，使测试集指标偏高。请用 --id 指定标识列。
training_other_label: "{month} 的标签来自“{column}”列，而该列已不再是标签列。如标签有误，请用 --replace 重新载入。"
training_missing_column: "{months} 的数据没有“{column}”列，该列在这些月份按缺失处理。"

# Drift warnings, and their signs.
drifted_scores: 评分分布与训练时相比已发生漂移：{signs}。
drifted_column: “{column}”列与训练时相比已发生漂移：{signs}。
drifted_psi: PSI 为 {psi:.2f}
drifted_value: 取值为“{value}”的占 {now:.0%}，训练时为 {before:.0%}
drifted_above: 高于 {value} 的占 {now:.0%}，训练时为 {before:.0%}
drifted_missing: 缺失值占 {now:.0%}，训练时为 {before:.0%}
drifted_new_value: 出现 1 个新取值{names}，涉及 {share:.1%} 的用户
drifted_new_values: 出现 {count:,} 个新取值{names}，涉及 {share:.1%} 的用户
