{% macro named(table, id_name, columns, end) %}
-- One row for each subscriber, under the names that people and models know. Days before the month's end become dates again.
select
    id as {{ id_name | identifier }},
{% for source, name, is_date in columns %}
    {{ ("date '%s' - %s::integer" % (end, source) if end else "null::date") if is_date else source }} as {{ name | identifier }},
{% endfor %}
from {{ table | identifier }}
order by 1
{% endmacro %}

{% macro side_by_side(tables) %}
-- One row for each subscriber of each snapshot, with the attributes of all the tables.
select
{% for table in tables %}
    {{ table | identifier }}.* {{ "exclude (snapshot, month, id, label)" if not loop.first }},
{% endfor %}
from {{ tables[0] | identifier }}
{% for table in tables[1:] %}
inner join {{ table | identifier }} using (snapshot, id)
{% endfor %}
{% endmacro %}
