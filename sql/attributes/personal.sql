{% macro cardinality(table, columns) %}
-- One row: about how many values each column has, and whether they could be codes.
select
{% for column in columns %}
    approx_count_distinct({{ column.source }}) as {{ column.source }},
    {% if column.is_numeric %}
    coalesce(bool_and({{ column.source }} = floor({{ column.source }})), false)
    {% else %}
    true
    {% endif %}
    as {{ column.source }}_is_code{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{# One row for each value, with its subscribers in the month in which most have it. #}
{% macro sizes(table, source, has_units=false) %}
select value, max(size) as size
from (
    select {{ source }} as value, count({{ "distinct unit" if has_units else "*" }}) as size
    from {{ table | identifier }}
    where {{ source }} is not null
    group by snapshot, {{ source }}
) as monthly
group by value
{% endmacro %}

{% macro value_counts(table, column, rare, most) %}
-- One row: how many subscribers share the values of a column.
with sizes as (
    {{ sizes(table, column.source) }}
),

{% if column.is_numeric %}
-- Only many rare numbers can be ids, so other columns skip the join with the ids.
ids as (
    select distinct try_cast(id as double) as value
    from {{ table | identifier }}
    where (select count(*) from sizes where size <= {{ most }}) >= 20
),

numbers as (
    select sizes.value, ids.value is not null as is_id, floor(log10(greatest(sizes.value, 1))) + 1 as digits
    from sizes
    left join ids on sizes.value = ids.value
    where size <= {{ most }}
),

{% endif %}
totals as (
    select
        count(*) as "values",
        cast(sum(size) as bigint) as subscribers,
        max(size) as largest,
        count(*) filter (where size < {{ rare }}) as rare_values,
        cast(coalesce(sum(size) filter (where size < {{ rare }}), 0) as bigint) as rare_subscribers
    from sizes
)

select *
from totals
cross join (select count(*) as of_largest_size from sizes where size = (select largest from totals)) as even
{% if column.is_numeric %}
cross join (select max(value) as highest_id from ids) as last_id
cross join (
    select
        min(value) as lowest,
        max(value) as highest,
        avg(value) as mean,
        count(*) filter (where value % 10 = 0) as round_values,
        count(*) filter (where is_id) as id_values
    from numbers
) as spread
cross join (
    select coalesce(max(count_values), 0) as long_values
    from (select count(*) as count_values from numbers where digits >= 6 group by least(digits, 10)) as lengths
) as longest
{% endif %}
{% endmacro %}

{% macro with_rare_values(training, columns, rare, has_units) %}
-- One row for each column that has a value which too few subscribers share.
{% for column in columns %}
{{ "union all" if not loop.first }}
select {{ loop.index0 }} as position
from ({{ sizes(training, column.source, has_units) }}) as sizes
having min(size) < {{ rare }}
{% endfor %}
{% endmacro %}

{% macro generalised(table, training, carried, columns, pooled, steps, other, rare, has_units) %}
-- One row for each row of the table, without the values that too few subscribers share.
select
{% for column in columns %}
    {% set source = column.source %}
    {% if column in pooled %}
    case when {{ source }} is not null then coalesce(common_{{ source }}.value, {{ other | literal }}) end as {{ source }},
    {% elif column in steps %}
    ceil({{ source }} / {{ steps[column] }}) * {{ steps[column] | float | literal }} as {{ source }},
    {% else %}
    {{ source }},
    {% endif %}
{% endfor %}
    {{ carried | join(", ") }}
from {{ table | identifier }}
{% for column in pooled %}
left join (
    select value from ({{ sizes(training, column.source, has_units) }}) as sizes where size >= {{ rare }}
) as common_{{ column.source }} on {{ column.source }} = common_{{ column.source }}.value
{% endfor %}
{% endmacro %}
