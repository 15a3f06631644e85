{% macro nominal(attributes, source) %}
-- One row for each value that a nominal attribute takes.
{% for attribute in attributes %}
select distinct {{ attribute }} as attribute, cast(value_{{ attribute }} as varchar) as value
from {{ source }}
where value_{{ attribute }} is not null
{{ "union all" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro numeric(attributes, source) %}
-- One row for each value that a numeric attribute takes, with its rank as its code.
with distinct_values as (
    {% for attribute in attributes %}
    select {{ attribute }} as attribute, value_{{ attribute }} as value, min(position) as first_position
    from {{ source }}
    where value_{{ attribute }} is not null
    group by value_{{ attribute }}
    {{ "union all" if not loop.last }}
    {% endfor %}
)

select
    attribute,
    value,
    first_position,
    cast(row_number() over (partition by attribute order by value) as integer) as code
from distinct_values
{% endmacro %}

{% macro close(values) %}
-- One row for each value that has larger ones within 1e-5, which C4.5 will not cut between.
with neighbours as (
    select
        attribute,
        code,
        max(code) over (
            partition by attribute order by value range between current row and 1e-5 following
        ) as last_close_code
    from {{ values }}
)

select attribute, code, last_close_code from neighbours where last_close_code > code
{% endmacro %}

{% macro code_counts(table) %}
-- One row for each attribute that has rows in the table.
select attribute, count(*) as count_codes from {{ table }} group by attribute
{% endmacro %}
