-- One row for each subscriber whom a strategy selects from its shortlist, as a target or as a control.
-- A seeded hash of the unit assigns the control group, so no ranking can move a subscriber out of it.
-- In each budget group, the selection goes down the shortlist until the targets fill the budget.
{% from "campaign/macros.sql" import by_key, is_sampled %}
with fixed_assignments as (
{% if has_households %}
    select unit, bool_or(is_control) as is_control
    from draws inner join {{ candidates.table | identifier }} using (subscriber_id)
    where month = {{ month | literal }}
    group by unit
{% else %}
    select subscriber_id as unit, is_control from draws where month = {{ month | literal }}
{% endif %}
),

assigned as (
    select
        shortlist.*,
        fixed_assignments.is_control is not null as is_fixed,
        coalesce(
            fixed_assignments.is_control, {{ is_sampled("control" ~ salt, settings.control_share, "shortlist.unit") }}
        ) as is_control
    from ({% include "campaign/strategies/%s.sql" % strategy.name.lower() %}) as shortlist
    left join fixed_assignments on shortlist.unit = fixed_assignments.unit
),

counted as (
    select
        *,
        {{ by_key("budget_group", budgets) }} as budget,
        sum(cast(not is_control as integer)) over (
            partition by budget_group order by position rows unbounded preceding
        ) - cast(not is_control as integer) as targets_before
    from assigned
)

select
    subscriber_id,
    {{ strategy.value | literal }} as strategy,
    budget_group,
    position as shortlist_position,
    (targets_before + 1) / budget as budget_used,
    is_control,
    churn_probability,
    votes,
    is_unanimous and {{ count_members }} > 1 as is_consensus,
    by_c45,
    value,
    offer,
    offer_chance,
    benefit,
    expected_effect,
    expected_cost,
    expected_profit
from counted
-- A control of an earlier list of this month stays selected if it directly follows the last target.
where budget > 0 and (targets_before < budget or (targets_before = budget and is_control and is_fixed))
