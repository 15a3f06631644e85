-- One row for each subscriber of a snapshot. A column whose type the user has since corrected is text again.
select
    id,
    label,
{% for column in conversions %}
    {% if column.source not in stored %}
    null::varchar
    {% elif stored[column.source].type in (column.type, "category") %}
    {{ column.source }}
    {% else %}
    coalesce(
        regexp_replace({{ column.source }}::varchar, '\.0$', ''),
        {{ column.source ~ "_stray" if stored[column.source].has_strays else "null" }}
    )
    {% endif %}
    as {{ column.source }},
{% endfor %}
from {{ table | identifier }}
