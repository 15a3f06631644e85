# The monthly report. Warnings of loading and screening are stored in English, and worded here by kind.
html_language: zh-CN
title: 离网预警报告 · {month}
source: '{subscribers} 位用户，来自 {source}'
version: 模型版本 {version}，训练数据：{months}
footer: 由 c45churn 生成。本页只含汇总数据，不含任何用户的标识或明细。
synthetic: 合成数据
comma: 、
period_month: 一个月内
period_months: '{months} 个月内'
period_month_after_gap: 快照后第 {first} 个月内
period_months_after_gap: 快照后第 {first} 至 {last} 个月内
period_note: 本页所有离网人数和离网率的统计期间均为：{period}。
month_span: '{first}至{last}'
number_span: '{low} 至 {high}'
of_count: 共 {count:,} 人
month_01: '{year}年1月'
month_02: '{year}年2月'
month_03: '{year}年3月'
month_04: '{year}年4月'
month_05: '{year}年5月'
month_06: '{year}年6月'
month_07: '{year}年7月'
month_08: '{year}年8月'
month_09: '{year}年9月'
month_10: '{year}年10月'
month_11: '{year}年11月'
month_12: '{year}年12月'

nav_now: 本月名单
nav_last: 上月成效
nav_pay: 活动成效
heading_now: 如何使用名单
heading_last: 上月成效
heading_quality: 模型识别离网用户的效果
heading_models: 模型对比
heading_attributes: 哪些属性能区分离网与在网
heading_tree: 决策树
heading_segments: 风险最高的用户群体
heading_impure: 盲区：决策树难以判断的群体
heading_drift: 用户数据是否发生了漂移
heading_warnings: 数据警告
heading_history: 历月记录
heading_terms: 术语
heading_top: 一览
heading_pay: 维系活动的成效与成本
heading_uplift: 各优惠能留住谁
heading_scorecard: 评分卡
nav_who: 谁会离网
heading_who: 谁会离网
nav_budget: 名单规模
heading_budget: 多联系或少联系会怎样？
heading_offers: 各项优惠的证据
heading_details: 供分析人员查看的细节

top_ranges_covered: 此前 {checked} 个月中，有 {covered} 个月落在区间内。
top_who: 群体（全体离网率为 {rate}）
top_who_eligible: 群体（符合条件用户的离网率为 {rate}）
'or': 或
'and': 且
revenue_at_risk: 风险收入
who_note: 一位用户可能属于多个群体，因此各行不能相加。
revenue_note: 风险收入指{period}离网的用户原本会在 {months:g} 个月里支付的金额。
revenue_note_once: 风险收入把{period}离网用户的{name}计算一次（若为月租，即一个月）。
list_open: 打开名单
list_directions: 要浏览名单，请在生成本报告的电脑上运行 churn serve，然后打开
pay_month: '{month}单月'
pay_value_once: 收入只把每位留住用户的价值计算一次；若为月租，即只算一个月。
step_work: 请按名单自上而下联系。
order_probability: 名单按离网风险从高到低排序。
order_profit: 名单按联系的预计收益从高到低排序。
order_uplift: 名单按联系的预计效益排序，因此更可能被优惠留住的用户可能排在风险更高的用户之前。
explored: 有 {count:,} 位是从全体用户中随机抽取的，用于了解优惠能否留住风险较低的用户。
offers_evidence: 页首的结论综合了以下全部证据。单独某一行可能看不出明确结果，也可能只是偶然。
offers_groups_explain: 这些群体用于解释名单；名单本身使用的是针对每位用户的更精细的估计。
pay_offers: 每种优惠与各自的对照组比较，因此各优惠之和未必等于总数。区间均为 95% 区间。

budget_size: 联系人数
budget_leavers: 覆盖的离网用户
budget_leavers_note: 预计{period}离网的用户。
budget_over_months: "已扣除成本，收入按{span}计算。"
budget_over_once: 已扣除成本，用户价值只计一次（若为月租，即一个月）。
budget_return_in: 预计净回报（{currency}）
budget_line_list: 名单
budget_line_return: 最佳估计
budget_line_range: 95% 区间
budget_marker: 本月：{size}
size_half: 减半
size_actual: 本月
size_double: 两倍
size_fourfold: 四倍
size_best: 估计回报最高
size_everybody: 全部可联系用户
budget_double: 联系人数加倍，可在本名单的 {now:,} 位之外多覆盖约 {more:,} 位离网用户。
budget_best: 联系约 {size:,} 位用户时，预计回报最高。
budget_best_is_actual: 按本月的规模，预计回报已接近最高。
budget_unproven: 但尚未证实能够盈利。
budget_unconfirmed: 这一点尚未得到活动结果的证实。
budget_none_pays: 预计任何规模都无法收回成本。
budget_none_proven: 按最佳估计，任何规模都无法收回成本，但这一点尚未证实。
budget_basis_measured: 回报按以往活动的效果和成本推算；名单比以往更长时，结果更不确定。
budget_basis_offer_effects: 回报并非实测值，而是模型对各优惠效果的估计。
budget_basis_assumed: 回报并非实测值，而是假设接受率如 churn.yml 所设，且接受优惠的用户都会留下。
budget_no_costs: churn.yml 中未设置成本，因此没有扣除任何成本。
budget_needs_value: 要看到收入和回报，请在 churn.yml 中把每位用户的收入列设为 `data.value`。
budget_needs_effect: 要得到预计回报，需在 churn.yml 中设置成本和 `campaign.value_months`，并有明确的以往活动结果，或设置 `campaign.acceptance_rate`。
budget_note: 任何规模都不含对照组和不可联系的用户。要更改规模，请设置 `campaign.size`。
change_replaced: 已用{month}的数据重新训练；版本 {version} 取代了版本 {before}。
change_rejected: 已用{month}的数据重新训练；版本 {version} 未被证明同样出色，继续使用版本 {before}。
change_chosen: 训练至{month}的版本 {version} 接替了版本 {before}。
range: 90% 区间
outside: 区间外

scorecard: 把用户符合的各条规则的分数相加，再到下表查出风险。
scorecard_empty: 没有规则能在统计上显著区分离网与在网的用户。
scorecard_note: 一位用户可能符合多条规则，因此各行不能相加。评分卡只用于解释谁会离网，不用于名单排序。
rule: 规则
points: 分数
points_to_risk: 分数与风险对照

now_unscored: 本月数据已载入，但尚未评分。用已知离网结果的月份训练出模型后即可评分。
now_no_list: 用户已评分，但没有生成维系名单。
subscribers: 用户数
churn_rate: 离网率
groups: 各组情况（列出十人及以上的组）
budget: 名额
reasons: 入选原因
reasons_note: 原因中含有该属性的目标用户所占比例。
way_high: '{name}：偏高'
way_low: '{name}：偏低'
way_early: '{name}：偏早'
way_late: '{name}：偏晚'
way_missing: '{name}：缺失'
eligible_only: '{subscribers} 位用户中有 {eligible} 位满足条件“{condition}”。模型、各项指标和名单只针对他们。'
eligible_left: 符合条件者的离网率
last_eligible: 符合条件的用户中有 {rate} 离网。
caution_stale: 评分之后数据已被更正，评分可能已过时。请重新评分。
caution_outdated: 模型训练之后，数据或预测期已有更改。请重新训练模型。
caution_untested: 数据太少，无法检验模型。各项数字只是对现有数据的描述，不能当作预测。
caution_weak: 检验结果不足以说明模型优于随机猜测（AUC {auc}）。
caution_fall: '{month}的评分效果明显低于模型检验时的水平。'
caution_fall_mended: '{month}的评分效果明显低于模型检验时的水平。现用模型的训练数据已包含该月。'
caution_drift: 数据与训练时相比有明显变化，评分可能不够可靠：{names}。
caution_drift_followed: 数据与较早的训练月份仍有差异，但模型已在变化之后重新训练：{names}。
caution_leak: 模型使用了“{column}”，它可能泄露了离网结果。若确实如此，本页各项指标都会偏高。
caution_warnings: 有 {count} 条数据警告需要查看。

last_left: '{month}的用户有 {rate} 离网（{period}）。'
last_in_range: 即 {left} 位，落在预测区间 {range} 之内。
last_outside_range: 即 {left} 位，落在预测区间 {range} 之外。
last_contacted: 名单共 {targets:,} 位用户，已登记联系 {contacted:,} 位。
last_caught: 模型事先判为风险最高的 10% 用户覆盖了 {share} 的离网用户。
last_caught_adjusted: 剔除维系活动的影响后，模型判为风险最高的 10% 用户覆盖了约 {share} 的离网用户。
last_unscored: 该月没有事先给出的评分可供核对。
left: 离网人数
stayed: 在网人数
top_decile_lift: 前 10% 提升度

unit_subscribers: 位用户
unit_subscriber_months: 个用户月
tested: 模型在未参与训练的 {rows} {unit}上检验，其中 {churners} 位离网。
tested_weighted: 模型在未参与训练的 {rows} {unit}上检验，其中 {churners} 位离网。维系活动会改变离网结果，因此目标组不计入，由加权后的对照组代表。以下指标均按加权计算：共 {weight} 位，离网 {leavers} 位（{rate}）。
weighted: '{label}（加权）'
quality: 风险最高的 10% 覆盖了 {tenth} 的离网用户，最高的 30% 覆盖了 {third}。
counted_monthly: 同一用户每个月各计一次。
counted_weighted: 维系活动会改变离网结果，因此目标组不计入，由加权后的对照组代表。
no_held_out: 数据太少，无法划出测试集，因此模型未经检验。
chart_gains: 累计增益
chart_gains_note: 名单覆盖的离网用户比例。
chart_lift: 提升度
chart_lift_note: 效果是随机名单的多少倍。
chart_calibration: 校准
chart_calibration_note: 按风险分成十组后各组的实际离网率。
axis_called: 联系的用户比例（风险由高到低）
axis_forecast: 预测风险
line_held_out: 测试集
line_realised: '{month}实际（版本 {version}）'
line_random: 随机
line_exact: 理想情况

models_blended: '{count}个模型用同一批用户训练，离网概率是它们的加权融合结果。'
models_one: 只使用 C4.5 决策树，离网概率即决策树的结果。
models_sample: 另外{count}个模型使用了 {total} 行中抽样的 {sample} 行。
models_note: 按测试集计算，小字为 95% 置信区间。
model: 模型
model_blend: 融合模型
model_scorecard: 评分卡
blend_weight: 融合权重
log_loss: 对数损失
brier: Brier 分数
votes: 模型意见一致时是否更准？
votes_note: 每个模型给测试集中风险最高的 {share} 投票。作为对比，最后两列是由最佳单一模型和融合模型选出同样人数时的离网率。
vote_count: 得票
votes_all: '{count}票'
votes_at_least: '{count}票及以上'
votes_any: 全部用户
share_left: 实际离网率
best_single: 最佳单一模型

attributes: 属性即模型的输入。信息增益率衡量单个属性区分离网与在网的能力，重要性表示决策树对它的依赖程度。两者都来自训练集，不代表因果关系。
attribute: 属性
importance: 重要性
gain: 信息增益
split_info: 分裂信息
entropy: 熵
conditional_entropy: 条件熵
threshold: 最佳切分点
known_share: 非缺失
more_attributes: 其余 {count} 项

tree: 每向下一层，用户就被进一步细分。彩色数字是离网风险，旁边是在训练用户中的占比。
tree_main: 图中只画出主要分支，整棵树共有 {leaves} 个叶节点。
of_all: 占 {share}
outline: 查看全部分支
outline_note: 点击分支可展开。
outline_cut: 这棵树很大，较小的分支未列出。查看完整的树：
leaves: '{count} 个叶节点'
support: 占比
risk: 风险

segments: 以下是决策树中风险最高的群体，以及本月各有多少用户。人数极少的不列出。
no_segments: 决策树没有找到风险高于平均水平且有一定规模的群体。
counted_held_out: 离网情况按测试集统计。
counted_training: 离网情况按训练集统计。
segment: 群体
this_month: 本月人数
impure: 在这些群体中，决策树无法与在网用户区分开的离网用户最多。数据可能缺少某个有用的属性，可以想想这些用户还有哪些信息可用。
no_impure: 决策树中没有离网与在网用户混杂的群体。
of_all_leavers: 占全部离网

drift_some: 带标记的项与训练数据差异明显，评分可能因此变得不可靠。请先核对数据；若变化属实，用较新的月份重新训练即可跟上。
drift_followed: 带标记的项在此前的月份就已变化，模型也已随之重新训练。较早的月份不再用于训练后，标记会自行消失。
drift_moved: 训练时 → 现在
drift_median: 典型值：{before} → {now}
drift_share: '{part}：{shares}'
drift_above: 高于 {value}
drift_missing: 缺失
drift_new: 新出现：{names}（占用户的 {share}）
drift_new_rare: 新出现的罕见值：{count} 个（占用户的 {share}）
drift_none: 与训练数据相比没有明显变化。变化最大的几项如下：
drift_trained: 模型训练时用到了本月数据，因此不存在漂移。本月与全部训练月份的差异如下：
drift_unmeasured: 这份数据没有计算漂移。
the_score: 离网评分
changed: 有变化

chart_churn: 离网率
chart_churn_note: 预测值未计入维系效果。
chart_lifts: 实际提升度
chart_lifts_note: 只计结果揭晓前给出的评分。
chart_effects: 维系效果
chart_effects_note: 两条线的差距即维系效果（含随机波动）。
note_duplicates: 有 {rows:,} 行与其他行的所有属性和结果完全相同。为保证检验公平，其中与测试集重复的 {left_out:,} 行未用于训练。请检查导出是否有重复。
note_shared_outcome: “{column}”相同的用户大多同时离网，如同一个家庭。为保证检验公平，与测试集取值相同的 {left_out:,} 行未用于训练。若该列标识家庭或个人，请在 churn.yml 中将 data.household 设为该列，这些行即可用于训练。
month: 月份
model_version: 模型版本
forecast: 预测离网率
targets: 名单人数
targets_left: 目标组离网率
control_left: 对照组离网率
stale: 数据已更正
history_note: AUC 和提升度按当时给出的评分计算。名单已使用的月份不计入目标组，由对照组代表。

term_held_out: 测试集
meaning_held_out: 专门留作检验、不参与训练的用户，用来衡量模型对新用户的预测效果。
term_lift: 提升度
meaning_lift: 某个群体的离网率与全部用户离网率之比。3× 表示名单中的离网用户是随机名单的三倍。
term_auc: AUC
meaning_auc: 离网用户排在在网用户之前的概率。0.5 相当于随机，1 为完美。
term_pr_auc: PR-AUC
meaning_pr_auc: 名单中实际离网者的比例，按不同的名单长度取平均。越高越好，随机名单的结果等于总体离网率。
term_losses: 对数损失与 Brier 分数
meaning_losses: 预测概率与实际结果的差距，越小越好。
term_control: 对照组
meaning_control: 从入选用户中随机抽出、不做联系的一组，用来观察不做维系时的情况。
term_gain_ratio: 信息增益率
meaning_gain_ratio: 属性使离网不确定性降低的程度（信息增益），除以它划分用户的细碎程度（分裂信息）。
term_psi: PSI
meaning_psi: 群体稳定性指数，衡量分布变化的大小。通常认为低于 0.1 即为稳定。

