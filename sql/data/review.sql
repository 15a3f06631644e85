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
