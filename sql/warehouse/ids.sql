{% import "reading/conversions.sql" as convert %}

{% macro faults(table) %}
-- One row: how many ids are blank, repeated, or rounded by a spreadsheet, with one of each.
with ids as (
    select
        id,
        count(*) as copies,
        regexp_full_match(id, '\d([.,]\d+)?[eE]\+\d+') as is_rounded
    from {{ table | identifier }}
    group by id
)

select
    count(id) as ids,
    coalesce(sum(copies) filter (id is null), 0)::bigint as blank,
    count(id) filter (is_rounded) as rounded,
    min(id) filter (is_rounded) as rounded_id,
    count(id) filter (copies > 1) as repeated,
    min(id) filter (copies > 1) as repeated_id
from ids
{% endmacro %}

{% macro lines(cells, id) %}
-- One row for each of the first two lines that hold an id.
select line
from (
    {{ cells }}
)
where id is not distinct from {{ id | literal }}
order by line
limit 2
{% endmacro %}

{% macro recurring(parts) %}
-- One row: the share of rows whose id stands under more than one year and month.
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

{% macro respelt(earlier, arrived) %}
-- One row: how many ids are gone, while one that differs only in zeros or letter case is new.
{% set loose = "lower(regexp_replace(id, '^0+|\\.0+$', '', 'g'))" %}
with gone as (
    select id, {{ loose }} as loose from {{ earlier | identifier }} anti join {{ arrived | identifier }} using (id)
),

new as (
    select id, {{ loose }} as loose from {{ arrived | identifier }} anti join {{ earlier | identifier }} using (id)
)

select
    count(distinct gone.id) as respelt,
    (select count(*) from gone) as gone,
    min([gone.id, new.id]) as example
from gone
inner join new using (loose)
{% endmacro %}

{% macro meeting(rows, condition, columns) %}
-- One row for each subscriber who meets a user's condition, which `conditions.py` has written.
select {{ columns | join(", ") }} from {{ rows }} as subscribers where {{ condition }}
{% endmacro %}
