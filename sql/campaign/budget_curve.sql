-- One row for each thin band of the list's targets (part 0), and then of the others who may be contacted (part 1),
-- in calling order. Bands of the benefit's logarithm save a sort of all subscribers.
{% from "campaign/macros.sql" import by_key %}
{% from "campaign/strategies/macros.sql" import is_kept_for_random_offers with context %}
with others as (
    select
        subscriber_id,
        churn_probability,
{% if policy.advice %}
    {% for name in ("gain", "effect", "cost") %}
        case when has_advice and not {{ is_kept_for_random_offers }} then best_{{ name }} else random_{{ name }} end as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
{% else %}
        merit as gain,
        cast(null as double) as effect,
        cast(null as double) as cost
{% endif %}
    from ({% include "campaign/available.sql" %}) as available
    where {{ by_key("budget_group", candidates.budgets) }} > 0
),

banded as (
    select
        subscriber_id,
        0 as part,
        cast(floor((position - 1) * 5000 / count_all) as bigint) as band,
        cast(0 as bigint) as risk_band,
        churn_probability,
        expected_effect as effect,
        expected_cost as cost
    from {{ selected | identifier }}
    where not is_control
    union all
    select
        subscriber_id,
        1 as part,
        cast(floor(200 * ln(1 + 1000 * abs(gain))) * case when gain > 0 then -1 else 1 end as bigint) as band,
        cast(floor(20 * (1 - churn_probability)) as bigint) as risk_band,
        churn_probability,
        effect,
        cost
    from others
)

{% from "campaign/macros.sql" import months_counted %}
{% set value = "valued.%s * %s" % (source, months_counted(settings, month | literal, "banded.subscriber_id")) if values else "cast(0 as double)" %}
select
    part,
    count(*) as subscribers,
    fsum(churn_probability) as leavers,
    coalesce(fsum(churn_probability * {{ value }}), 0) as value_at_risk,
    coalesce(fsum(effect), 0) as kept,
    coalesce(fsum(effect * {{ value }}), 0) as value_kept,
    coalesce(fsum(cost), 0) as cost
from banded
{% if values %}
left join ({{ values }}) as valued on banded.subscriber_id = valued.id
{% endif %}
group by part, band, risk_band
order by part, band, risk_band
