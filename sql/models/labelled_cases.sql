-- One row for each subscriber and month that may be learnt from or judged on: the outcome is known, they
-- are eligible, and no contact has tampered with it.
{% from "models/fold.sql" import fold %}
{% set joined_months = months | reject("in", own_label_months) | list %}
with later_outcomes as (
    select month, subscriber_id, churned
    from outcomes
    where month in ({{ joined_months | map("literal") | join(", ") or "null" }})
),

cases as (
    select
        subscribers.snapshot,
        subscribers.id,
        {% for source in sources %}
        subscribers.{{ source }},
        {% endfor %}
        -- A month that carries its own labels is spared the join with millions of ids.
        case
            when subscribers.snapshot in ({{ own_label_months | map("literal") | join(", ") or "null" }})
                then subscribers.label
            else cast(later_outcomes.churned as tinyint)
        end as churned,
        coalesce(weights.weight, 1) as weight,
        {{ "units.unit," if units }}
        {{ fold("units.unit" if units else "subscribers.id") }} as fold
    from {{ subscribers | identifier }} as subscribers
    {% if units %}
    inner join {{ units | identifier }} as units on subscribers.snapshot = units.snapshot and subscribers.id = units.id
    {% endif %}
    {% if eligible %}
    semi join {{ eligible | identifier }} as eligible on subscribers.snapshot = eligible.snapshot and subscribers.id = eligible.id
    {% endif %}
    left join later_outcomes
        on subscribers.snapshot = later_outcomes.month and subscribers.id = later_outcomes.subscriber_id
    left join {{ weights | identifier }} as weights
        on subscribers.snapshot = weights.month and subscribers.id = weights.subscriber_id
)

select *, fold = 'test' as is_tested
from cases
where churned is not null and weight > 0
{% if only_fold %}
    and fold = {{ only_fold | literal }}
{% endif %}
