{% macro count(label, table) %}
-- One row: the number of labelled rows.
select count({{ label | identifier }}) as "rows"
from {{ table | identifier }}
{% endmacro %}

{% macro sample(id, label, sources, table, share) %}
-- One row for each labelled row of a fixed share of the subscribers, who fall into two folds.
with drawn as (
    select
        {{ id | identifier }} as id,
        {{ label | identifier }}::integer as label,
        md5('screening ' || {{ id | identifier }}) as draw,
    {% for source in sources %}
        {{ source | identifier }},
    {% endfor %}
    from {{ table | identifier }}
    where {{ label | identifier }} is not null
)

select
    * exclude (draw),
    (right(draw, 1) < '8')::integer as fold
from drawn
where draw < '{{ "%012x" % (share * 16 ** 12) | int if share < 1 else "g" }}'
{% endmacro %}

{% macro variety(source, table, label) %}
-- One row: whether a column has none, one or more values among all labelled rows.
{% set value = source | identifier %}
select
    case when count({{ value }}) = 0 then 0 when min({{ value }}) = max({{ value }}) then 1 else 2 end as "values",
    count({{ value }}) < count(*) as has_missing
from {{ table | identifier }}
where {{ label | identifier }} is not null
{% endmacro %}

{% macro subscribers(sources) %}
-- One row: for each column, the subscribers of the sample who have a value in it.
select
{% for source in sources %}
    count_if({{ source | identifier }})::bigint as {{ source | identifier }},
{% endfor %}
from (
    select
    {% for source in sources %}
        bool_or({{ source | identifier }} is not null) as {{ source | identifier }},
    {% endfor %}
    from screened
    group by id
)
{% endmacro %}
