-- One row for each id on the lists. The apostrophe that our own CSV puts before a formula is not part of it.
{% import "reading/conversions.sql" as convert %}
with cells as (
{% for list in lists %}
    {{ "union all" if not loop.first }}
    select {{ list.id }} as cell
    from read_parquet({{ list.path | literal }})
    {% if list.left %}
    where {{ list.label }} in ({{ list.left | map("literal") | join(", ") }})
    {% endif %}
    union all
    select {{ list.first_id | literal }}
{% endfor %}
),

ids as (
    select {{ convert.exact_id("cell") }} as id
    from cells
)

select distinct if(starts_with(id, '''') and regexp_matches(id[2:], {{ formula | literal }}), id[2:], id) as id
from ids
where id is not null
