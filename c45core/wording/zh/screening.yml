# Why `churn compare` gives a version no metrics, or what to bear in mind about them.
compare_cannot_score: '{month} 的数据缺少该版本所需的列，因此没有指标。'
compare_all_rows: 该版本用 {month} 的全部数据训练，无法公平检验。请用 `--month` 选择之后的月份。
compare_without_id: 该版本训练时未指定 `--id`，可能用到了 {month} 的测试集，无法公平检验。请在它未用于训练的月份上比较。
compare_other_split: 该版本划分用户的方式不同，训练时可能用到了 {month} 的测试集，无法公平检验。请在它未用于训练的月份上比较。
compare_one_class: 测试集中没有离网用户或没有在网用户，因此没有指标。请用 `--month` 选择其他月份。
compare_same_month: 该版本训练时用到了 {month} 的其他用户，可能略占优势。

# What screening found in a column, and the reasons.
screening_suspect: “{column}”已用于训练，但{reason}。若它在用户离网之后才能得知，模型的效果就是虚高的。此时请在 churn.yml 中把它（或它的来源列）设为 `ignore`。
screening_constant: “{column}”列未用于训练：在训练数据中，{reason}。
screening_left_out: “{column}”列未用于训练：{reason}。如仍要使用，请把它加入 churn.yml 的 `data.keep`。
screening_leak_left_out: “{column}”列未用于训练：{reason}。若它确实在用户离网之前就能得知，请把它加入 churn.yml 的 `data.keep`。
screening_kept: “{column}”列因列在 `data.keep` 中仍被使用，尽管{reason}。
screening_no_values: "它没有可用的取值"
screening_one_value: 所有用户的取值都相同
screening_id_like: 几乎每位用户的取值各不相同，类似标识
screening_personal: 每个取值只有少数用户共有，类似姓名、地址或标识
screening_leak_filled: 该列只有离网用户有值，泄露了离网结果
screening_leak_blank: 该列只有离网用户为空，泄露了离网结果
screening_leak_auc: 该列泄露了离网结果（单独使用时 AUC 为 {auc:.3f}，1 为完美）
screening_leak_marks: 该列标出了 {share:.0%} 的离网用户，却几乎不涉及在网用户，泄露了离网结果
screening_high_auc: 该列对离网的预测能力异常强（单独使用时 AUC 为 {auc:.3f}，1 为完美）

# Notes on how a model was trained.
training_person_column: “{column}”列似乎标识个人或家庭，因此取值相同的行没有被拆分到训练集和测试集两边。若它是用户标识，请用 `--id` 和 `--replace` 重新载入数据。
training_household_column: “{column}”列似乎标识个人或家庭，因此取值相同的行没有被拆分到训练集和测试集两边。若确实如此，请在 churn.yml 中把 `data.household` 设为该列。
training_eligible_only: 模型及其各项指标只基于满足条件 `{condition}` 的 {rows:,} 行数据。
training_pooled: 在 {columns} 中，少于 {count} 位用户共有的取值已合并为 {other}，以免模型识别出个人。
training_no_test_set: "离网用户太少，无法留出测试集，因此决策树用全部 {rows:,} 行训练。其准确程度未知，名单可能不比随机选择更好。有更多用户或月份后即可得到指标。"
training_without_id: 没有标识列时，同一用户可能在某个月属于训练集、在另一个月属于测试集，使指标虚高。请用 `--id` 和 `--replace` 重新载入数据。
training_other_label: '{month} 的标签来自“{column}”列，而该列已不再是标签列。如这些标签有误，请用 `--replace` 重新载入 {month} 的数据。'
training_missing_column: "{months} 的数据没有“{column}”列，该列在这些月份按缺失处理。"

# Drift warnings, and their signs.
drifted_scores: 评分分布与训练时相比已发生漂移：{signs}。使用评分之前请先核对数据。
drifted_column: “{column}”与训练时相比已发生漂移：{signs}。评分可能因此变得不可靠，请检查导出方式是否有变。
drifted_psi: 变化幅度（PSI）为 {psi:.2f}，0 表示没有变化
drifted_value: 现在 {now:.0%} 的用户取值为“{value}”，训练时为 {before:.0%}
drifted_above: 现在 {now:.0%} 的用户取值高于 {value}，训练时为 {before:.0%}
drifted_missing: 现在 {now:.0%} 的用户缺失该值，训练时为 {before:.0%}
drifted_new_value: '{share:.1%} 的用户出现了 1 个训练数据中没有的新取值{names}'
drifted_new_values: '{share:.1%} 的用户出现了训练数据中没有的新取值，共 {count:,} 个{names}'

# Why `churn compare` and `churn backtest` have nothing to measure.
compare_no_outcomes: 还没有任何月份的离网结果，无法比较各版本。{remedy}
compare_month_unknown: '{month} 的离网结果未知，无法在该月比较各版本。{remedy}'
backtest_undated: 回测需要两个已知离网结果的月份，但已存储的数据都没有月份。请用 `--month` 或 `--month-column` 载入数据。
backtest_without_outcomes: 回测需要两个已知离网结果且至少相隔 {apart} 个月的月份，而目前还没有任何月份的离网结果。{remedy}
backtest_needs_months: 回测需要两个已知离网结果且至少相隔 {apart} 个月的月份，而目前只有 {months} 的离网结果。{remedy}
backtest_load_more: 请载入更多月份的数据。
