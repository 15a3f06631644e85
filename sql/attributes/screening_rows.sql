{% from "models/sample.sql" import hash_bound %}

{% macro count(label, table) %}
-- One row: the number of labelled rows.
select count({{ label | identifier }}) as "rows"
from {{ table | identifier }}
{% endmacro %}

{% macro sample(id, label, sources, table, share) %}
-- One row for each labelled row of a fixed share of the subscribers, who are split into two folds for cross-validation.
with hashed as (
    select
        {{ id | identifier }} as id,
        {{ label | identifier }}::integer as label,
        md5('screening ' || {{ id | identifier }}) as hash_text,
        {{ sources | map("identifier") | join(", ") }}
    from {{ table | identifier }}
    where {{ label | identifier }} is not null
)

select
    * exclude (hash_text),
    (right(hash_text, 1) < '8')::integer as fold
from hashed
where hash_text < {{ hash_bound(share) }}
{% endmacro %}

{% macro cardinality(source, table, label) %}
-- One row: whether a column has none, one or more values among all labelled rows.
{% set value = source | identifier %}
select
    case when count({{ value }}) = 0 then 0 when min({{ value }}) = max({{ value }}) then 1 else 2 end as "values",
    count({{ value }}) < count(*) as has_missing
from {{ table | identifier }}
where {{ label | identifier }} is not null
{% endmacro %}

{% macro subscribers(sample, sources) %}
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
    from {{ sample | identifier }}
    group by id
)
{% endmacro %}
