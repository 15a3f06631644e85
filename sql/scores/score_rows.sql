-- One row for each subscriber of a new scoring.
{% from "models/split.sql" import set_of %}
{% macro has_outcome(month) -%}
id in (select subscriber_id from outcomes where month = {{ month | literal }})
{%- endmacro %}
select
    {{ scoring_id }} as scoring_id,
    id as subscriber_id,
    rank,
    rule_id,
    {% if overlap.trained_as is none %}
    false
    {% else %}
    {{ "true" if overlap.is_all_labelled else has_outcome(overlap.trained_as) }}
    and id not in (select subscriber_id from {{ weights | identifier }} where month = {{ overlap.trained_as | literal }} and weight = 0)
    {% if overlap.holds_out and units %}
    and id in (select id from {{ units | identifier }} where {{ set_of("unit") }} <> 'test')
    {% elif overlap.holds_out %}
    and {{ set_of("id") }} <> 'test'
    {% endif %}
    {% endif %}
    as seen_in_training,
    {{ "true" if overlap.is_all_known else has_outcome(overlap.month) }} as was_known,
    {{ "id in (select id from %s)" % (eligible | identifier) if eligible else "cast(null as boolean)" }} as is_eligible,
    churn_probability,
    [{% for member in members %}p_{{ member }}{{ ", " if not loop.last }}{% endfor %}] as member_probabilities
from {{ ranked | identifier }}
