# Why a new model became the champion, or did not. Decisions are stored, so keys and placeholders must stay.
promoted_first: 这是第一个模型。
promoted_without_champion: 此前没有可供比较的现用模型。
promoted_over_lacking_columns: '{month} 的数据缺少原现用模型所需的列。'
promoted_over_outdated: 原现用模型{reason}。
promoted_over_excluded_column: 原现用模型使用了“{column}”列，而该列现已被排除，或读取方式已改变。
promoted_over_unproven: 测试数据太少，无法比较两个模型，而原现用模型本身也从未通过检验。
promoted_within_margin: '{comparison}这样的差距可能出于偶然，因此允许新模型最多差 {margin:g}（mlflow.yml 中的 `promotion.margin`）。'
promoted_though_weak: '{weakness}目前没有其他模型可用，但它的评分可能只比随机猜测略好。增加月份或更有信息量的列可能会有帮助。'
rejected_beyond_margin: '{comparison}差距超过了允许的 {margin:g}（mlflow.yml 中的 `promotion.margin`）。'
rejected_lacking_columns: '{month} 的数据缺少新模型所需的列。'
rejected_untested: 数据太少，无法检验新模型。
rejected_not_comparable: 无法公平地比较两个模型：在 {months} 的数据中，两者都能评分且都未用于训练的离网或在网用户太少。请用 `--month` 运行之后月份的数据，届时由该月的离网结果决定。
promotion_comparison: 在 {months} 的测试集上，新模型的{metric}为 {new:.3f}，现用模型为 {old:.3f}。
promotion_below_floor: 在 {months} 的测试集上，新模型的{metric}为 {value:.3f}，低于要求的 {floor:g}（mlflow.yml 中的 `promotion.floor`）。
promotion_loss_too_high: 在 {months} 的测试集上，新模型的{metric}为 {value:.3f}，高于允许的 {floor:g}（mlflow.yml 中的 `promotion.floor`）。
promotion_months: '{first} 至 {last}'
promotion_metric_auc: ' AUC '
promotion_metric_pr_auc: ' PR-AUC '
promotion_metric_top_decile_lift: 前 10% 提升度
promotion_metric_log_loss: 对数损失
promotion_metric_brier: ' Brier 分数'

# Why a model is out of date. Each phrase completes the sentence "Version N ...".
outdated_horizon: 训练时的预测期为 {trained_for} 个月，而现在为 {horizon} 个月
outdated_snapshot: 训练所用的 {month} 数据已被替换
outdated_history: 训练所用的事件或历史数据（截至 {month}）已有变动
outdated_outcomes: 训练所用的 {month} 离网结果已有变动或正待确认
outdated_rare_values: 含有不足 {count} 位用户共有的取值，可能据此识别出个人
outdated_split: 由旧版软件训练，训练集与测试集的划分有偏差
outdated_eligibility: 训练时使用了不同的 `--eligible` 条件
