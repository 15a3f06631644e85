{% from "attributes/personal.sql" import sizes %}

{% macro spreads(table, columns) %}
-- One row: the percentiles of each number, from the 0th to the 100th.
select
    {% for column in columns %}
    struct_pack(
        count_rows := count({{ column.source }}),
        is_whole := bool_and({{ column.source }} = floor({{ column.source }})),
        percentiles := quantile_disc(cast({{ column.source }} as double), list_transform(range(101), lambda i: i / 100))
    ) as {{ column.source }},
    {% endfor %}
    count(distinct snapshot) as count_months
from {{ table | identifier }}
{% endmacro %}

{% macro values(table, columns, min_size, max_values) %}
-- One row for each category, with the values that enough subscribers of one month share.
{% for column in columns %}
{{ "union all" if not loop.first }}
select {{ column.source | literal }} as source, list(value order by value) as shared
from (
    select value from ({{ sizes(table, column.source) }}) where size >= {{ min_size }}
    {{ "order by size desc, value limit %d" % max_values if max_values }}
)
{% endfor %}
{% endmacro %}
