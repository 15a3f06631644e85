-- One row for each selected subscriber, in the order of calling: by profit, or else the consensus first.
-- A seeded hash of the id puts someone in the control group, so no ranking can move them out of it.
-- The selection goes down the order until the targets fill the budget.
{% set order = "merit desc, subscriber_id" if by_profit else "is_unanimous desc, merit desc, subscriber_id" %}
with voted as (
    select
        candidates.subscriber_id,
        candidates.churn_probability,
        candidates.value,
        candidates.merit,
        coalesce(votes.votes, 0) as votes,
        coalesce(votes.votes, 0) = {{ voters }} as is_unanimous,
        coalesce(votes.by_c45, false) as by_c45
    from {{ candidates | identifier }} as candidates
    left join {{ votes | identifier }} as votes on candidates.subscriber_id = votes.subscriber_id
    where candidates.exclusion = 0 {{ "and candidates.merit > 0" if by_profit }}
),

leading_rows as (
    select * from voted where votes >= {{ min_votes }} order by {{ order }} limit {{ reach }}
),

drawn as (
    select
        leading_rows.*,
        draws.is_control is not null as was_drawn,
        coalesce(draws.is_control, md5(concat({{ salt | literal }}, leading_rows.subscriber_id)) < {{ bound | literal }})
            as is_control
    from leading_rows
    left join draws on leading_rows.subscriber_id = draws.subscriber_id and draws.month = {{ month | literal }}
),

ordered as (
    select
        *,
        row_number() over (order by {{ order }}) as position,
        row_number() over (partition by is_control order by {{ order }}) as place
    from drawn
),

selected as (
    select *, sum(cast(is_control as integer)) over () as count_control, count(*) over (partition by is_control) as count_side
    from ordered
    where case
        when not is_control then place <= {{ budget }}
        else position - place < {{ budget }} + cast(was_drawn as integer)
    end
)

select
    subscriber_id,
    position,
    -- Each control stands for an equal run of targets, at the same height in the order.
    cast(floor((place - 1) * count_control / count_side) as bigint) as block,
    is_control,
    churn_probability,
    votes,
    is_unanimous and {{ voters }} > 1 as is_consensus,
    by_c45,
    value,
    {{ "merit" if by_profit else "cast(null as double)" }} as expected_profit
from selected
