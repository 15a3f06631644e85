# What is wrong with a formula. Each sentence follows one that names the formula.
formula_invalid: "churn.yml 中的 `data.formulas.{name}` 无效。{problem}"
formula_unreadable: "无法解析公式 `{condition}`。{remedy}"
formula_unreadable_at: "无法解析公式 `{condition}`，问题在第 {place} 个字符处。{remedy}"
formula_not_allowed: "公式 `{condition}` 中不允许使用 `{part}`。{remedy}"
formula_has_function: "公式 `{condition}` 中不允许使用函数 `{function}`。请直接使用该列。"
formula_unknown_name: "公式 `{condition}` 中的“{name}”既不是 `data.columns` 中的列，也不是其他公式。请更正名称，或载入含有该列的数据。如果它是文本，请加上 '单引号'。公式不能使用趋势或日志的汇总属性。"
formula_misspelt_name: "公式 `{condition}` 中的“{name}”既不是 `data.columns` 中的列，也不是其他公式。是否想用“{nearest}”？如果它是文本，请加上 '单引号'。"
formula_wrong_type: "公式 `{condition}` 中的 `{part}` 是{actual}，而这里需要{expected}。只有数值可以参与运算，类别应与 '文本' 比较。如果某列的类型有误，请在 `data.columns` 中更正。"
formula_too_large: 该公式（连同它用到的其他公式）太长或嵌套太深。请简化公式，或把它的结果作为一列加入数据。
formula_is_text: "该公式的结果是文本。请改为数值或条件，例如 `plan = 'Basic'`。"
formula_without_column: 该公式没有用到任何列，所有用户的结果都相同。列名应加 "双引号" 或不加引号。
formula_without_name: 该公式的名称为空。请为它命名。
formula_name_taken: 已有名为“{other}”的列或公式。请为该公式另取名称。
formula_circle: 该公式依赖于自身（{circle}）。请把其中一个公式改为只使用列。
formula_reads_ignored: 该公式用到了“{column}”列，而 `data.columns` 已把它设为 `ignore`，模型不得使用。请删除该公式，或为该列指定类型。
formula_reads_label: 该公式用到了标签列“{column}”，会泄露谁将离网。请不要在公式中使用该列。
formula_reads_key: 该公式用到了“{column}”列，它用于标识用户、家庭或月份，不是属性。请不要在公式中使用该列。

# Where formulas cannot be used.
formula_in_condition: "条件 `{condition}` 用到了公式“{name}”，但条件中不能使用公式。请改为直接写出该公式的表达式，并加上括号。"

# Why a formula is left out.
formula_left_out: 公式“{column}”未用于训练：{reason}。
formula_hidden: 不显示公式“{column}”的取值，因为{reason}。请用 `--by` 指定其他列。
formula_reads_left_out: 它用到了“{column}”列，而该列除非列入 `data.keep`，否则不会被使用
formula_reads_personal_number: 它用到了“{column}”列，该列的数字可以识别个人
formula_lacks_column: 公式“{name}”未用于训练，因为 {month} 的数据缺少它用到的列。请补上该列后用 `--replace` 重新载入该月，或从 churn.yml 删除该公式。
