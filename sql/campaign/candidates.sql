-- One row for each of the month's subscribers: why they may not be contacted, if so, and their merit
-- by the blend and by each model. Merit is the probability of leaving, or the expected profit.
{% macro merit(probability) %}
{% if value %}
{{ settings.acceptance_rate | float | literal }} * ({{ probability }} * value - {{ settings.offer_cost | float | literal }}) - {{ settings.contact_cost | float | literal }}
{%- else %}
{{ probability }}
{%- endif %}
{% endmacro %}
with subscribers as (
    select
        subscriber_id,
        churn_probability,
        is_eligible,
{% for model in models %}
        p_{{ model }},
{% endfor %}
{% if value %}
        -- An unknown value counts as nothing: no budget is spent on a guess.
        coalesce({{ value.source | identifier }}, 0) * {{ settings.value_months | float | literal }} as value,
        {{ value.source | identifier }} is null as lacks_value
{% else %}
        cast(null as double) as value,
        false as lacks_value
{% endif %}
    from {{ table | identifier }}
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
{% if open_months %}
    union all
    select subscriber_id, 5 from selections
    where is_control and month in ({{ open_months | map("literal") | join(", ") }})
{% endif %}
),

exclusions as (
    select subscriber_id, min(precedence) as precedence
    from objections
    group by subscriber_id
)

select
    subscribers.subscriber_id,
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
