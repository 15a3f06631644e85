-- One row for each of the month's subscribers: why they may not be contacted, if so, and their merit
-- by the blend and by each member. Merit is the probability of leaving, or the expected profit.
{% from "campaign/macros.sql" import excluded, months_counted %}
{% macro merit(probability) %}
{% if value %}
{{ settings.acceptance_rate | float | literal }} * ({{ probability }} * value - {{ settings.mean_offer_cost | float | literal }}) - {{ settings.contact_cost | float | literal }}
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
        coalesce('household ' || extract_rows.{{ household }}, subscriber_id) as unit,
{% endif %}
{% if group %}
        coalesce(extract_rows.{{ group }}, '') as budget_group,
{% endif %}
{% for member in members %}
        p_{{ member }},
{% endfor %}
{% if value %}
        -- An unknown value counts as nothing: no budget is spent on a guess.
        coalesce(ranked.{{ value.source }}, 0) * {{ months_counted(settings, month | literal, "ranked.subscriber_id") }} as value,
        ranked.{{ value.source }} is null as lacks_value
{% else %}
        cast(null as double) as value,
        false as lacks_value
{% endif %}
    from {{ table | identifier }} as ranked
{% if extract %}
    inner join ({{ extract }}) as extract_rows on ranked.subscriber_id = extract_rows.id
{% endif %}
),

exclusion_reasons as (
    select subscriber_id, {{ excluded.leavers }} as code from known_leavers where month = {{ month | literal }}
    union all
    select subscriber_id, case when churned then {{ excluded.leavers }} else {{ excluded.stayers }} end from outcomes
    where month = {{ month | literal }} {{ "and churned" if is_too_late }}
    union all
    select subscriber_id, {{ excluded.leavers }} from set_aside where month = {{ month | literal }}
{% if do_not_contact %}
    union all
    select id, {{ excluded.do_not_contact }} from {{ do_not_contact | identifier }}
{% endif %}
{% if cooling_months %}
    union all
    select subscriber_id, {{ excluded.cooling_off }} from contacts where month in ({{ cooling_months | map("literal") | join(", ") }})
{% endif %}
{% if delivered_months %}
    union all
    select subscriber_id, {{ excluded.cooling_off }} from selections
    where not is_control and month in ({{ delivered_months | map("literal") | join(", ") }})
{% endif %}
{% if open_months %}
    union all
    -- Targets and controls both wait. Otherwise a later list's calls would count as the earlier list's effect.
    select subscriber_id, {{ excluded.awaiting_outcome }} from selections
    where month in ({{ open_months | map("literal") | join(", ") }})
{% endif %}
),

-- Of several reasons, the one with the lowest code counts.
exclusions as (
    select subscriber_id, min(code) as code
    from exclusion_reasons
    group by subscriber_id
),

candidates as (
    select
        subscribers.subscriber_id,
        {{ "unit," if household }}
        {{ "budget_group" if group else "''" }} as budget_group,
        cast(case when is_eligible then coalesce(exclusions.code, 0) else {{ excluded.ineligible }} end as tinyint) as exclusion,
        churn_probability,
        value,
        lacks_value,
{% for member in members %}
        {{ merit("p_" ~ member) }} as merit_{{ member }},
{% endfor %}
        {{ merit("churn_probability") }} as merit
    from subscribers
    left join exclusions on subscribers.subscriber_id = exclusions.subscriber_id
)

{% if household %}
-- A household cools off as a whole. Otherwise only its line with the highest merit may be listed.
select
    * exclude (exclusion),
    cast(case
        when exclusion > 0 then exclusion
        when unit in (
            select unit from subscribers inner join exclusion_reasons using (subscriber_id)
            where code in ({{ excluded.cooling_off }}, {{ excluded.awaiting_outcome }})
        ) then {{ excluded.cooling_off }}
        when row_number() over (partition by unit order by exclusion > 0, merit desc, subscriber_id) > 1
            then {{ excluded.second_lines }}
        else 0
    end as tinyint) as exclusion
{% else %}
select *
{% endif %}
from candidates
