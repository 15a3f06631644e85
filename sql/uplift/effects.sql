{% macro exported(table, columns) %}
-- One row for each subscriber, with the uplift tree's leaf and each offer's fall in the chance of leaving.
select
scored.*,
{% for name, expression in columns.items() %}
{{ expression }} as {{ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ table }} scored
{% endmacro %}
