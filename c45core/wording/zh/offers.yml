# Why a row is on the list. These are cells of the column `selected_by`.
selected_by_advised: 优惠效果
selected_by_probability: 离网风险
selected_by_profit: 预计收益
selected_by_uplift: 离网风险，用于继续试验优惠
selected_by_explored: 随机抽取，用于学习
selected_by_retested: 重新试验优惠
selected_as_control: 请勿联系：对照组
pages_column_selected_by: 入选依据

# How many offers were assigned at random, and why.
random_offers_all: "优惠是随机分配的，以便了解哪种优惠能留住哪些用户。"
random_offers_some: "{targets:,} 位目标用户中有 {count:,} 位的优惠是随机分配的，以便继续衡量各优惠的效果，包括对尚未试验过的用户类型的效果。其余用户得到最适合他们的优惠。"
list_partly_called: "{month} 的联系记录只覆盖了名单的前 {share:.0%} 左右，因此优惠效果只从这一部分学习。如果团队无法联系更多用户，请调低 churn.yml 中的 `campaign.size`，使随机试验的用户也能被联系到。"

# One conclusion for each offer.
offer_conclusion: "{offer}：{finding}{action}"
offer_finding_pays: "已经盈利：扣除成本后回报约 {net:,.0f}。"
offer_action_pays: 请继续提供。
offer_finding_keeps: 每向 100 位用户提供，约多留住 {count} 位。
offer_finding_keeps_unproven_return: 每向 100 位用户提供，约多留住 {count} 位。是否盈利尚未证实。
offer_action_keeps: 请继续提供。
offer_finding_keeps_some: 只对部分用户有效，在这些用户中每 100 位约多留住 {count} 位。
offer_action_keeps_some: 请为这些用户保留。运行 `churn uplift` 可查看是哪些用户。
offer_finding_unproven: "尚未证实：目前的结果可能出于偶然。"
offer_action_unproven: "请按名单继续提供，以便继续试验。"
offer_finding_untried: 还没有结果。
offer_action_untried: 请按名单提供，并记录联系情况。
offer_finding_no_effect: 试验已经足够，但没有明显效果。
offer_action_no_effect: 请换用其他优惠。
offer_finding_loses_money: 成本高于带来的收入。
offer_action_loses_money: 请降低成本，或将其从 `campaign.offers` 中删除。
offer_finding_harms: 会促使用户离网，在测得这一影响的用户中每 100 位约多离网 {count} 位。
offer_action_harms: 请停止提供，将其从 `campaign.offers` 中删除。

# Returns in the terminal.
summary_net_unproven: "尚未证实：净回报可能在 {low:z,.0f} 至 {high:z,.0f} 之间。"
summary_net_unproven_cell: "尚未证实（{low:z,.0f} 至 {high:z,.0f}）"
summary_expected_unproven: "尚未证实：按目前测得的效果，这份名单扣除成本后的回报可能在 {low:z,.0f} 至 {high:z,.0f} 之间。"
summary_uplift_fewer: "按风险选择比按优惠效果选择每 1,000 位用户约多留住 {count:.0f} 位。"
