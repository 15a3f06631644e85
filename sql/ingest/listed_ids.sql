-- One row for each id on the lists, and its label. The apostrophe that our own CSV puts before a formula is not part of it.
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

select if(starts_with(id, '''') and regexp_matches(id[2:], {{ formula | literal }}), id[2:], id) as id, label, min(reason) as reason
from ids
where id is not null and label is not null
group by all
