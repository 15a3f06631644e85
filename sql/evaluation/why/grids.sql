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
with monthly as (
    {% for column in columns %}
    {{ "union all" if not loop.first }}
    select {{ column.source | literal }} as source, {{ column.source }} as value, count(*) as size
    from {{ table | identifier }}
    where {{ column.source }} is not null
    group by snapshot, {{ column.source }}
    {% endfor %}
),

common as (
    select source, value
    from monthly
    where size >= {{ min_size }}
    group by source, value
    {% if max_values %}
    qualify row_number() over (partition by source order by max(size) desc, value) <= {{ max_values }}
    {% endif %}
)

select source, list(value order by value) as shared from common group by source
{% endmacro %}
