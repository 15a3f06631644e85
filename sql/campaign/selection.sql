-- One row for each selected subscriber, in the order of calling: the lanes in turn.
-- A ceiling on the cost shortens all lanes and groups alike.
{% from "campaign/macros.sql" import by_key %}
{% set order = "lane <> 'advised', lane <> 'ranked', lane, position" %}
with priced as (
    select
        *,
        sum(cast(not is_control as integer)) over () as uncapped,
        sum(case when is_control then 0 else {{ by_key("coalesce(offer, '')", costs) }} end)
            over (order by depth, {{ order }} rows unbounded preceding) as spent
    from {{ lanes | identifier }}
),

placed as (
    select
        *,
        row_number() over (order by {{ order }}) as turn,
        dense_rank() over (order by lane, budget_group) - 1 as pool,
        count(*) over () as count_all,
        row_number() over (partition by lane, budget_group, is_control order by position) as place,
        count(*) over (partition by lane, budget_group, is_control) as count_side,
        sum(cast(is_control as integer)) over (partition by lane, budget_group) as count_control
    from priced
    {{ "where spent <= %s" % (max_cost * (1 + 1e-12)) | literal if max_cost }}
)

select
    subscriber_id,
    turn as position,
    -- Each control stands for an equal run of targets, at the same height in the order of their lane and group.
    cast(pool * count_all + floor((place - 1) * count_control / count_side) as bigint) as block,
    is_control,
    churn_probability,
    votes,
    is_consensus,
    by_c45,
    value,
    expected_profit,
    offer,
    offer_chance,
    lane,
    budget_group,
    expected_effect,
    cast(uncapped as bigint) as uncapped
from placed
