{% macro cases(columns, floats, weight, held_out, classes, label, table) %}
-- One row for each row of a user's table, with NaN as null and the label as its class's position.
select
    {% for column in columns %}
    {% set name = column.name | identifier %}
    {% if column.is_numeric and column.name in floats %}
    case when not isnan({{ name }}) then {{ name }} end as {{ column.source }},
    {% elif column.is_numeric or column.values == (false, true) %}
    {{ name }} as {{ column.source }},
    {% else %}
    cast({{ name }} as varchar) as {{ column.source }},
    {% endif %}
    {% endfor %}
    {{ weight | identifier if weight else "1" }} as weight,
    {{ held_out | identifier if held_out else "false" }} as held_out,
    case {% for class in classes %}when {{ label | identifier }} = {{ class | literal }} then {{ loop.index0 }} {% endfor %}end as label
from {{ table | identifier }}
{% endmacro %}

{% macro labels(label, table, limit) %}
-- One row for each label that a user's table holds, up to a bound.
select distinct {{ label | identifier }} as label
from {{ table | identifier }}
where {{ label | identifier }} is not null
limit {{ limit }}
{% endmacro %}
