# Refusals of the data that an estimator is given. scikit-learn's checks match the English of the first three.
fit_without_y: '{estimator} 需要传入 y，但 y 为 None。'
predict_wrong_width: X 有 {given} 列，但 {estimator} 需要 {expected} 列。
scorecard_needs_two_classes: 只支持二分类。评分卡需要两个类别，而标签有 {count} 个类别。
fit_no_rows: 没有可用于训练的样本：表为空，或所有权重都为零。
fit_no_labels: 所有样本都没有标签，无法训练。
fit_no_attributes: 没有可用于训练的属性。除标签外，请至少提供一列。
fit_duplicate_column: 有两列都叫“{column}”。请重命名或删除其中一列。
fit_unusable_type: “{column}”列的类型为 {type}，模型无法使用。请把它转换为数字（如天数）或文本。
fit_label_count: 数据有 {rows:,} 行，标签却有 {labels:,} 个。请为每行提供一个标签。
fit_infinite_value: “{column}”列含有无穷大。请替换为有限的数字，或用 NaN 表示缺失。
fit_bad_weights: '`sample_weight` 必须为 {rows:,} 行中的每一行给出一个不小于 0 的数。'
fit_table_needs_names: X 是表时，`y`、`sample_weight` 和 `holdout` 都必须是其中的列名。表中的列有：{columns}。
fit_table_column_misspelt: 表中没有“{column}”列。是否应为“{nearest}”？
fit_label_class_count: “{column}”列不能作为标签：标签必须有 1 至 {limit} 个不同的取值。
holdout_not_a_pair: '`holdout` 必须是一对数据：留出的行及其标签。'
holdout_unused: '"c45" 模式只有在 `pruning="holdout"` 时才使用留出样本。请如此设置，或不传入 `holdout`。'
predict_lacks_columns: 数据缺少决策树所需的列：{columns}。
predict_text_for_number: “{column}”列在训练时是数字，现在却含有文本。请先转换，例如使用 `pandas.to_numeric`。

# Refusals of an estimator's parameters.
parameter_not_a_choice: '`{name}` 必须是 {choices} 之一，不能是 {given}。'
parameter_min_cases: '`min_cases` 必须是大于 0 的数，不能是 {given}。'
parameter_confidence: '`confidence` 必须介于 0 和 1 之间，不能是 {given}。'
parameter_bad_limit: '`{name}` 必须是 None 或不小于 {minimum} 的整数，不能是 {given}。'
parameter_not_a_count: '`{name}` 必须是不小于 1 的整数，不能是 {given}。'
parameter_max_rules: '`max_rules` 最大为 {limit}，不能是 {given}。'
positive_class_unnamed: 请用 `positive=` 指定关注的类别，可选：{classes}。

# Why a model cannot be written as SQL.
sql_dialect_unknown: 没有名为“{name}”的 SQL 方言。可选：{dialects}。
sql_quote_in_name: Oracle 不允许名称中含有双引号。请重命名“{column}”列后重新训练。
sql_tree_too_large: 决策树有 {leaves:,} 个叶节点，而导出 SQL 最多支持 {limit:,} 个。请训练一棵较小的树：调高 `min_cases`，或使用 `ranking` 模式并调低 `max_leaves`。

# Refusals of the uplift tree.
uplift_offer_count: 增益树支持 1 至 {limit} 种优惠，而数据中有 {count:,} 种。
uplift_nothing_to_compare: 没有哪次活动同时具有对照组和优惠组的离网结果，因此无法衡量优惠的效果。
uplift_wrong_width: X 有 {given} 列，而训练时为 {expected} 列。
uplift_offer_unnamed: 请用 `offer=` 指定优惠，可选：{offers}。
uplift_offer_missing: 部分行缺少 `offer`。未获得优惠的用户请填写 {control}。
uplift_control_absent: '`offer` 中没有 {control}，因此没有对照组。请把 `control=` 设为以下之一：{offers}。'
uplift_only_controls: 每一行的 `offer` 都是 {control}，即没有人获得优惠。请加入获得优惠的用户。
uplift_bad_outcomes: '`y` 必须用 1 或 True 表示离网，用 0 或 False 表示在网。'
uplift_wrong_length: '`{name}` 必须为 {rows:,} 行中的每一行给出一个值。'
