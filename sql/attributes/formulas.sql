{% macro computed(table, carried, columns, sql) %}
-- One row for each row of the table, with its attributes. `sql` has the expression of each that is a formula.
select
    {{ carried | join(", ") }},
{% for column in columns %}
    {% if column.source in sql %}
    cast({{ sql[column.source] }} as {{ "double" if column.is_numeric else "varchar" }}) as {{ column.source }},
    {% else %}
    {{ column.source }},
    {% endif %}
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{# The user's table, with a column for each formula. The offset stops PostgreSQL from computing one again at each use. #}
{% macro exported(table, computed, dialect) -%}
(
select
scored.*,
{% for name, sql in computed.items() %}
{{ sql }} as {{ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ table }} scored{{ " offset 0" if dialect == "postgres" }}
)
{%- endmacro %}

{# A double without its fraction. One that is too large for an integer has no fraction. #}
{% macro truncated(number, dialect) -%}
{% if dialect in ("sqlite", "spark") -%}
case when abs({{ number }}) < 1e18 then cast({{ number }} as bigint) else {{ number }} end
{%- else -%}
trunc({{ number }})
{%- endif %}
{%- endmacro %}

{# PostgreSQL stops the query if a double overflows or underflows, so the operation is first tried on exact numbers. #}
{% macro in_range(left, operator, right) -%}
{% set size = "abs(l::numeric %s r::numeric)" % operator %}
(select case when {{ size }} < 1e-323 then 0 when {{ size }} < 1.79769313486e308 then l {{ operator }} r end
from (select ({{ left }})::float8 as l, ({{ right }})::float8 as r offset 0) operands)
{%- endmacro %}
