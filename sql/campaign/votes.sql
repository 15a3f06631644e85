-- One row for each subscriber with a vote. A model votes for all whom it ranks at or above its last
-- place among those of its group who may be contacted.
-- The blend breaks a model's ties, and the id the blend's.
{% from "campaign/macros.sql" import by_key %}
with
{% for model in models %}
last_{{ model }} as (
    select merit_{{ model }} as own, merit, subscriber_id, budget_group
    from {{ candidates | identifier }}
    {% if is_grouped %}
    where exclusion = 0
    qualify row_number() over (partition by budget_group order by own desc, merit desc, subscriber_id)
        = {{ by_key("budget_group", places) }}
    {% else %}
    {% set count = places.values() | sum %}
    where exclusion = 0 and {{ count }} > 0
    order by own desc, merit desc, subscriber_id
    limit 1 offset {{ [count - 1, 0] | max }}
    {% endif %}
),

{% endfor %}
ballots as (
    select
        candidates.subscriber_id,
{% for model in models %}
        case
            when candidates.merit_{{ model }} <> last_{{ model }}.own then candidates.merit_{{ model }} > last_{{ model }}.own
            when candidates.merit <> last_{{ model }}.merit then candidates.merit > last_{{ model }}.merit
            else candidates.subscriber_id <= last_{{ model }}.subscriber_id
        end as by_{{ model }}{{ "," if not loop.last }}
{% endfor %}
    from {{ candidates | identifier }} as candidates
{% for model in models %}
    inner join last_{{ model }} on candidates.budget_group = last_{{ model }}.budget_group
{% endfor %}
)

select
    subscriber_id,
    {% for model in models %}cast(by_{{ model }} as integer){{ " + " if not loop.last }}{% endfor %} as votes,
    by_c45
from ballots
where {% for model in models %}by_{{ model }}{{ " or " if not loop.last }}{% endfor %}

