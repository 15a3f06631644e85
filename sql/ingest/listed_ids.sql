-- One row for each id on the lists, and its label.
{% import "reading/conversions.sql" as convert %}
with cells as (
{% for list in lists %}
    {{ "union all" if not loop.first }}
    select {{ list.id }} as cell, {{ convert.label(list.label, list.labels) if list.label else 1 }} as label,
        {{ convert.category(convert.tidy(list.reason)) if list.reason else "null::varchar" }} as reason
    from read_parquet({{ list.path | literal }})
    union all
    select {{ list.first_id | literal }}, 1, null
{% endfor %}
),

ids as (
    select {{ convert.exact_id("cell") }} as id, label, reason
    from cells
)

select {{ convert.unescaped("id", formula) }} as id, label, min(reason) as reason
from ids
where id is not null and label is not null
group by all
