{% macro with_period(table, now) %}
-- One row for each case. There are two periods: the month `now`, and the months before it.
select *, snapshot = {{ now | literal }} as is_now from {{ table | identifier }}
{% endmacro %}

{% macro sample(table, before, now) %}
-- One row for each case of a fixed share of each period. The sample depends on neither row order nor outcome.
select *
from {{ table | identifier }}
where hash(id || snapshot) % 1000000 < 1000000 * case when is_now then {{ now | literal }} else {{ before | literal }} end
{% endmacro %}

{% macro filled(table, columns) %}
-- One row: whether each column has a value in every month.
select {% for column in columns %}bool_and({{ column.source }} > 0) as {{ column.source }}, {% endfor %}

from (
    select {% for column in columns %}count({{ column.source }}) as {{ column.source }}, {% endfor %}

    from {{ table | identifier }}
    group by snapshot
) as monthly
{% endmacro %}
