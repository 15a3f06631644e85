# Custom models: their settings.
custom_invalid_name: 模型名称最多 30 个字符，只能含小写字母、数字和下划线，且须以字母开头。请给“{name}”改名。
custom_reserved_name: “{name}”在 c45churn 中另有含义。请给模型换一个名称。
custom_invalid_path: 请依次填写模块、冒号和类名或函数名，例如 sklearn.linear_model:LogisticRegression。如果是工作区中的 my_models.py，请写成 my_models:名称。
custom_invalid_parameter: “{name}”不能用作 Python 参数名。请检查拼写。
custom_unknown_models: '`models` 和 `--models` 只能取 {choices} 之一。如需加入自己的模型，请把它写在 churn.yml 的 `custom_models` 下。'
member_custom: '{name}'

# Why one cannot be trained.
custom_import_failed: 无法导入自定义模型“{name}”（{error}）。请检查 churn.yml 中它的 `estimator`。请把所需的包安装到 c45churn 所在的环境，或把自己的模块放在工作区中 churn.yml 的旁边。
custom_module_name_taken: 无法导入自定义模型“{name}”，因为您的模块“{module}”与已安装的模块重名。请给工作区中的该文件改名。
custom_creation_failed: 无法创建自定义模型“{name}”（{error}）。请检查 churn.yml 中它的 `params`。
custom_lacks_method: 自定义模型“{name}”无法给出概率，因为 {kind} 没有 `{method}` 方法。请指定带有 `fit` 和 `predict_proba` 的分类器，或返回这种分类器的函数。scikit-learn 的 CalibratedClassifierCV 可为其他分类器补上概率。
custom_training_failed: 自定义模型“{name}”在 `fit` 中抛出了 {error}。请修正该模型，或把它从 churn.yml 中删除。错误原文可能含有数据，因此不会写入 Prefect 或 MLflow。`churn train` 会把它输出到标准错误。
custom_error_place: '{error}，位于 {file} 第 {line} 行'
custom_both_errors: "传入数据框时：{frame}\n传入编码后的数值时：{numbers}"
custom_prediction_failed: 自定义模型“{name}”在 `predict_proba` 中抛出了 {error}。请修正后运行 `churn train`，或用 `churn promote` 改用其他版本。错误原文可能含有数据，因此不会写入 Prefect 或 MLflow。因该错误而中止的命令会把原文输出到标准错误。
custom_wrong_shape: 自定义模型“{name}”对 {rows:,} 行数据返回了形状为 {shape} 的数组。请让 `predict_proba` 返回两列，分别是在网和离网的概率。
custom_not_probabilities: 自定义模型“{name}”对 {rows:,} 行中的 {count:,} 行没有返回有效的概率。请让 `predict_proba` 返回两个介于 0 和 1 之间、总和为 1 的数，且不能是 NaN。
custom_storing_failed: 无法保存自定义模型“{name}”，因为用 pickle 序列化时抛出了 {error}。请确保训练后的估计器不持有打开的文件、连接或锁。
custom_keeps_rows: 自定义模型“{name}”在 {place} 中保留了训练数据行，而用户数据行不得存入 MLflow。请改用只学习参数的估计器，不要使用近邻法或 SVC 等核方法。
custom_too_few_leavers: 离网或在网用户太少，无法训练自定义模型“{name}”。请载入更多月份的数据，或用 `--models c45` 只训练决策树。

# Notes on one that was trained.
custom_recalibrated: 自定义模型“{name}”给出的概率与验证集的离网率不符，因此 p_{name} 已重新校准，排序不变。常见原因是类别权重或过拟合。
custom_ignores_weights: 自定义模型“{name}”的 `fit` 没有 `sample_weight` 参数，因此训练时未使用校正以往挽留活动的权重。它可能低估常被联系的那类用户的风险。
custom_ignores_text: 自定义模型“{name}”没有用到任何文本列。如果本应使用，请按 `category` 类型选取这些列，而不是 `object` 或 `str`。
custom_rough_reasons: 名单上的原因只能大致反映自定义模型“{name}”。这些原因来自一个更简单的模型，它只能解释该模型评分变化的 {share:.0%}。

# Why a stored one is not loaded.
custom_checksum_differs: 未加载自定义模型“{name}”，因为它在 MLflow 中的文件已丢失，或与训练时的校验和不符。如需再用该版本，请从备份恢复该文件。`churn train` 会替换无法加载的现用模型。
custom_not_recorded: 未加载自定义模型“{name}”，因为数据仓库中没有它的校验和记录，加载它会运行并非本工作区训练的代码。请用 `churn promote` 改用其他版本，或在 mlflow.yml 中换一个 `model_name` 后在本工作区训练。
custom_loading_failed: 无法加载已保存的自定义模型“{name}”（{error}）。请安装 MLflow 中该版本的 requirements.txt 所列的包。如果它要导入工作区中的模块，请把导入语句写在文件开头。
custom_other_python: 自定义模型“{name}”由 Python {trained} 保存，Python {now} 无法运行它的代码。如需再用该版本，请使用 Python {trained}。`churn train` 会替换无法加载的现用模型。
custom_pickle_forbidden: 自定义模型“{name}”以 pickle 保存，而 MLFLOW_ALLOW_PICKLE_DESERIALIZATION 禁止加载 pickle。请把该变量设为 true，或加载不含自定义模型的版本。
custom_other_workspace: 未运行自定义模型“{name}”，因为通过 Prefect 启动的任务只能运行当前服务的工作区中的代码。请把 `workspace` 参数留空，或改在终端运行。
custom_trained_again: 版本 {version} 的自定义模型无法加载，因此将训练一个新版本。
promoted_over_failing_model: 原现用模型已无法评分。{error}

# What cannot be done with one.
export_custom_alone: 该版本由自定义模型“{name}”评分，无法写成 SQL。如需它的评分，请使用已注册的模型。如要导出决策树，请运行 `churn train --models c45 --no-promote`，再用 `--version` 指定该版本。

# A custom model that scores alone.
summary_model_custom: 版本 {version} 是自定义模型“{name}”，用 {months} 的数据训练。其规则来自一棵有 {leaves:,} 个叶节点的 {mode} 决策树。
summary_custom_path: 评分来自自定义模型“{name}”，因此与决策树自身的评分不同。下面是决策树的路径。
models_custom_alone: 离网概率完全来自自定义模型“{name}”。C4.5 决策树用同一批用户训练，用于给出规则。

# LightGBM's parameters for the built-in members.
lightgbm_misspelt: '`{name}` 不是可在此设置的 LightGBM 参数。是否想写 `{nearest}`？'
lightgbm_unknown: '`{name}` 不是可在此设置的 LightGBM 参数。可设置的有：{known}。'
lightgbm_fixed_probabilities: '不能设置 `{name}`，因为该成员必须预测离网概率。请删除它，或把 LightGBM 用作自定义模型。'
lightgbm_fixed_trees: '不能设置 `{name}`，因为评分和原因都依赖该成员现有的树结构。请删除它，或把 LightGBM 用作自定义模型。'
lightgbm_fixed_positions: '不能设置 `{name}`，因为它按位置指代属性，而位置每月都可能变化。请删除它，或把 LightGBM 用作自定义模型。'
lightgbm_fixed_outside: '不能设置 `{name}`，因为训练所用的文件、设备、网络和输出由 c45churn 控制。请删除它。'
lightgbm_without_meaning: '`{name}` 对成员 {member} 没有意义。请删除它。'
lightgbm_given_twice: '`{name}` 用另一个名称重复设置了 `{main}`。请只保留其中一个。'
lightgbm_forest_needs_sampling: 随机森林的各棵树必须互不相同。请让 `bagging_fraction` 小于 1 且 `bagging_freq` 大于 0，或让 `feature_fraction` 小于 1。
lightgbm_needs_boolean: '`{name}` 请填写 `true` 或 `false`。'
lightgbm_needs_share: '`{name}` 请填写大于 0 且不超过 1 的数。'
lightgbm_needs_positive: '`{name}` 请填写大于 0 的数。'
lightgbm_needs_number: '`{name}` 请填写不小于 0 的数。'
lightgbm_needs_integer: '`{name}` 请填写 {low} 至 {high:,} 的整数。'
lightgbm_failed: LightGBM 无法用 churn.yml 中 `companions.{member}` 下的参数训练成员 {member}（{error}）。请更正或删除这些参数。
