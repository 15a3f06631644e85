# Why churn moved.
heading_why: 离网率为何变动
why_churn: 离网率
why_churn_within: 后 {months} 个月内离网率
why_eligible: 符合条件用户的{churn}
why_rose: '{month}的{churn}升至 {now}，{earlier}为 {before}'
why_fell: '{month}的{churn}降至 {now}，{earlier}为 {before}'
why_steady: '{month}的{churn}为 {now}，{earlier}为 {before}'
why_chance: '{change}，差异在随机波动范围内。'
why_yet: '{change}，总体差异在随机波动范围内，但有群体明显变动（{segment}）。'
why_offset: '{change}，总体差异在随机波动范围内，但有两个群体的变动相互抵消（{segment}；{other}）。'
why_even: '{change}；没有突出的群体，变动看来均匀分布在全部用户中。'
why_even_by: '{change}；按 {by} 划分没有突出的群体，变动看来分布均匀。'
why_mostly: '{change}，主要来自一个群体（{segment}）。'
why_partly: '{change}，部分来自一个群体（{segment}）。'
why_despite: '{change}，但有一个群体走向相反（{segment}）。'
why_excluding: '{segment}，不含 {others} 的用户'
why_or: ' 或 '
why_part_rate: '{segment}：离网率由 {before} 变为 {now}，使总体{leavers}'
why_part_grew: '{segment}：用户占比由 {share_before} 升至 {share_now}，使总体{leavers}'
why_part_shrank: '{segment}：用户占比由 {share_before} 降至 {share_now}，使总体{leavers}'
why_part_new: '{segment}：新出现，占用户的 {share_now}，离网率 {now}，使总体{leavers}'
why_part_gone: '{segment}：已消失，此前占用户的 {share_before}，离网率 {before}，使总体{leavers}'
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
why_contacts_now: 该月使用了目标名单而此前各月没有，变动可能部分来自维系活动。
why_contacts_before: 此前的月份使用了目标名单而该月没有，变动可能部分来自维系活动的暂停。
why_method: 按实际人数统计，含已联系的用户。只列出经多重比较校正后仍超出随机波动的群体。结果说明变动发生在哪里，并不证明因果。

# Why `churn why` has nothing to show.
why_without_months: '`churn why` 用于比较不同月份，但已存储的数据都没有月份。请用 `--month` 或 `--month-column` 载入数据。'
why_undated: '{month} 没有月份，无法与此前的月份比较。请用 `churn ingest FILE --month M` 载入该数据。'
why_no_outcomes: 还没有任何月份的离网结果，没有可比较的离网率。{remedy}
why_month_unknown: '{month} 的离网结果还未知。{remedy}'
why_no_earlier_month: '{month} 之前的月份都没有离网结果，无法比较。{remedy}'
why_load_another_month: 请用 `churn ingest FILE` 载入更早的月份，或等之后的月份有了离网结果再查看。
why_nobody_eligible: '{month} 或此前的月份没有符合条件的用户，无法比较。请用 `churn run --eligible` 放宽条件。'
why_column_not_in_months: '{months} 的数据没有“{column}”列，无法比较。请用 `--by` 指定其他列，或补上该列后用 `--replace` 重新载入。'
why_column_hidden: 不显示“{column}”列的取值，因为{reason}。请用 `--by` 指定其他列，或把该列加入 churn.yml 的 `data.keep`。

# What lacks the column that `--by` names.
why_stored_extract: '{month} 的已存数据'
why_comparison: 参与比较的数据
