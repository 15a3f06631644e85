{% macro counts(table, columns, by_month) %}
-- One row: how many rows have a value in these columns, and how many of them repeat another.
{% set sources = columns | map(attribute="source") | join(", ") %}
with groups as (
    select count(*) as size
    from {{ table | identifier }}
    {{ "where %s is not null" % sources if columns | length == 1 }}
    group by hash({{ "snapshot, " if by_month }}{{ sources }})
)

select *
from (select count(*) as all_rows, count(distinct snapshot) as months from {{ table | identifier }}) as totals
cross join (
    select cast(coalesce(sum(size), 0) as bigint) as "rows", cast(coalesce(sum(size - 1), 0) as bigint) as repeats
    from groups
) as repeated
{% endmacro %}

{% macro disagreement(table, columns, member, cap) %}
-- One row, about the groups of 2 to `cap` members of one month who are equal in these columns. It sums up the
-- chance that two outcomes differ within a group, and across a group and the next one in sorted order.
{% set sources = columns | map(attribute="source") | join(", ") %}
with repeated as (
    select hash(snapshot, {{ sources }}) as pattern
    from {{ table | identifier }}
    {{ "where %s is not null" % sources if columns | length == 1 }}
    group by hash(snapshot, {{ sources }})
    having count(*) between 2 and {{ cap }}
),

members as (
    select snapshot, {{ sources }}, count(*) as count_rows, max(churned) as churned
    from {{ table | identifier }}
    where hash(snapshot, {{ sources }}) in (select pattern from repeated)
    group by snapshot, {{ sources }}, hash({{ member | join(", ") }})
),

groups as (
    select snapshot, {{ sources }}, sum(count_rows) as count_rows, count(*) as size, avg(churned) as rate
    from members
    group by snapshot, {{ sources }}
    having count(*) >= 2
),

neighbours as (
    select count_rows, size, rate, lead(rate) over (partition by snapshot order by {{ sources }}) as next_rate
    from groups
),

chances as (
    select
        count_rows,
        case when next_rate is not null then 2 * rate * (1 - rate) * size / (size - 1) end as within_group,
        rate * (1 - next_rate) + (1 - rate) * next_rate as across_groups
    from neighbours
)

select
    cast(sum(count_rows) as bigint) as "rows",
    count(*) as "groups",
    sum(within_group) as "within",
    sum(across_groups) as across,
    sum(power(across_groups - within_group, 2)) as squares
from chances
{% endmacro %}

{% macro log_patterns(table, columns) %}
-- One row: minus the logarithm of the chance that two unrelated subscribers are equal in all these columns.
select -sum(ln(chance)) as log_patterns
from (
    {% for column in columns %}
    {{ "union all" if not loop.first }}
    select sum(size * size) / power(sum(size), 2) as chance
    from (select cast(count(*) as double) as size from {{ table | identifier }} group by {{ column.source }}) as sizes
    {% endfor %}
) as chances
{% endmacro %}

{% macro separated(table, repeats, columns, cap) %}
-- One row for each test row, and for each other row that repeats no test row. The remaining rows of a group
-- are all in the training set or all in the validation set. A household is followed through all months.
{% set sources = repeats.columns | map(attribute="source") | join(", ") %}
{% set group = "partition by " ~ ("snapshot, " if repeats.is_whole_row else "") ~ sources %}
with sized as (
    select *, count(*) over (partition by snapshot, {{ sources }}) as monthly_size
    from {{ table | identifier }}
),

grouped as (
    select
        *,
        max(monthly_size) over ({{ group }}) <= {{ cap }}
        {{ "and %s is not null" % sources if not repeats.is_whole_row }} as is_grouped,
        bool_or(is_tested) over ({{ group }}) as has_test_row,
        arg_min(fold, snapshot || id) over ({{ group }}) as group_fold
    from sized
)

select
    {% for name in columns if name != "fold" %}
    {{ name }},
    {% endfor %}
    case when is_grouped and not is_tested then group_fold else fold end as fold
from grouped
where is_tested or not (is_grouped and has_test_row)
{% endmacro %}
