{% macro faults(table) %}
-- One row: how many ids are blank, repeated, or rounded by a spreadsheet, with one of each.
with ids as (
    select
        id,
        count(*) as occurrences,
        regexp_full_match(id, '\d([.,]\d+)?[eE]\+\d+') as is_rounded
    from {{ table | identifier }}
    group by id
)

select
    coalesce(sum(occurrences) filter (id is null), 0)::bigint as blank,
    count(id) filter (is_rounded) as rounded,
    min(id) filter (is_rounded) as rounded_id,
    count(id) filter (occurrences > 1) as repeated,
    min(id) filter (occurrences > 1) as repeated_id
from ids
{% endmacro %}

{% macro count_faults(table) %}
-- One row: how many ids are blank or repeated.
select count(*) - count(id) as blank, count(id) - count(distinct id) as repeated from {{ table | identifier }}
{% endmacro %}

{% macro meeting(rows, condition, columns) %}
-- One row for each subscriber who meets a user's condition, which `conditions.py` has written.
select {{ columns | join(", ") }} from {{ rows }} as subscribers where {{ condition }}
{% endmacro %}
