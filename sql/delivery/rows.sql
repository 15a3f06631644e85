{% macro marked_scores(select, month, waiting) %}
-- One row for each row of a scores file, with whether the subscriber is to be called, or to be left alone.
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

{% macro sent(select, id, names, month, texts) %}
-- One row for each that is delivered. An undated extract's name stands for its month, so that it can be replaced.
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
