{% import "reading/conversions.sql" as convert %}

{% macro store_part(is_first, table, select) %}
-- One row stored for each subscriber of a part.
{% if is_first %}
create table {{ table | identifier }} as
{% else %}
insert into {{ table | identifier }} by name
{% endif %}
{{ select }}
{% endmacro %}

{% macro label_changes(stored, incoming) %}
-- One row: how the labels of a new copy of a snapshot differ from the stored ones.
select
    count(*) filter (stored.label is null and incoming.label is not null) as added,
    count(*) filter (stored.label is not null and incoming.label is null) as removed,
    count(*) filter (stored.label <> incoming.label) as changed
from {{ stored | identifier }} as stored
inner join {{ incoming | identifier }} as incoming using (id)
{% endmacro %}

{% macro keep_labels(incoming, stored) %}
-- One row changed for each label that the stored snapshot has and its new copy lacks.
update {{ incoming | identifier }} as incoming
set label = stored.label
from {{ stored | identifier }} as stored
where stored.id = incoming.id and incoming.label is null and stored.label is not null
{% endmacro %}

{% macro lines_of_id(cells, id) %}
-- One row for each of the first two lines that hold an id.
select line
from (
    {{ cells }}
)
where id is not distinct from {{ id | literal }}
order by line
limit 2
{% endmacro %}

{% macro conflicting_id(cells, fields) %}
-- One row: an id whose rows differ from each other, or null if every repeated row is an exact copy.
with digests as (
    select id, hash(id{% for field in fields %}, {{ field }}{% endfor %}) as digest
    from (
        {{ cells }}
    )
),

conflicts as (
    select id from digests group by id having min(digest) <> max(digest)
)

select min(id) as id from conflicts
{% endmacro %}

{% macro recurring_ids(parts) %}
-- One row: the share of rows whose id occurs in more than one month.
with ids as (
    select count(*) as count_rows, count(distinct month) > 1 as recurs
    from (
    {% for path, id, fields in parts %}
        {{ "union all" if not loop.first }}
        select {{ id }} as id, {{ convert.month_cell(fields) }} as month from read_parquet({{ path | literal }})
    {% endfor %}
    )
    where id is not null
    group by id
)

select coalesce(sum(count_rows) filter (recurs) / sum(count_rows), 0) as share from ids
{% endmacro %}
