-- One row for each subscriber, under the names that people and models know. A date is a date again.
select
    id as {{ id_name | identifier }},
{% for source, name, is_date in columns %}
    {{ ("date '%s' - %s::integer" % (end, source) if end else "null::date") if is_date else source }} as {{ name | identifier }},
{% endfor %}
from {{ table | identifier }}
order by 1
