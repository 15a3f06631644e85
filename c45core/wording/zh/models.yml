# The members of the blend: a label for each, and their number in words.
model_c45: C4.5 决策树
model_cart: CART
model_forest: 随机森林
model_gbm: GBM

# How a sentence mentions the members.
member_cart: CART
member_forest: 随机森林
member_gbm: GBM
members_comma: '{first}、{next}'
members_and: '{first}和 {next}'

number_1: 一
number_2: 两
number_3: 三
number_4: 四
number_5: 五
number_6: 六
number_7: 七
number_8: 八
number_9: 九

training_tree_alone: 离网用户太少，无法训练其他模型（{members}），因此只使用决策树。

# Why no model can be trained.
training_no_outcomes: 还没有任何月份的离网结果，无法训练模型。{remedy}
training_nobody_left: '{months} 没有任何用户离网，而训练模型需要离网和在网两类用户。请载入更多月份的数据。'
training_everybody_left: '{months} 的用户全部离网，而训练模型需要离网和在网两类用户。请检查数据是否包含在网用户，或载入更多月份的数据。'
training_one_class_remains: 排除已联系和不符合条件的用户后，没有剩下离网用户或在网用户，而训练模型需要这两类用户。请载入更多月份的数据；如使用了 `--eligible`，也可放宽其条件。
training_labels_reversed: '`data.positive` 现在指定的标签值，在载入 {months} 时被当作“在网”，与当前设置矛盾。请用 `--replace` 重新载入这些数据，或更正 churn.yml 中的 `data.positive`。'
training_no_columns: 没有可用于训练的属性。请载入含有用户特征列的数据，并检查 churn.yml 的 `data.columns` 是否把它们全部设成了 `ignore`。
training_all_left_out: 没有可用于训练的属性：{reasons}。请增加描述用户的列；如仍要使用上述某列，请把它加入 churn.yml 的 `data.keep`。
training_all_constant: 没有可用于训练的属性：{reasons}。请增加取值因用户而异的列。
column_left_out: “{column}”列被排除，因为{reason}
eligible_column_absent: '{month} 的数据缺少条件 `{condition}` 所用的列。请补上该列后用 `--replace` 重新载入，或用 `churn run --eligible` 修改条件。'

# Why a stored model cannot be read or exported.
model_format_too_new: 该模型由较新的软件版本保存，格式为 {format}，而当前版本最高只能读取格式 {supported}。请升级 c45churn。
model_not_in_warehouse: 数据仓库中没有模型版本 {version}。可用 `churn status` 查看各版本。
export_needs_month: 模型要计算从“{column}”到月末的天数，因此查询需要月份。请用 `--month` 指定待评分数据的月份。
