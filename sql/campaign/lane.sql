-- One row for each subscriber whom one lane of the list selects, in its order.
-- A seeded hash of the unit puts someone in the control group, so no ranking can move them out of it.
-- In each group the selection goes down the order until the targets fill the budget.
{% from "campaign/macros.sql" import by_key, is_drawn %}
{% set unit = "candidates.unit" if has_households else "candidates.subscriber_id" %}
{% set by_merit = "merit desc, subscriber_id" if by_profit else "is_unanimous desc, merit desc, subscriber_id" %}
{% set order = {
    "explored": "md5(concat(%s, unit))" % ("explore" ~ salt) | literal,
    "advised": "gain desc, merit desc, subscriber_id",
    "retested": by_merit,
    "ranked": by_merit,
}[lane] %}
{% set is_learner = is_drawn("learn" ~ salt, unit, random_share) %}
with voted as (
    select
        candidates.subscriber_id,
        {{ unit }} as unit,
        candidates.budget_group,
        candidates.churn_probability,
        candidates.value,
        candidates.merit,
{% if lane == "advised" %}
        advice.offer,
        advice.effect,
        advice.gain,
{% endif %}
        coalesce(votes.votes, 0) as votes,
        coalesce(votes.votes, 0) = {{ voters }} as is_unanimous,
        coalesce(votes.by_c45, false) as by_c45
    from {{ candidates | identifier }} as candidates
    left join {{ votes | identifier }} as votes on candidates.subscriber_id = votes.subscriber_id
{% if advice %}
    left join {{ advice | identifier }} as advice on candidates.subscriber_id = advice.subscriber_id
{% endif %}
    where candidates.exclusion = 0
{% if taken %}
        and candidates.subscriber_id not in (select subscriber_id from {{ taken | identifier }})
{% endif %}
{% if lane == "advised" %}
        and advice.gain > 0 and (advice.is_at_harm or not {{ is_learner }})
{% elif lane == "retested" %}
        and {{ is_learner }} {{ "and candidates.merit > 0" if by_profit }}
{% elif advice %}
        and not coalesce(advice.is_at_harm, false)
{% endif %}
{% if lane == "ranked" %}
        {{ "and (advice.subscriber_id is null or %s)" % is_learner if advice }}
        {{ "and candidates.merit > 0" if by_profit }}
{% endif %}
),

leading_rows as (
    select *
    from voted
    {{ "where votes >= %d" % min_votes if lane != "explored" }}
{% if budgets | length > 1 %}
    qualify row_number() over (partition by budget_group order by {{ order }}) <= {{ by_key("budget_group", reaches) }}
{% else %}
    order by {{ order }}
    limit {{ reaches.values() | sum }}
{% endif %}
),

settled as (
{% if has_households %}
    select unit, bool_or(is_control) as is_control
    from draws inner join {{ candidates | identifier }} using (subscriber_id)
    where month = {{ month | literal }}
    group by unit
{% else %}
    select subscriber_id as unit, is_control from draws where month = {{ month | literal }}
{% endif %}
),

drawn as (
    select
        leading_rows.*,
        settled.is_control is not null as was_drawn,
        coalesce(settled.is_control, {{ is_drawn("control" ~ salt, "leading_rows.unit", control_share) }}) as is_control
    from leading_rows
    left join settled on leading_rows.unit = settled.unit
),

ordered as (
    select
        *,
        {{ by_key("budget_group", budgets) }} as budget,
        row_number() over (order by {{ order }}) as position,
        row_number() over (partition by budget_group order by {{ order }}) as position_in_group,
        row_number() over (partition by budget_group, is_control order by {{ order }}) as place
    from drawn
)

select
    subscriber_id,
    {{ lane | literal }} as lane,
    budget_group,
    position,
    -- How much of its budget is spent by then.
    (case when is_control then position_in_group - place + 1 else place end) / budget as depth,
    is_control,
    churn_probability,
    votes,
    is_unanimous and {{ voters }} > 1 as is_consensus,
    by_c45,
    value,
{% if lane == "advised" %}
    offer,
    cast(1 as double) as offer_chance,
    effect as expected_effect,
    {{ "gain" if has_values else "cast(null as double)" }} as expected_profit
{% else %}
    case
    {% for offer in offers %}
        when {{ is_drawn("offer" ~ salt, "unit", loop.index / offers | length) }} then nullif({{ offer | literal }}, '')
    {% endfor %}
    end as offer,
    cast(1 as double) / {{ offers | length }} as offer_chance,
    cast(null as double) as expected_effect,
    {{ "merit" if by_profit and not advice else "cast(null as double)" }} as expected_profit
{% endif %}
from ordered
where budget > 0 and case
    when not is_control then place <= budget
    else position_in_group - place < budget + cast(was_drawn as integer)
end
