-- One row for each selected subscriber, with their reasons, as the table `selections` stores it.
select
    {{ request.ranked.month | literal }} as month,
    selection.subscriber_id,
    selection.position,
    selection.block,
    selection.is_control,
    selection.churn_probability,
    selection.votes,
    selection.is_consensus,
    selection.value,
    selection.expected_profit,
    reasons.reason_1,
    reasons.reason_2,
    reasons.reason_3,
    reasons.attribute_1,
    reasons.attribute_2,
    reasons.attribute_3,
    -- The tree's rule would mislead about someone whom the tree itself does not rank high.
    case when selection.by_c45 then scored.rule end as rule,
    selection.offer,
    selection.offer_chance,
    cast({{ request.settings.control_share | float | literal }} as double) as control_chance,
    selection.strategy as lane,
    selection.budget_group,
    selection.expected_effect
from {{ selection | identifier }} as selection
inner join {{ reasons | identifier }} as reasons on selection.subscriber_id = reasons.subscriber_id
inner join {{ request.ranked.scores | identifier }} as scored on selection.subscriber_id = scored.subscriber_id
