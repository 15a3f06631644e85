# The report, the rules and the reasons in Chinese: the keys of en.yml, and the data warnings by kind.
html_language: zh-CN
title: 离网预警报告 · {month}
source: '{subscribers} 位用户，来自 {source}'
version: 模型版本 {version}，训练数据：{months}
footer: 由 c45churn 生成。本页只含汇总数据，不含任何用户的标识或明细。
synthetic: 合成数据
comma: 、
month_span: '{first}至{last}'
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

nav_now: 本月行动
nav_last: 上月成效
nav_quality: 预测效果
nav_models: 模型对比
nav_attributes: 属性
nav_tree: 决策树
nav_segments: 高风险群体
nav_impure: 不纯叶节点
nav_drift: 数据漂移
nav_warnings: 数据警告
nav_history: 历月记录
nav_pay: 回报
nav_uplift: 优惠
nav_scorecard: 评分卡
heading_now: 本月行动
heading_last: 上月成效
heading_quality: 模型识别离网用户的效果
heading_models: 模型对比
heading_attributes: 哪些属性能区分离网与在网
heading_tree: 决策树
heading_segments: 风险最高的用户群体
heading_impure: 盲区：不纯叶节点
heading_drift: 用户数据是否发生了漂移
heading_warnings: 数据警告
heading_history: 历月记录
heading_terms: 术语
heading_top: 一览
heading_pay: 维系活动是否划算？
heading_uplift: 各优惠能留住谁
heading_scorecard: 谁会离网

ask_leavers: 将有多少人离网？
ask_left: 有多少人离网？
ask_revenue: 有多少收入面临风险？
ask_why: 离网率为何变化？
ask_pay: 维系活动是否划算？
top_left: 占 {known} 位用户的 {rate}。
top_open: 这是结果未知的 {count} 位用户中的预计人数。
top_leavers: 如不维系，占 {count} 位用户的 {share}。
top_eligible: 如不维系，占 {count} 位符合条件用户的 {share}。
top_range: 计入以往的误差，90% 区间为 {low} 至 {high}。
top_ranges_held: 此前 {checked} 个月中，有 {held} 个月落在区间内。
top_ranges_unchecked: 此前的区间尚未经过检验。
top_revenue: 预计随离网用户而去：占{name}总额 {total} 的 {share}。
top_without_value: '{count} 位用户没有该数值，未计入。'
top_revenue_past: 此文件的结果已知，其中没有面临风险的收入。
top_no_value: 在 churn.yml 中把每位用户的收入列设为 data.value，即可看到。
top_no_campaign: 尚无同时记录了联系名单和结果的活动。
top_call: 本月名单上有 {targets} 位用户需要联系。
top_who: 谁会离网（全体为 {rate}）
top_who_eligible: 谁会离网（符合条件的用户为 {rate}）
'or': 或
'and': 且
top_net: 迄今 {count} 次活动的净回报及其 95% 区间：{net}。
top_kept: 留住用户 {kept}。
top_worth: 其价值为 {revenue}，联系成本为 {cost}。
top_month: '{month}单月：{net}。'
top_expected: 按迄今的效果，预计净回报 {value}（{low} 至 {high}）。
with_interval: '{value}（{low} 至 {high}）'
revenue_at_risk: 风险收入
change_replaced: 已用{month}的数据重新训练；版本 {version} 取代了版本 {before}。
change_rejected: 已用{month}的数据重新训练；版本 {version} 表现较差，继续使用版本 {before}。
change_chosen: 训练至{month}的版本 {version} 接替了版本 {before}。
range: 90% 区间
outside: 区间外

scorecard: 把用户符合的各条规则的分数相加，再到下表查出风险。
scorecard_empty: 没有规则能明显区分离网与留存的用户。
scorecard_note: 规则互有重叠，因此各行的人数和收入不能相加。评分卡用于解释；名单按离网概率排序。
rule: 规则
points: 分数
points_to_risk: 分数与风险对照

now_unscored: 本月数据已载入，但尚未评分。用已知离网结果的月份训练出模型后即可评分。
now_retrospective: 这份数据的离网结果已知，因此不生成维系名单。请运行当前月份的数据以获得名单。
now_no_list: 用户已评分，但没有生成维系名单。
now_empty_list: 维系名单为空。
now_call: 请联系 {subscribers} 位用户中的 {targets} 位。
now_expect: 若不加维系，其中约 {leavers} 位会离网，占全部预计离网用户的 {share}；同样人数的随机名单只能覆盖约 {random} 位。
subscribers: 用户数
churn_rate: 离网率
of_known: '{known} 位中 {left} 位离网'
expected_leavers: 预计离网人数
of_subscribers: 占用户的 {share}
among_all: 全部用户合计
caught: 风险前 10% 覆盖的离网用户
on_held_out: 按留出用户计算
to_contact: 待联系
list_risk: 名单平均风险
against_all: 全部用户为 {rate}
expected_profit: 预计收益
after_costs: 已扣除优惠与联系成本
consensus: 一致入选
consensus_note: 四个模型共同选出
steps: 步骤
step_call_probability: 按 targets 文件自上而下联系，每行都附有原因。
step_call_profit: 按 targets 文件自上而下联系。名单按预计收益排序，每行都附有原因。
step_call_uplift: 请从上到下联系名单中的用户。优惠最能留住的用户排在最前。
step_offers: 向每位用户提供其所在行注明的优惠：
step_consensus: 前 {count} 位由四个模型一致选出。
step_control: 不要联系 control 文件中的 {count} 位用户。他们是对照组，用于检验维系效果。
step_record: 登记实际联系过的用户：
step_recorded: 已登记 {count} 位实际联系的用户。
excluded_leavers: 已排除 {count} 位已离网用户。
excluded_stayers: 已排除 {count} 位已知未离网的用户，以上数字也不含他们。
excluded_do_not_contact: 已排除免打扰名单中的 {count} 位用户。
excluded_cooling_off: 已排除近期维系活动涉及的 {count} 位用户。
short: 预算 {budget} 个名额，名单用了 {targets} 个。
short_profit: 名单只包含预计收益为正的用户。
short_votes: 名单只包含得票不少于 {votes} 票的用户。
short_profit_and_votes: 名单只包含得票不少于 {votes} 票且预计收益为正的用户。
short_excluded: 没有更多可联系的用户。
short_cost: 成本上限不允许再增加。
short_uplift: 名单只包含预计能被优惠留住的用户。
excluded_second_lines: 同一家庭的其他 {count} 个号码未列入名单。
groups: 各组情况（列出十人及以上的组）
budget: 名额
expected_return: 预计净回报
by_measured_effect: 按迄今测得的效果
ranking_untested: 按风险排序。随机抽取且结果已知的用户太少，尚无法检验增益树。
ranking_same: 按风险排序。从 {cases:,} 位随机抽取的用户学到的增益树不会改变名单。
ranking_not_better: 按风险排序。在 {cases:,} 位随机抽取的用户上检验，增益树每千人多留住 {more} 人，达到 {margin} 人才算超出偶然。
ranking_uplift: 按增益排序。在 {cases:,} 位随机抽取的用户上检验，比按风险排序每千人多留住 {more} 人，超过 {margin} 人即非偶然。
reasons: 入选原因
reasons_note: 原因中含有该属性的目标用户所占比例。
way_high: '{name}：偏高'
way_low: '{name}：偏低'
way_missing: '{name}：缺失'
eligible_only: '{subscribers} 位用户中有 {eligible} 位满足条件“{condition}”。模型、各项指标和名单只针对他们。'
eligible_left: 符合条件者的离网率
last_eligible: 符合条件的用户中有 {rate} 离网。
caution_stale: 评分之后数据已被更正，请重新评分。
caution_outdated: 模型训练之后，数据或预测期已有更改。
caution_untested: 数据太少，无法检验模型。各项数字只是对现有数据的描述，不能当作预测。
caution_weak: 检验结果不足以说明模型优于随机猜测（AUC {auc}）。
caution_fall: '{month}的评分效果明显低于模型检验时的水平。'
caution_fall_mended: '{month}的评分对离网用户的排序明显差于预期。现用模型已学习了该月的数据。'
caution_drift: 与训练时相比有明显变化：{names}。
caution_drift_followed: 模型已学习了这一变化，但与较早的训练月份仍有差异：{names}。
caution_leak: 模型使用了“{column}”，它可能泄露了离网结果。若确实如此，本页各项指标都会偏高。
caution_warnings: 有 {count} 条数据警告。

last_nothing: 此前的月份还没有离网结果。结果到达后，这里会显示评分和维系活动的实际效果。
last_undated: 这份数据没有月份，无法回顾上月。载入时用 --month 指定月份即可逐月跟踪成效。
last_left: '{month}的用户有 {rate} 离网。'
last_caught: 模型事先判为风险最高的 10% 用户覆盖了 {share} 的离网用户。
last_caught_adjusted: 剔除维系活动的影响后，模型判为风险最高的 10% 用户覆盖了约 {share} 的离网用户。
last_unscored: 该月没有事先给出的评分可供核对。
left: 离网人数
stayed: 在网人数
forecast_was: 不做维系时的预测为 {value}
test_was: 模型检验时为 {value}
top_decile_lift: 前 10% 提升度
contacted: 实际联系
of_listed: 名单共 {count} 位
none_recorded: 未登记联系记录
no_verdict: 该月没有联系记录，因此不评价维系效果。若名单已使用，请登记：
effect_month: '{month}的维系活动'
effect_pooled: '{count} 期活动合计'
arm_targets: 目标组（{count}）
arm_control: 对照组（{count}）
effect: 图为离网率。对照组减目标组：{reduction} 个百分点（95% 置信区间 {low} 至 {high}）。
verdict_fewer_left: 离网减少
verdict_more_left: 离网增加
verdict_no_clear_difference: 无明显差异
verdict_too_small: 样本太小，无法判断
control_needed: 要测出离网率四分之一的变化，对照组累计约需 {count} 人。
accepted: 接受率
kept: 留住的用户
revenue_kept: 留住的收入
cost: 成本
net_return: 净回报
unnamed_offer: （未命名）
pay_note: 目标组与对照组按抽取时的分组比较。小字为 95% 区间。
pay_offers: 每种优惠有各自的对照组，因此各优惠之和未必等于总数。
pay_assumed: ≈ 表示成本含有对接受人数的假设：请在联系记录中加入 accepted 列。
pay_no_value: 要看到收入，请在 churn.yml 中设置 data.value。
pay_no_cost: 要看到成本，请在 churn.yml 中设置 campaign.contact_cost 和各优惠的成本。
uplift_share: 占抽取人数
uplift_effects: 各优惠的效果
uplift_note: 在未参与选择规则的用户上测得，只适用于与被抽取者相似的用户。

tested: 在 {rows} 位留出用户上检验，其中 {churners} 位离网。
tested_weighted: 在 {rows} 位未被联系的留出用户上检验，其中 {churners} 位离网。对照组经加权后代表被联系的用户，加权后为 {weight} 位、离网 {leavers} 位（{rate}），以下指标均按加权计算。
weighted: '{label}（加权）'
quality: 风险最高的 10% 覆盖了 {tenth} 的离网用户，最高的 30% 覆盖了 {third}。
counted_monthly: 同一用户每个月各计一次。
counted_weighted: 被联系过的用户不计入，由加权后的对照组代表。
no_held_out: 数据太少，无法留出检验用户，因此模型未经检验。
chart_gains: 累计增益
chart_gains_note: 名单覆盖的离网用户比例。
chart_lift: 提升度
chart_lift_note: 效果是随机名单的多少倍。
chart_calibration: 校准
chart_calibration_note: 按风险分成十组后各组的实际离网率。
axis_called: 联系的用户比例（风险由高到低）
axis_forecast: 预测风险
line_held_out: 留出检验
line_realised: '{month}实际（版本 {version}）'
line_random: 随机
line_exact: 理想情况

models_four: 四个模型用同一批用户训练，离网概率是它们的加权融合结果。
models_one: 只使用 C4.5 决策树，离网概率即决策树的结果。
models_sample: 另外三个模型使用了 {total} 行中抽样的 {sample} 行。
models_note: 按留出用户计算，小字为 95% 置信区间。
model: 模型
model_c45: C4.5 决策树
model_cart: CART
model_forest: 随机森林
model_gbm: GBM
model_blend: 融合模型
model_scorecard: 评分卡
blend_weight: 融合权重
log_loss: 对数损失
brier: Brier 分数
votes: 模型意见一致的价值
votes_note: 每个模型给留出用户中风险最高的 {share} 投票。最后两列是只用一个模型选出同样人数时的离网率。
vote_count: 得票
votes_4: 四票
votes_3: 三票及以上
votes_2: 两票及以上
votes_1: 一票及以上
votes_0: 全部用户
share_left: 实际离网率
best_single: 最佳单一模型

attributes: 信息增益率衡量单个属性的区分能力，重要性是该属性对整棵树的贡献占比。两者都来自训练数据，不代表因果关系。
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

segments: 风险最高的叶节点，以及本月各有多少用户。人数极少的不列出。
no_segments: 决策树没有找到风险高于平均水平且有一定规模的群体。
counted_held_out: 离网情况按训练月份的留出用户统计。
counted_training: 离网情况按训练数据统计。
segment: 群体
this_month: 本月人数
impure: 在这些叶节点里，决策树无法与在网用户区分开的离网用户最多。这提示数据可能缺少某个属性：可以想想这些用户还有哪些信息可用。
no_impure: 没有发现离网与在网用户混杂的叶节点。
of_all_leavers: 占全部离网

drift_some: 带标记的项与训练数据差异明显，评分可能因此变得不可靠。请先核对数据；若变化属实，用较新的月份重新训练即可跟上。
drift_followed: 标记的各行此前已被标记，模型也已用含有该变化的月份重新训练。较早的月份退出训练窗口后，标记会自行消失。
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
no_warnings: 无。

chart_churn: 离网率
chart_churn_note: 预测值未计入维系效果。
chart_lifts: 实际提升度
chart_lifts_note: 只计结果揭晓前给出的评分。
chart_effects: 维系效果
chart_effects_note: 两条线的差距即维系效果（含随机波动）。
note_skipped: 缺少 {months} 的数据。如有该数据请载入；依赖它的离网结果仍按未知处理。
note_lingering: '{month} 的 {of:,} 位用户中有 {count:,} 位此前已登记为离网。他们不进入名单，也不计入离网或在网人数。若这类用户会恢复在网，请在 churn.yml 中设置 outcomes.linger。'
note_hole: '{month} 的用户中有 {count:,} 位不在 {later} 的数据里，却在 {back} 重新出现，看来该月数据不完整。他们已改记为 {month} 的在网用户。'
note_returned: '{month} 的离网用户中有 {count:,} 位在 {back} 回网。他们仍记为 {month} 的离网用户，回网后重新计算。'
note_no_id_matches: '{month} 的用户标识无一出现在 {later}，离网结果按未知处理。请检查标识的前导零和格式，并用 --replace 重新载入有误的月份。'
note_nobody_absent: '{month} 的用户全部仍在 {later} 的数据里，无法据此判断谁已离网，{month} 的结果按未知处理。'
note_other_horizon: '{month} 的离网结果文件对应 {given} 个月的预测期，而当前为 {horizon} 个月，因此未采用。请用 churn outcomes --replace 提供新的文件。'
note_unmatched_leavers: 离网名单中有 {count:,} 位不在 {month} 的数据里。
note_unmatched_file: 离网结果文件中有 {count:,} 个标识不在 {month} 的数据里。
note_unnamed: 离网结果文件未提及 {month} 的 {count:,} 位用户，他们的结果按未知处理。
note_log_hole: 日志“{log}”在 {first} 至 {last} 之间没有任何记录。若记录有缺失，部分用户会被误判为沉默。
note_left_early: '{month} 有 {count:,} 位用户在间隔期内离网，来不及维系，不计入离网或在网人数。'
note_excluded: '{month} 另有 {count:,} 位用户因排除的原因（{reasons}）离网，不计入离网或在网人数。'
note_gap_undated: '{month} 没有月份或用户标识，无法使用 outcomes.gap。请用 --month 和 --id 载入。'
note_unpaired_labels: '{month} 的标签未被使用：它们表示当月是否离网，需要 --month 和 --id 才能与上月数据对应。'
note_repeated_person: 有 {count:,} 行的“{column}”与其他行相同，该列看起来是用户标识。取值相同的行已划入同一份数据，避免同一个人既用于训练又用于检验。
note_copied_rows: 有 {count:,} 行与其他行完全相同。重复行已划入同一份数据，避免既用于训练又用于检验。请检查导出是否有重复。
month: 月份
model_version: 模型版本
forecast: 预测离网率
targets: 名单人数
targets_left: 目标组离网率
control_left: 对照组离网率
stale: 数据已更正
history_note: AUC 和提升度按当时给出的评分计算。登记了联系记录的月份只用未被联系的用户计算，并以对照组代表目标组。

term_held_out: 留出用户
meaning_held_out: 专门留作检验的用户，模型训练和调参都没有用到。
term_lift: 提升度
meaning_lift: 某个群体的离网率与全部用户离网率之比。3× 表示名单中的离网用户是随机名单的三倍。
term_auc: AUC
meaning_auc: 离网用户排在在网用户之前的概率。0.5 相当于随机，1 为完美。
term_pr_auc: PR-AUC
meaning_pr_auc: 不同名单长度下命中率的平均值。随机名单的结果等于离网率。
term_losses: 对数损失与 Brier 分数
meaning_losses: 预测概率与实际结果的差距，越小越好。
term_control: 对照组
meaning_control: 从入选用户中随机抽出、不做联系的一组，用来观察不做维系时的情况。
term_gain_ratio: 信息增益率
meaning_gain_ratio: 属性使离网不确定性降低的程度（信息增益），除以它划分用户的细碎程度（分裂信息）。
term_psi: PSI
meaning_psi: 群体稳定性指数，衡量分布变化的大小。通常认为低于 0.1 即为稳定。

warning_held: '{month} 推算出的离网率异常，结果暂未采用。请核对数据是否完整，确认无误后运行 churn outcomes --confirm。'
warning_stray_text: “{column}”列有 {count} 个单元格不符合该列的类型，已按缺失处理。
warning_new_column: “{column}”是新增的列，已保留。
warning_vanished_column: 本次数据缺少“{column}”列。
warning_empty_column: “{column}”列为空。
warning_undated_dates: 这份数据没有月份，“{column}”列的日期无法使用。请用 --month 指定月份。
warning_skipped_lines: 表格末尾有 {count} 行不是用户数据，已跳过。
warning_blank_labels: “{column}”列有 {count} 个空白，这些用户的离网结果按未知处理。
warning_row_change: 用户数与上月相差 {count} 位，可能缺少或多出了部分数据。
warning_other_sheets: 工作簿中另有 {count} 个工作表未读取。可用 --sheet 指定。
warning_read_as_category: “{column}”列多为数字，但混有其他文字，已按类别读取。如应为数值，请在 churn.yml 中更正。
warning_similar_values: “{column}”列有 {count} 个取值与其他取值仅大小写、全半角或标点不同，仍按不同类别处理。
warning_mixed_percent: “{column}”列只有部分数字带百分号（含此前的文件）。5% 按 0.05 读取。
warning_empty_part: 本月数据中有一个文件没有数据行。
warning_one_class: “{column}”列只有一种取值。尚未揭晓的离网结果应留空。
warning_serial_dates: “{column}”列按数值读取，但看起来像 Excel 的日期序号。如为日期，请在 churn.yml 中把类型设为 date。
warning_copied_month: 本月数据与另一个月的内容完全相同，请确认没有载入错文件。
warning_leak_out: “{column}”列泄露了离网结果，未用于训练。如需使用，请加入 churn.yml 的 keep。
warning_leak_used: “{column}”列泄露了离网结果，但因列在 keep 中仍被使用。
warning_id-like_out: “{column}”列几乎每位用户各不相同，类似标识，未用于训练。如需使用，请加入 churn.yml 的 keep。
warning_id-like_used: “{column}”列类似标识，但因列在 keep 中仍被使用。
warning_personal_out: “{column}”列的每个取值只有少数用户共有，类似姓名、地址或标识，未用于训练。
warning_personal_used: “{column}”列类似姓名、地址或标识，因列在 keep 中仍被使用，但罕见取值已合并。
warning_log_code: 日志的“{column}”列类似标识，未求和。如需求和，请在 churn.yml 的 data.logs 中设为 number。
warning_placeholder: “{column}”列有 {count} 个数值远离其余数值，看起来是占位值。如确实如此，请在 churn.yml 的 data.ranges 中给出该列的有效范围。
warning_constant_out: “{column}”列没有取值或所有用户都相同，未用于训练。
warning_constant_used: “{column}”列没有取值或所有用户都相同，但因列在 keep 中仍被使用。
warning_suspect_used: “{column}”列对离网的预测能力异常强。若它在用户离网之后才能得知，请在 churn.yml 中设为 ignore。

rule_and: ' 且 '
rule_comma: 、
rule_everyone: 全部用户
rule_missing: '{name} 缺失'
rule_known: '{name} 有值'
rule_unseen: '{name} 为训练时此处未见的值'
rule_in: '{name} 属于（{values}）'
rule_not_in: '{name} 不属于（{values}）'
rule_more: '{values} 及另外 {count} 个'
rule_other: （其他）

path_known: '{attribute} 为 {value}，即 {condition}'
path_shared: '{attribute} 缺失，按 {share:.0%} 的权重计入 {condition}'
path_unseen: '{attribute} 为 {value}，训练时此处未见该值，路径到此为止'
path_risk: '{line}：风险 {probability:.1%}'
path_answer: 决策树的结果：{probability:.1%}
path_mixed: 决策树的结果（{count} 条路径的加权平均）：{probability:.1%}

reason_category: '{name} = {value}'
reason_number: '{name} = {value}（一般为 {typical}）'
reason_date: '{name} 在 {value} 天前（一般为 {typical} 天）'
reason_coming_date: '{name} 在 {value} 天后'
reason_missing: '{name} 缺失'
reason_none: 没有突出的单项因素
last_month: 近 1 个月
last_months: 近 {count} 个月
log_of_kind: '{log}（{by}：{value}）'
column_of_log: '{log}的{column}'
label_ratio: '{column}较前三个月'
label_change: '{column}较前三个月的变化'
label_months_since_change: '{column}变更至今的月数'
label_events: '{period}的{log}次数'
label_active_days: '{period}有{log}的天数'
label_sum: '{period}{subject}'
label_rate: '{period}{subject}与半年平均之比'
label_days_since_first: 距首次{log}的天数
label_days_since_last: 距最近一次{log}的天数
label_usual_gap: '{log}的通常间隔天数'
label_frequency: 平均每月有{log}的天数
label_overdue: 无{log}天数与通常间隔之比
missing_change: '{column}没有此前月份的数据'
missing_ratio: '{column}没有可比较的历史值'
missing_months_since_change: '{column}近期未变更'
missing_days_since_first: 没有{log}记录
missing_frequency: 没有{log}记录
missing_days_since_last: 近期没有{log}记录
missing_usual_gap: 至多一天有{log}
missing_overdue: 至多一天有{log}
rule_fell: '{column}较前三个月下降 {size} 或更多'
rule_fell_less: '{column}较前三个月降幅小于 {size}'
rule_rose: '{column}较前三个月上升超过 {size}'
rule_rose_less: '{column}较前三个月升幅不超过 {size}'
reason_trend_fell: '{column}较前三个月下降 {size}'
reason_trend_rose: '{column}较前三个月上升 {size}'
reason_trend_flat: '{column}与前三个月持平'
reason_rate_fell: '{period}{subject}比半年平均低 {size}'
reason_rate_rose: '{period}{subject}比半年平均高 {size}'
reason_rate_flat: '{period}{subject}与半年平均持平'
reason_quiet: 已 {days} 天没有{log}
reason_quiet_usual: 已 {days} 天没有{log}（通常每 {usual} 天一次）
reason_no_events: '{period}没有{log}'
reason_just_changed: '{column}于本月变更'
reason_changed: '{column}于 {count} 个月前变更'

nav_why: 变动原因
heading_why: 离网率为何变动
why_nothing: 有两个月的离网结果后，这里会对它们进行比较。
why_rose: '{month}的离网率升至 {now}，{earlier}为 {before}'
why_fell: '{month}的离网率降至 {now}，{earlier}为 {before}'
why_steady: '{month}的离网率为 {now}，{earlier}为 {before}'
why_chance: '{change}，差异在随机波动范围内。'
why_yet: '{change}，总体差异在随机波动范围内，但有群体明显变动（{segment}）。'
why_offset: '{change}，总体差异在随机波动范围内，但有两个群体的变动相互抵消（{segment}；{other}）。'
why_even: '{change}；没有突出的群体，变动看来均匀分布在全部用户中。'
why_even_by: '{change}；按 {by} 划分没有突出的群体，变动看来分布均匀。'
why_mostly: '{change}，主要来自一个群体（{segment}）。'
why_partly: '{change}，部分来自一个群体（{segment}）。'
why_despite: '{change}，但有一个群体走向相反（{segment}）。'
why_part_rate: '{segment}：离网率由 {before} 变为 {now}，{leavers}'
why_part_grew: '{segment}：用户占比由 {share_before} 升至 {share_now}，{leavers}'
why_part_shrank: '{segment}：用户占比由 {share_before} 降至 {share_now}，{leavers}'
why_part_new: '{segment}：新出现，占用户的 {share_now}，离网率 {now}，{leavers}'
why_part_gone: '{segment}：已消失，此前占用户的 {share_before}，离网率 {before}，{leavers}'
why_more: 多离网 {count} 位
why_more_one: 多离网 {count} 位
why_fewer: 少离网 {count} 位
why_fewer_one: 少离网 {count} 位
why_unsplit: 与按此前离网率推算的人数相比，{leavers}。
why_split: 与按此前离网率推算的人数相比，{leavers}：结构变化（用户构成不同）带来 {mix}，比率变化（同类用户的离网率不同）带来 {rate}。
why_rest: 其余用户
why_share: 用户占比
why_mix: 结构影响
why_rate: 比率影响
why_leavers: 离网人数变动
why_kind_rate: 比率变化
why_kind_mix: 结构变化
why_kind_new: 结构变化：新出现
why_kind_gone: 结构变化：已消失
why_rest_moved: 在突出的群体之外，离网率的变动也超出了随机波动范围。
why_overlap: 同时符合多个群体的用户，只计入排在最前的一个。
why_contacts_now: 该月有联系记录而此前各月没有，变动可能部分来自维系活动。
why_contacts_before: 此前的月份有联系记录而该月没有，变动可能部分来自维系活动的暂停。
why_method: 按实际人数统计，含已联系的用户。只列出经多重比较校正后仍超出随机波动的群体。结果说明变动发生在哪里，并不证明因果。

uplift_rule: '{rule}（占用户的 {share}）：'
uplift_or_missing: （{condition} 或 {missing}）
uplift_keeps: '{offer}：每 100 人多维系 {count} 人，95% 置信区间 {low} 至 {high}'
uplift_drives_away: '{offer}：每 100 人多离网 {count} 人，95% 置信区间 {low} 至 {high}'
uplift_unclear: '{offer}：没有明确效果，每 100 人多维系人数的 95% 置信区间为 {low} 至 {high}'
uplift_unmeasured: '{offer}：在这些用户中试验的人数不足'

pages_link: 打开名单（需运行 churn serve）
pages_locked: 这些页面含有个人数据。请打开 churn serve 输出的地址，或在此粘贴其中的令牌。
pages_open: 打开
pages_busy: 有任务正在使用数据仓库，本页每十秒重试一次。“月份”页上的报告和文件仍可使用。
pages_failed: 无法生成本页。出错位置见 churn serve 的输出。
pages_no_data: 还没有数据。请把数据文件放入收件箱，或用 churn run 载入。
pages_no_list: 该月没有维系名单。请在“月份”页另选一个月。
pages_no_file: 该月没有这个文件。可用 churn score 生成。
pages_not_scored: 该月尚未评分。可用 churn score 评分。
pages_no_subscriber: 已评分的月份中没有这个编号。请用编号的一部分搜索。
pages_months: 月份
pages_month: 月份
pages_report: 报告
pages_next: 下次定时运行：{time}（{zone}）。
pages_next_none: 没有已排定的运行。
pages_next_unknown: Prefect 没有响应，无法得知下次运行时间。
pages_waiting: 收件箱中有 {count} 个文件等待处理。
pages_state: 状态
pages_state_loaded: 已载入
pages_state_scored: 已评分
pages_state_listed: 名单已生成
pages_state_contacted: 已联系
pages_state_known: 结果已知
pages_state_held: 结果待确认
pages_state_stale: 评分后数据有变
pages_refused: 被拒收的文件
pages_refused_note: 请修正文件后重新放入收件箱。删除对应的文件夹后，记录才会消失。
pages_targets: 维系名单
pages_targets_note: 共 {count} 位待联系，按联系顺序排列。
pages_control: 对照组
pages_control_link: 对照组的 {count} 位另行列出。
pages_control_note: 不要联系这 {count} 位用户。他们用来衡量不做维系时的结果。
pages_is_control: 不要联系。该用户属于{month}的对照组。
pages_is_target: 目标用户
pages_unlisted: 未入选
pages_ineligible: 不符合条件
pages_download: 下载 {file}
pages_page: 页码
pages_go: 跳转
pages_previous: 上一页
pages_following: 下一页
pages_place: 序号
pages_risk: 离网风险
pages_rank: 风险排名
pages_reasons: 原因
pages_column_value: 价值
pages_column_expected_profit: 预计收益
pages_column_offer: 优惠
pages_column_expected_effect: 风险降幅（百分点）
pages_column_expected_return: 预计净回报
pages_search: 搜索
pages_search_hint: 用户编号或其一部分
pages_found: 含有“{text}”的编号。
pages_found_many: 含有“{text}”的编号很多，以下是风险最高的。
pages_found_none: 该月没有含“{text}”的编号。
pages_subscriber: 用户
pages_other_month: 该用户在所选月份没有评分，以下是最近一次评分。
pages_version: 模型版本 {version}
pages_among: 共 {count} 位
pages_path: 在决策树中的路径
pages_path_note: 决策树与其他模型融合时，其自身的数值与上方的离网风险不同。
pages_by_month: 历月风险
pages_campaign: 维系活动
pages_outcome: 结果
pages_left: 离网
pages_stayed: 在网
