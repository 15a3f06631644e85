-- One row for each subscriber of a snapshot. A column whose type the user has since corrected is text again.
select
    id,
    label,
{% for column in columns %}
    {% if column.stored is none %}
    null::varchar
    {% elif column.stored.type in (column.type, "category") %}
    {{ column.source }}
    {% else %}
    coalesce(
        regexp_replace({{ column.source }}::varchar, '\.0$', ''),
        {{ column.source ~ "_stray" if column.stored.has_strays else "null" }}
    )
    {% endif %}
    as {{ column.source }},
{% endfor %}
from {{ table | identifier }}
