{% from "tree/macros.sql" import word_list %}

{% macro renamed(cases) %}
-- One row for each case of the caller's table that has any weight, under the column names that the other queries use.
select
    {% for column in cases.columns %}
    {% if column.is_numeric %}
    cast({{ column.source | identifier }} as double) as value_{{ loop.index0 }},
    {% else %}
    {{ column.source | identifier }} as value_{{ loop.index0 }},
    {% endif %}
    {% endfor %}
    cast({{ cases.label | identifier }} as smallint) as label,
    {{ cases.position | identifier if cases.position else "0" }} as position,
    {{ "cast(%s as double)" % (cases.weight | identifier) if cases.weight else "1e0" }} as weight,
    {{ "coalesce(%s, false)" % (cases.held_out | identifier) if cases.held_out else "false" }} as held_out
from {{ cases.table | identifier }}
{% if cases.weight %}
where {{ cases.weight | identifier }} > 0
{% endif %}
{% endmacro %}

{% macro totals(source) %}
-- One row: the size of the whole table, unlabelled cases included.
select count(*) as count_rows, coalesce(sum(weight), 0e0) as weight
from {{ source }}
{% endmacro %}

{% macro at_roots(filters, words, encoded) %}
-- One row for each case and each node that it starts at. `filters` maps a node to a condition.
{% for node, condition in filters.items() %}
select {{ node }} as node, label, weight, {{ word_list(words) }} from {{ encoded }} where {{ condition }}
{{ "union all" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro class_weights(cases) %}
-- One row for each node and class.
select node, label, sum(weight) as weight from {{ cases }} group by node, label
{% endmacro %}
