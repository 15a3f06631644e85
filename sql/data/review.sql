{% macro similar_values(tables, wide, narrow) %}
-- One row for each category with values that are another but for letter case, width or punctuation.
-- A column of names or phone numbers is not worth the work.
with spellings as (
{% for source, its_tables in tables.items() %}
    {{ "union all" if not loop.first }}
    select
        '{{ source }}' as source,
        value
    from (
        select distinct value
        from (
        {% for table in its_tables %}
            {{ "union all" if not loop.first }}
            select {{ source }} as value from {{ table | identifier }} where {{ source }} is not null
        {% endfor %}
        )
    )
    qualify count(*) over () <= 10000
{% endfor %}
)

select
    source,
    count(*) - count(distinct rtrim(lower(translate(value, {{ wide | literal }}, {{ narrow | literal }})), '.'))
        as "similar"
from spellings
group by source
having "similar" > 0
order by source
{% endmacro %}

{% macro within(sources, bounds, table) %}
-- One row: for each column, whether all its values lie within the bounds.
select
{% for source in sources %}
    min({{ source }}) >= {{ bounds[0] }} and max({{ source }}) <= {{ bounds[1] }} as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro extremes(sources, table) %}
-- One row: the lowest and highest value of each column.
select
{% for source in sources %}
    min({{ source }}) as {{ source }}_lowest,
    max({{ source }}) as {{ source }}_highest,
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro far_values(ends, table) %}
-- One row: for each end of a column, the values close to it, those of the way there, and the variety of the rest.
select
{% for one in ends %}
    {% set part = "%s / %s" % (one.source, one.end | literal) %}
    {
        'far': count(*) filter ({{ part }} >= 0.9),
        'between': count(*) filter ({{ part }} > 0.25 and {{ part }} < 0.9),
        'near_values': approx_count_distinct(case when {{ part }} <= 0.25 then {{ one.source }} end),
    } as end_{{ loop.index }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}
