-- One row for each selected subscriber, in calling order: by expected benefit, whichever strategy selected them.
-- A position depends on neither the control group nor a random offer, so any top part of the list is a fair experiment.
-- A ceiling on the cost shortens all strategies and budget groups by the same share.
{% from "campaign/macros.sql" import by_key %}
{% set order = "benefit desc, churn_probability desc, subscriber_id" %}
with priced as (
    select
        *,
        cast(sum(cast(not is_control as integer)) over () as bigint) as uncapped_targets,
        sum(case when is_control then 0 else {{ by_key("coalesce(offer, '')", costs) }} end)
            over (order by budget_used, {{ order }} rows unbounded preceding) as spent
    from {{ selected | identifier }}
),

-- A stratum is one strategy within one budget group. Its two arms are the targets and the controls.
numbered as (
    select
        *,
        row_number() over (order by {{ order }}) as position,
        dense_rank() over (order by strategy, budget_group) - 1 as stratum,
        count(*) over () as count_all,
        row_number() over (partition by strategy, budget_group, is_control order by shortlist_position) as position_in_arm,
        count(*) over (partition by strategy, budget_group, is_control) as count_arm,
        sum(cast(is_control as integer)) over (partition by strategy, budget_group) as count_control
    from priced
    {{ "where spent <= %s" % (max_cost * (1 + 1e-12)) | literal if max_cost }}
)

-- A block is one control, with the same number of targets from the same part of the stratum's order.
select *, cast(stratum * count_all + floor((position_in_arm - 1) * count_control / count_arm) as bigint) as block
from numbered
