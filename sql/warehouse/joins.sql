{% macro create_view(view, own, parts, sources) %}
-- One row for each subscriber of a snapshot, with the columns of the joined tables.
create view {{ view | identifier }} as
select
    own.*,
{% for part in parts %}
    {% set alias = "part_%d" % loop.index %}
    {% for field, column in part.columns.items() %}
    {% if not part.table %}
    null::{{ {"number": "double", "date": "date"}.get(column.type, "varchar") }}
    {% elif column.type == "date" and part.known_through %}
    case when {{ alias }}.{{ field }} <= date '{{ part.known_through }}' then {{ alias }}.{{ field }} end
    {% else %}
    {{ alias }}.{{ field }}
    {% endif %}
    as {{ sources[column.name] }},
    {% if column.has_strays %}
    {{ "%s.%s_stray" % (alias, field) if part.table else "null::varchar" }} as {{ sources[column.name] }}_stray,
    {% endif %}
    {% endfor %}
{% endfor %}
from {{ own | identifier }} as own
{% for part in parts %}
{% if part.table %}
left join {{ part.table | identifier }} as part_{{ loop.index }} on own.id = part_{{ loop.index }}.id
{% endif %}
{% endfor %}
{% endmacro %}

{% macro drop_view(view) %}
-- Drops a view that `create_view` created.
drop view {{ view | identifier }}
{% endmacro %}
