{% macro predicted(table, keys, leaf, effects) %}
-- One row for each row of a table: its leaf, and the fall in its chance of leaving under each offer.
select
    {% for key in keys %}
    {{ key | identifier }},
    {% endfor %}
    {% for effect in effects %}
    {{ effect }} as effect_{{ loop.index0 }},
    {% endfor %}
    {{ leaf }} as leaf
from {{ table | identifier }}
{% endmacro %}

{% macro exported(table, columns) %}
-- One row for each subscriber, with the uplift tree's leaf and each offer's fall in the chance of leaving.
select
scored.*,
{% for name, expression in columns.items() %}
{{ expression }} as {{ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ table }} scored
{% endmacro %}
