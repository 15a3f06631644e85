{% macro flagged_scores(select, month, waiting) %}
-- One row for each row of a scores file, with whether the subscriber is a target or a control.
select
    scored.*,
    scored.subscriber_id in (
        select subscriber_id from selections
        where month = {{ month | literal }} and not is_control and is_withdrawn is null
    ) as is_target,
    scored.subscriber_id in (
        select subscriber_id from selections
        where is_control and month in ({{ ([month] + waiting) | map("literal") | join(", ") }})
    ) as is_control
from (
    {{ select }}
) as scored
{% endmacro %}

{% macro delivered(select, id, names, month, texts) %}
-- One row for each delivered row. An undated extract's name is its month, so that a later delivery replaces it.
select
    cast({{ id | identifier }} as varchar)
{% for name in names %}
    {% if name == "month" %}
    , {{ month | literal }}
    {% elif name in texts %}
    , cast({{ name | identifier }} as varchar)
    {% else %}
    , {{ name | identifier }}
    {% endif %}
{% endfor %}
from (
    {{ select }}
)
{% endmacro %}
