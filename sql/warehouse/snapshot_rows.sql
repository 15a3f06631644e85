-- One row for each subscriber of each snapshot, as models see it: a date is the days before the month's end.
{% from "reading/conversions.sql" import within %}
{% for snapshot in snapshots %}
{{ "union all" if not loop.first }}
select
    {{ snapshot.name | literal }}::varchar as snapshot,
    {{ snapshot.month | literal }}::varchar as month,
    {{ carried | join(", ") }},
    {% for source, type in types.items() %}
    {% if type == "date" %}
    date_diff('day', {{ source }}, last_day(({{ snapshot.month | literal }} || '-01')::date))::double as {{ source }},
    {% elif ranges.get(source) %}
    {{ within(source, ranges[source]) }} as {{ source }},
    {% else %}
    {{ source }},
    {% endif %}
    {% endfor %}
from (
    {{ snapshot.select }}
)
{% endfor %}
