# The analyst's pages.
pages_locked: 这些页面含有个人数据。请刷新页面，并用工作区的用户名和密码登录。churn serve 的输出会说明它们的位置。
pages_busy: 有任务正在使用数据仓库，本页每十秒重试一次。“月份”页上的报告和文件仍可使用。
pages_failed: 发生意外错误，无法显示本页。出错位置见 churn serve 的输出。
pages_no_data: 还没有数据。请把月度数据放入工作区的 inbox 文件夹，或用 churn run FILE 载入。
pages_no_list: 该月没有维系名单。请在“月份”页另选一个月。
pages_no_file: 该月没有这个文件。现有的文件列在“月份”页上。
pages_not_scored: 该月尚未评分。请在“月份”页另选一个月，或用 churn score --month YYYY-MM 评分。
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
pages_state_unconfirmed: 结果待确认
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
pages_path_note: 上方的离网风险可能融合了多个模型，因此可能与决策树自身的估计不同。
pages_by_month: 历月风险
pages_campaign: 维系活动
pages_outcome: 结果
pages_left: 离网
pages_stayed: 在网

# What the pages' server prints at the terminal.
pages_port_taken: 端口 {port} 已被占用，页面本次改用其他端口。若要固定地址，请在 churn.yml 中将 `schedule.pages_port` 设为空闲端口。
pages_failure_logged: 页面 {path} 出错。{error}
