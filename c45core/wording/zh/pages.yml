# The analyst's pages.
pages_busy: 有任务正在使用数据仓库，本页每十秒重试一次。“月份”页上的报告和文件仍可使用。
pages_failed: 发生意外错误，无法显示本页。出错位置见 churn serve 的输出。
pages_no_data: 还没有数据。请把月度数据放入工作区的 inbox 文件夹，或用 churn run FILE 载入。
pages_no_list: 该月没有维系名单。请在“月份”页另选一个月。
pages_no_file: 该月没有这个文件。现有的文件列在“月份”页上。
pages_not_scored: 该月尚未评分。请在“月份”页另选一个月，或用 churn score --month YYYY-MM 评分。
pages_no_subscriber: 各月数据中都没有这个编号。请用编号的一部分搜索。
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
pages_state_unconfirmed: 结果待确认
pages_state_stale: 评分后数据有变
pages_refused: 被拒收的文件
pages_refused_note: 请修正文件后重新放入收件箱。删除对应的文件夹后，记录才会消失。
pages_targets: 维系名单
pages_targets_note: 共 {count} 位待联系，请按序号联系。
pages_control: 对照组
pages_control_link: 对照组的 {count} 位另行列出。
pages_control_note: 不要联系这 {count} 位用户。他们用来衡量不做维系时的结果。
pages_is_target: 目标用户
pages_unlisted: 未入选
pages_ineligible: 不符合条件
pages_download: 下载 {file}
pages_page: 页码
pages_go: 跳转
pages_previous: 上一页
pages_following: 下一页
pages_column_rank: 序号
pages_column_churn_probability: 离网风险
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
pages_path_note: 上方的离网风险可能融合了多个模型，因此可能与决策树自身的估计不同。
pages_by_month: 历月风险
pages_campaign: 维系活动
pages_outcome: 结果

# The login, and addresses that lead nowhere.
pages_locked_title: 请登录
pages_locked: 这些页面含有个人数据。您尚未登录，或用户名、密码有误。
pages_locked_where: 工作区的 churn.credential 文件只有一行，其中有一个冒号。冒号前是用户名，冒号后是密码。
pages_locked_ask: 如果无法读取该文件，请询问运行 churn serve 的人。密码可能已更改。
pages_locked_token: 网址中的令牌（token）不能打开这些页面。
pages_locked_again: 重新登录
pages_unknown_address: 这个网址没有对应的页面。请选择月份、打开最新名单，或在上方搜索用户编号。
pages_unknown_filter: 网址中的筛选条件不适用于这份名单。该列可能不在当月数据中，也可能已被忽略或属于个人信息。请打开名单重新筛选。
pages_unknown_sort: 网址中的排序列不在这份名单中。请打开名单重新排序。
pages_unknown_format: 名单只能下载为 csv 或 xlsx。
pages_no_month: 工作区中没有该月份。请在“月份”页另选一个月。
pages_no_list_yet: 还没有维系名单。churn run 为结果未知的月份评分时会生成名单。

# A list and its filters.
pages_newest_list: 最新名单
pages_empty_list: 该月的名单为空。
pages_past_list: 这是以往的名单，请勿按它联系用户。
pages_open_newest: 打开最新名单。
pages_see_result: 查看该月结果。
pages_filter_offer: 优惠
pages_filter_reason: 原因
pages_filter_selected_by: 入选依据
pages_filter_contacted: 是否已联系
pages_filter_outcome: 结果
pages_filter_words: 原因中含有
pages_more_filters: 更多筛选：
pages_comma: 、
pages_any: 全部
pages_blank: （空）
pages_exact: 完整的值
pages_value_yes: 是
pages_value_no: 否
pages_value_left: 离网
pages_value_stayed: 在网
pages_sort: 排序依据
pages_order: 顺序
pages_ascending: 从低到高
pages_descending: 从高到低
pages_apply: 显示
pages_clear: 清除筛选
pages_count_targets: 共 {count:,} 位目标用户。
pages_count_control: 对照组共 {count:,} 位。
pages_count_part: '{total:,} 位目标用户中有 {count:,} 位符合条件。'
pages_count_stayed: '{stayed:,} 位在网（{share}），{left:,} 位离网。'
pages_count_contacted: 已联系 {count:,} 位。
pages_no_match: 请更改或清除筛选条件。
pages_download_csv: 下载 {count:,} 行（CSV）
pages_download_xlsx: 下载 {count:,} 行（Excel）

# A subscriber's status today, and its cause.
pages_status_in: 当前状态（依据{month}的数据）
pages_status_left: 已离网
pages_status_absent: 不在本月数据中
pages_status_stayed: 仍在网
pages_status_closed: 本月的维系已结束
pages_status_control: 不要联系：对照组
pages_status_withdrawn: 不要联系：已移出名单
pages_status_do_not_contact: 不要联系
pages_status_target: 目标用户
pages_status_target_offer: 目标用户，优惠为“{offer}”
pages_status_contacted: 已联系
pages_status_unscored: 尚未评分
pages_status_no_list: 尚无名单
pages_status_ineligible: 未入选：不符合条件
pages_status_unlisted: 未入选
pages_cause_left: '{since}的结果显示该用户已离网。'
pages_cause_absent: 该用户最后出现在{since}，没有其离网的记录。
pages_cause_stayed: '{month}的结果显示该用户仍在网。载入下一期数据后会生成新名单。'
pages_cause_closed: '{month}的结果已到，但其中没有该用户。载入下一期数据后会生成新名单。'
pages_cause_control: 该用户属于{since}的对照组，用来衡量不做维系时的结果。
pages_cause_withdrawn: '{month}的名单生成后，该用户被加入了免打扰名单。'
pages_cause_do_not_contact: 该用户在免打扰名单上，因此未入选。
pages_cause_target: 在{month}名单的 {total:,} 位中排第 {place:,} 位。
pages_cause_contacted: 该用户在{month}名单的 {total:,} 位中排第 {place:,} 位，已有联系记录。
pages_cause_unscored: 该用户在{month}的数据中，但还没有该月的评分。
pages_cause_no_list: '{month}已评分，但还没有生成名单。'
pages_cause_ineligible: 该用户不满足条件“{condition}”。
pages_cause_cooling_off: 处于冷却期：该用户或其家庭成员近期已被联系或已入选。
pages_cause_awaiting_outcome: 该用户在{since}的名单上，那份名单的结果尚未到期。
pages_cause_second_lines: 每个家庭最多入选一次，该家庭的另一个号码排在前面。
pages_cause_no_budget: 该用户所在的分组（{group}）本月没有名额。
pages_cause_too_few_votes: 入选需要 {votes} 个模型投票，该用户的票数不足。
pages_cause_no_gain: 预计没有哪种优惠对该用户的作用值得一次联系。
pages_cause_low_risk: 比入选线低 {gap} 个百分点。其离网风险为 {own}%，而按风险入选者至少为 {cut}%。
pages_cause_low_effect: 比入选线低 {gap} 个百分点。最佳优惠可使其风险降低 {own} 个百分点，而入选线为 {cut}。
pages_cause_low_profit: 比入选线低 {gap:,.2f}。联系该用户的预计收益为 {own:,.2f}，而入选线为 {cut:,.2f}。
pages_cause_list_full: 轮到该用户之前名单已满。该用户可能与最后入选者并列。
pages_cause_group: 该用户在分组 {group} 内排序，该组有 {budget:,} 个名额。
pages_cause_by_risk: 优惠对这类用户的效果仍在试验中，因此按风险排序。
pages_cause_capped: 名单因活动成本上限而缩短。
pages_cause_unknown: 名单由旧版本生成，或早于这次评分，因此没有记录原因。
pages_was_target: 曾为目标用户
pages_withdrawn: 已移出名单
pages_in_month: '{month}的风险'
pages_in_earlier_month: 回顾：{month}的风险
pages_find_reasons: 计算原因（需要几秒钟）
pages_attributes: 主要属性
pages_more_attributes: 其余 {count} 个属性
pages_stale: 评分后数据有过更正。请重新为该月评分。

# The charts, and a month's forecast beside its result.
pages_subscribers: 用户数
pages_eligible: 符合条件的用户
pages_line_left: 实际离网
pages_line_eligible_left: 符合条件者的离网率
pages_of_eligible: 符合条件者
pages_line_forecast: 预测
pages_line_targets: 目标用户
pages_line_interval: 95% 区间
pages_chart_churn: 离网率与预测
pages_chart_churn_note: '{period}离网的比例。预测假定不做维系。'
pages_chart_effect: 目标用户与对照组
pages_chart_effect_note: 两组中{period}离网的比例。
pages_chart_net: 活动回报
pages_chart_net_note: 留住的收入减去成本。区间跨过零表示尚无定论。
pages_chart_kept: 活动回报
pages_chart_kept_note: 留住的用户数。区间跨过零表示尚无定论。
pages_forecast_and_result: 预测与结果
pages_then: 后来的结果：{rate} 离网
pages_how_many: 有多少人离网？
pages_result_unknown: 还不知道谁已离网。结果到达后会显示在本页。
pages_result_unconfirmed: 结果已到，但看起来可疑，正在等待确认。运行 churn status 可查看原因。
pages_result_no_forecast: 该月在结果揭晓前没有做过预测。
pages_result_in_range: 实际离网人数在预测区间内。
pages_result_below: 实际离网人数低于预测区间。
pages_result_above: 实际离网人数高于预测区间。
pages_expected: 预计离网
pages_forecast_range: ；90% 区间 {low:,} 至 {high:,}
pages_caught: 找到的离网用户
pages_caught_note: 位于风险最高的 10% 中
pages_caught_weighted: 位于风险最高的 10% 中（已扣除维系的影响）
pages_period: 以上数字均指{period}离网。
pages_forecast_note: 预测假定不做维系。
pages_open_report: 打开报告
pages_open_list: 打开名单
pages_who_stayed: 查看谁留了下来
pages_verdict_fewer_left: 维系活动留住了用户：目标用户的离网率低于对照组。
pages_verdict_more_left: 维系活动似乎促使了用户离网：目标用户的离网率高于对照组。
pages_verdict_no_clear_difference: 该月的维系活动没有明显效果。
pages_verdict_too_small: 仅凭该月的两组人数还无法判断维系是否有效。最新的报告汇总了所有月份。
pages_verdict_undated: 只有用 --month 载入的数据，才能衡量其维系活动的效果。
pages_verdict_awaited: 结果到达后会显示维系活动的效果。
pages_verdict_no_control: 没有对照组的结果，无法衡量维系活动的效果。
pages_verdict_unused: 没有联系记录，因此没有活动结果。请用 churn contacts FILE --month {month} 记录。
pages_targets_left: 目标用户离网率
pages_control_left: 对照组离网率
pages_kept: 留住的用户
pages_net: 净回报
pages_unproven: 尚无定论
pages_interval: 95% 区间 {range}
pages_net_note: "净回报按每位留住的用户在{span}内的收入计算，并扣除活动成本。"

# What the pages' server prints at the terminal.
pages_port_taken: 端口 {port} 已被占用，页面本次改用其他端口。若要固定地址，请在 churn.yml 中将 `schedule.pages_port` 设为空闲端口。
pages_failure_logged: 页面 {path} 出错。{error}
