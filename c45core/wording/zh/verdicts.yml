# The verdicts at the top of the report.
ask_expect: 预计情况如何？
ask_expect_past: 实际情况如何？
ask_call: 应该联系谁？
ask_offer: 应该用哪种优惠？
ask_paid: 维系活动是否划算？
ask_trust: 本月名单是否可信？
ask_trust_past: 模型是否可信？

expect_past: '{period}有 {count:,} 位用户离网'
expect_past_share: 占结果已知的 {known} 位用户的 {rate}。
expect_unscored: 暂无预测
expect_leavers: 预计{period}约有 {count:,} 位用户离网
expect_share: 这是不做维系时的预测，占 {count} 位用户的 {share}。
expect_eligible: 这是不做维系时的预测，占 {count} 位符合条件用户的 {share}。
expect_open: 这是不做维系时的预测，占结果未知的 {count} 位用户的 {share}。
expect_range: 实际人数很可能在 {low:,} 至 {high:,} 之间（90% 区间）。
expect_revenue: 风险收入：{period}离网的用户，原本会在 {months:g} 个月里付费 {amount}。
expect_revenue_once: 风险收入：{period}离网的用户价值 {amount}，其{name}只计一次（若为月租，即一个月）。
expect_without_value: '{count:,} 位用户缺少{name}，未计入该金额。'

call_list: 请联系 {subscribers} 位用户中的 {targets} 位
call_reach: 若不联系，其中约 {leavers} 位会在{period}离网，占全部预计离网用户的 {share}；随机名单只能覆盖约 {random} 位。
call_reason: 最常见的入选原因是“{reason}”。
call_control: 不要联系对照组的 {count:,} 位用户，他们用于检验维系效果。
call_past: 这份数据中无人需要联系
call_past_remedy: 离网结果已知。请载入当前月份的数据以获得名单。
call_no_list: 暂无名单
call_needs_scores: 本月评分之后才会生成名单。
call_nobody: 无人需要联系：名单为空

offer_unnamed: 目前没有比较任何优惠
offer_how_to_name: 要了解哪种优惠能留住哪些用户，请在 churn.yml 的 `campaign.offers` 中列出各项优惠。
offer_unmeasured: 未比较各项优惠
offer_on_cluster: "只有 `churn run --engine spark` 才会衡量它们的效果。"
offer_untried: 各项优惠都还没有结果
offer_as_listed: 请向每位用户提供其所在行注明的优惠，并登记联系记录。之后的报告会比较各项优惠。
offer_keep: 继续使用：{proven}
offer_keep_and_change: 继续使用：{proven}；调整或停用：{failed}
offer_change: 没有优惠被证实有效；调整或停用：{failed}
offer_keep_testing: 还没有优惠被证实有效，请继续试验
offer_pays: "划算：按{span}的收入计算，扣除成本后迄今回报约 {amount}。"

paid_yes: 划算：扣除成本后净赚约 {amount}
paid_no: 不划算：净亏约 {amount}
paid_unproven: 尚未证实
paid_range: 净回报很可能为 {range}（95% 区间）。
paid_estimate: 净回报的最佳估计为 {amount}，但可能是 {range} 之间的任何值。
paid_period: "每位留住用户的收入按{span}计算。"
paid_cost_assumed: 成本中有一部分是估计值。
paid_fewer_left: 活动留住了用户，但净回报未知
paid_more_left: 不划算：活动似乎促使了用户离网
paid_no_clear_difference: 未能证实：活动没有明显效果
paid_too_small: 尚未证实
kept_fewer_left: '{months}的名单留住了约 {count:,} 位（{range}）原本会离网的用户。'
kept_more_left: '{months}的名单使约 {count:,} 位（{range}）原本会留下的用户离网。'
kept_no_clear_difference: 在{months}的名单中，目标组与对照组的离网率相近。
kept_too_small: '{months}的名单结果还太少，无法判断是否留住了用户。'
paid_needs_value: 要看到金额回报，请在 churn.yml 中把每位用户的收入列设为 `data.value`。
paid_needs_cost: 要看到净回报，请在 churn.yml 中设置 `campaign.contact_cost` 和各优惠的成本。
paid_needs_months: 要看到净回报，请在 churn.yml 中将 `campaign.value_months` 设为留住的用户会继续付费的月数。
paid_no_campaign: 还没有可供评价的维系活动
paid_how: 名单使用过且结果已知之后，会把目标组与对照组进行比较。
paid_too_early: 现在判断还为时过早
paid_awaits: 要等{month}名单的离网结果到达，才会有第一份结论。
paid_unmeasured: 未衡量
paid_on_cluster: "Spark 上的 `churn score` 不记录名单。要衡量维系效果，请使用 `churn run --engine spark`。"
paid_needs_month_and_id: 载入数据时须指定 `--month` 和 `--id`，才能衡量维系效果。
paid_needs_control: 各期名单都没有可供比较的对照组。请在 churn.yml 中调大 `campaign.control_share` 或 `campaign.size`。
paid_needs_contacts: '{month}没有联系记录，因此未衡量该月的维系效果。若名单已使用，请运行：`churn contacts FILE --month {name}`'
paid_needs_outcomes: 还没有哪期名单的目标组和对照组都有已知结果。

trust_yes: 可信：通过了检验，最近的实际结果也印证了这一点
trust_by_test: 从检验结果看，可信
trust_with_care: 基本可信，但需留意
trust_no: 目前不可信
trust_unproven: 尚未证实：可能并不比随机挑选更好
trust_untested: 无法判断：模型未能检验
trust_no_model: 还没有可供评价的评分
trust_test: 模型检验时，风险最高的 10% 用户的离网率是平均水平的 {lift:.1f} 倍（95% 区间 {low:.1f} 至 {high:.1f}）。
trust_realised: '{month}，风险最高的 10% 用户的实际离网率为平均水平的 {lift:.1f} 倍（{low:.1f} 至 {high:.1f}）。'
trust_unchecked: 还没有哪个月的评分与事后的实际结果核对过。
caution_fall_to_chance: '{month}的评分并不明显优于随机挑选，且模型尚未用该月数据训练。请核对数据并重新训练。'
caution_drift_unmeasured: 本月数据未与训练数据比较，即使有变化也无法发现。
names_and_more: '{names}等（另有 {count} 项）'
