-- One row for each subscriber of a new scoring.
{% from "models/fold.sql" import fold %}
{% macro has_outcome(month) -%}
id in (select subscriber_id from outcomes where month = {{ month | literal }})
{%- endmacro %}
with unseen as (
    select subscriber_id from {{ weights | identifier }} where month = {{ trained_as | literal }} and weight = 0
),

flagged as (
    select
        *,
        {{ "true" if is_all_known else has_outcome(snapshot.name) }} as was_known,
        {% if trained_as is none %}
        false
        {% else %}
        {{ "true" if is_all_learnt else has_outcome(trained_as) }}
        and id not in (select subscriber_id from unseen)
        {% if holds_out and units %}
        and id in (select id from {{ units | identifier }} where {{ fold("unit") }} <> 'test')
        {% elif holds_out %}
        and {{ fold("id") }} <> 'test'
        {% endif %}
        {% endif %}
        as seen_in_training
    from {{ ranked | identifier }}
)

select
    {{ scoring_id }} as scoring_id,
    id as subscriber_id,
    rank,
    rule_id,
    seen_in_training,
    was_known,
    {{ "id in (select id from %s)" % (eligible | identifier) if eligible else "cast(null as boolean)" }} as is_eligible,
    {{ probabilities | join(", ") }}
from flagged
