-- One row for each of the month's subscribers: why they may not be contacted, if so, and their merit
-- by the blend and by each model. Merit is the probability of leaving, or the expected profit.
{% macro merit(probability) %}
{% if value %}
{{ settings.acceptance_rate | float | literal }} * ({{ probability }} * value - {{ settings.usual_offer_cost | float | literal }}) - {{ settings.contact_cost | float | literal }}
{%- else %}
{{ probability }}
{%- endif %}
{% endmacro %}
with subscribers as (
    select
        subscriber_id,
        churn_probability,
        is_eligible,
{% if household %}
        coalesce('household ' || members.{{ household }}, subscriber_id) as unit,
{% endif %}
{% if group %}
        coalesce(members.{{ group }}, '') as budget_group,
{% endif %}
{% for model in models %}
        p_{{ model }},
{% endfor %}
{% if value %}
        -- An unknown value counts as nothing: no budget is spent on a guess.
        coalesce(ranked.{{ value.source }}, 0) * {{ settings.value_factor | float | literal }} as value,
        ranked.{{ value.source }} is null as lacks_value
{% else %}
        cast(null as double) as value,
        false as lacks_value
{% endif %}
    from {{ table | identifier }} as ranked
{% if household or group %}
    inner join {{ members | identifier }} as members on ranked.subscriber_id = members.id
{% endif %}
),

-- The lowest precedence is the reason that is counted.
objections as (
    select subscriber_id, 1 as precedence from known_leavers where month = {{ month | literal }}
    union all
    select subscriber_id, case when churned then 1 else 2 end from outcomes
    where month = {{ month | literal }} {{ "and churned" if is_too_late }}
{% if is_local %}
    union all
    select subscriber_id, 1 from set_aside where month = {{ month | literal }}
{% endif %}
{% if do_not_contact %}
    union all
    select id, 3 from {{ do_not_contact | identifier }}
{% endif %}
{% if cooling_months %}
    union all
    select subscriber_id, 4 from contacts where month in ({{ cooling_months | map("literal") | join(", ") }})
{% endif %}
{% if delivered_months %}
    union all
    select subscriber_id, 4 from selections
    where not is_control and month in ({{ delivered_months | map("literal") | join(", ") }})
{% endif %}
{% if open_months %}
    union all
    -- Both groups wait, reached or not. Otherwise a later list's calls would count as the earlier list's effect.
    select subscriber_id, 5 from selections
    where month in ({{ open_months | map("literal") | join(", ") }})
{% endif %}
),

exclusions as (
    select subscriber_id, min(precedence) as precedence
    from objections
    group by subscriber_id
),

candidates as (
    select
        subscribers.subscriber_id,
        {{ "unit," if household }}
        {{ "budget_group" if group else "''" }} as budget_group,
        cast(case when is_eligible then coalesce(exclusions.precedence, 0) else 6 end as tinyint) as exclusion,
        churn_probability,
        value,
        lacks_value,
{% for model in models %}
        {{ merit("p_" ~ model) }} as merit_{{ model }},
{% endfor %}
        {{ merit("churn_probability") }} as merit
    from subscribers
    left join exclusions on subscribers.subscriber_id = exclusions.subscriber_id
)

{% if household %}
-- A household rests as a whole, and else is listed by its line of most merit.
select * replace (
    cast(case
        when exclusion > 0 then exclusion
        when unit in (select unit from subscribers inner join objections using (subscriber_id) where precedence in (4, 5))
            then 4
        when row_number() over (partition by unit order by exclusion > 0, merit desc, subscriber_id) > 1 then 7
        else 0
    end as tinyint) as exclusion
)
{% else %}
select *
{% endif %}
from candidates
