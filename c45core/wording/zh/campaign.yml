# The target list, the campaigns and their results.
net_unproven: 尚未证实
value_unstated: 收入只把每位留住用户的价值计算一次；若为月租，即只算一个月。要看到净回报，请在 churn.yml 中将 campaign.value_months 设为留住的用户会继续付费的月数。

now_empty_list: 维系名单为空。
steps: 步骤
step_offers: 向每位用户提供其所在行注明的优惠：
step_consensus: "其中 {count} 位由{models}个模型一致选出。"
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
short_cost: 名单再长就会超出活动的成本上限。
short_uplift: 名单只包含预计能被优惠留住的用户，以及参加优惠随机试验的用户。
excluded_second_lines: 同一家庭的其他 {count} 个号码未列入名单。
expected_return: 预计净回报
ranking_untested: "按风险排序。若要按优惠的效果（增益）选择用户，还需要更多活动结果或一次以往的试验。"
ranking_same: "按风险排序。在 {cases:,} 位用户的检验中，按优惠的效果（增益）选出的名单与之相同。"
ranking_not_better: "按风险排序。在 {cases:,} 位用户的检验中，按优惠的效果（增益）选择并未明显多留住用户。有新结果时会再次检验。"
ranking_uplift: "按增益排序，即优惠对每位用户的效果。在 {cases:,} 位用户的检验中，这样选择比按风险选择每 1,000 位约多留住 {more} 位，不太可能出于偶然。"

verdict_fewer_left: 离网减少
verdict_more_left: 离网增加
verdict_no_clear_difference: 无明显差异
verdict_too_small: 样本太小，无法判断
control_needed: 要测出离网率 25% 的相对变化，对照组累计约需 {count} 人。
accepted: 接受率
kept: 留住的用户
revenue_kept: 留住的收入
cost: 成本
net_return: 净回报
unnamed_offer: （未命名）
pay_note: 全部目标用户（无论是否联系上）都参与和对照组的比较。小字为 95% 区间，每月查看也依然有效。
pay_assumed: ≈ 表示成本为估计值，因为实际联系或接受优惠的人数未知。要得到实际成本，请登记联系记录，并加入 accepted 列。
uplift_share: 用户占比
uplift_effects: 各优惠的效果
uplift_note: 效果是在未用于划分群体的用户上测得的，只适用于与以往活动和试验中的用户相似的人。

uplift_rule: '{rule}（占用户的 {share}）：'
uplift_or_missing: （{condition} 或 {missing}）
uplift_keeps: '{offer}：每 100 人多维系 {count} 人，95% 置信区间 {low} 至 {high}'
uplift_drives_away: '{offer}：每 100 人多离网 {count} 人，95% 置信区间 {low} 至 {high}'
uplift_unclear: '{offer}：没有明确效果，每 100 人多维系人数的 95% 置信区间为 {low} 至 {high}'
uplift_unmeasured: '{offer}：在这些用户中试验的人数不足'

# The notes on a list. They are stored by key.
list_short: 预算 {budget:,} 个名额，名单只用了 {targets:,} 个，因为{cause}。
list_short_with_control: 预算 {budget:,} 个名额，名单只用了 {targets:,} 个，因为{cause}，其中 {control:,} 位为对照组。
list_short_cost: 成本上限 `campaign.max_cost` 只够选入 {selected:,} 位用户
list_short_uplift: 预计能被优惠留住或正在参加优惠试验的用户只有 {selected:,} 位
list_short_votes: 得票达到 `min_votes`（{min_votes} 票）的用户只有 {selected:,} 位
list_short_profit: 预计收益为正的用户只有 {selected:,} 位
list_short_exclusions: 可联系的用户只有 {selected:,} 位
list_groups_without_budget: '{column} 有 {count:,} 个取值未在 `campaign.size` 中设置预算，这些分组的用户均未列入名单。若要列入，请在 churn.yml 的该设置中添加这些分组。'
list_groups_without_control: 按 {column} 划分的分组中，有 {count:,} 个人数太少，没有抽到对照用户，无法衡量这些分组的维系效果。调大 `campaign.size` 或 `campaign.control_share` 可减少这种情况。
list_ineligible: '{count:,} 位用户不符合 `data.eligible` 的条件，未列入名单。'
list_second_lines: 每个家庭只列入一次，因此略过了同一家庭的其他 {count:,} 位用户。
list_open_subscribers: 名单从结果未知的 {count:,} 位用户中选出。
list_lacking_value: '{count:,} 位用户缺少 {column}，无法预计其收益，因此未列入名单。若要让他们参与筛选，请在月度数据中补全该列。'
list_do_not_contact_unmatched: 免打扰名单 {file} 没有排除任何用户。若本应排除，请检查其中的用户标识是否与月度数据一致。
list_unrecorded: '{month} 没有联系记录，该月名单中的用户可能再次入选。若名单已使用，请用 `churn contacts FILE --month {month}` 登记。'
list_unrecorded_waiting: '{month} 没有联系记录，无法衡量该月的维系效果。该月的目标组和对照组在结果到期前不会再次入选。若名单已使用，请用 `churn contacts FILE --month {month}` 登记。'
list_retest: 有一种优惠似乎会促使用户离网，现已暂停，只在 {count:,} 位用户的随机试验中继续提供，以检验这一影响是否真实、持久。若要完全停用某种优惠，请将其从 churn.yml 的 `campaign.offers` 中删除。
list_value_counted_once: 预计收益只把每位用户的 {column} 计算一次。若这是每月金额，请在 churn.yml 中将 `campaign.value_months` 设为留住的用户会继续付费的月数。
list_replaced: 本名单取代了版本 {version} 为 {month} 生成的名单，请使用新文件。原对照组中没有人转入目标组。
list_frozen_contacted: '{month} 已有联系记录，因此该月的名单和对照组保持不变。新的模型或设置从下个月的名单起生效。'
list_frozen_delivered: '{month} 的名单已交付，因此该月的名单和对照组保持不变。新的模型或设置从下个月的名单起生效。'
list_withdrawn: '{count:,} 位目标用户已加入免打扰名单，并已从名单文件中移除。若名单已导入 CRM，请用 `churn deliver` 重新交付。'

# The notes on a trial.
trial_unused_unbalanced: 试验“{name}”不用于名单排序：各组差异过大，不像是随机分组。若某列是在提供优惠之后记录的，请重新载入试验，并用 `--ignore` 排除该列。
trial_unused_offers: 试验“{name}”不用于名单排序：其优惠（{offers}）均未列在 churn.yml 的 `campaign.offers` 中。若仍在提供其中某种优惠，请在该处添加。
trial_rows_without_offer: '{count:,} 行的“{column}”为空，未予使用。若空白表示未提供优惠，请填入 `--control` 的值后重新载入试验。'
trial_rows_without_outcome: '{count:,} 行的“{column}”没有结果，未予使用。若空白表示用户在网，请补填后重新载入试验。'
trial_dates_need_month: 试验的月份未知，因此未使用 {columns} 中的日期。若要使用，请加上 `--month` 重新载入试验。

# A campaign's effect, as the summaries give it.
effect_summary: '{period}：目标组 {targets:,} 人中有 {target_churn:.1%} 离网，对照组 {control:,} 人中有 {control_churn:.1%} 离网。离网率降低 {reduction:z.1f} 个百分点（95% 置信区间 {low:z.1f} 至 {high:z.1f}）。{conclusion}'
effect_months_pooled: '{count} 个月合计'
effect_fewer_left: 维系活动留住了用户。
effect_more_left: 维系活动似乎促使了用户离网。
effect_no_clear_difference: 维系活动没有明显效果。
effect_too_small: 两组人数太少，无法判断维系活动是否有效。
effect_needs_controls: 两组人数太少，无法判断维系活动是否有效。对照组各月累计约需 {count:,} 人。

# Campaign settings that are refused.
campaign_invalid_size: 请填写人数（如 500）或比例（如 10% 或 0.1）。
campaign_invalid_votes: 请填写 0 至 {most} 的整数，或 `all`。
campaign_offer_names: 请给每种优惠起不同的名称。仅大小写或空格不同的名称视为同一个。
campaign_needs_acceptance_rate: '`value_column` 会让名单按预计收益排序，这还需要设置 `acceptance_rate`，例如 0.3。若只想在报告中看到收入，请改用 `data.value`。'
campaign_two_offer_costs: '`offer_cost` 不能与 `offers` 同时使用。请删除 `offer_cost`，并为每种优惠分别设置 `cost`。'
campaign_needs_budget_by: 按分组设置 `size` 时需要 `budget_by`。请将 `budget_by` 设为表示分组的列，例如地区。
campaign_needs_costs: 尚未设置任何成本，`max_cost` 无法限制名单。请设置 `contact_cost`、`offer_cost` 或 `offers` 中各优惠的 `cost`，或删除 `max_cost`。
campaign_costs_need_value: 不知道用户的价值，`offer_cost`、`contact_cost` 和 `acceptance_rate` 就不起作用。请将 `data.value` 设为收入列以衡量活动回报，或设置 `campaign.value_column` 和 `campaign.acceptance_rate` 以按收益排序。
campaign_too_many_votes: '`--min-votes` 或 `campaign.min_votes` 为 {votes}，但模型只有决策树，最多一票。请将其降为 1，或给 `churn run` 或 `churn train` 加上 `--models all` 以训练融合模型。'
campaign_too_many_groups: churn.yml 的 `campaign.budget_by` 指定了“{column}”，该列在 {source} 中有 {limit:,} 个以上的取值，无法逐一分配预算。请改用取值较少的列，例如地区。
campaign_unknown_group: churn.yml 的 `campaign.size` 为“{group}”设置了预算，但 {source} 中没有用户的 {column} 是该值。请更正分组名称，或删除这项预算。
campaign_nearest_group: 是否想写“{group}”？

# A month without a list.
campaign_no_list: '{month} 还没有维系名单。请用 `churn score --month {month}` 生成。'
campaign_too_late: '{month} 的离网结果已知，再联系用户为时已晚，因此无法生成该月的维系名单。要得到名单，请用 `churn run FILE` 载入当前月份的数据。'
