{% macro similar_values(tables, is_one_scan, wide, narrow) %}
-- One row for each category with values that are another but for letter case, width or punctuation.
-- A column of names or phone numbers is not worth the work.
with cells as (
{% for table, sources in tables.items() if sources %}
    {% for group in sources | batch(sources | length if is_one_scan else 1) %}
    select distinct
        {% if is_one_scan %}
        unnest({{ group }}) as source, unnest([{{ group | join(", ") }}]) as value
        {% else %}
        '{{ group[0] }}' as source, {{ group[0] }} as value
        {% endif %}
    from {{ table | identifier }}
    {{ "union all" if not loop.last }}
    {% endfor %}
    {{ "union all" if not loop.last }}
{% endfor %}
),

spellings as (
    select source, value
    from (select distinct source, value from cells where value is not null)
    qualify count(*) over (partition by source) <= 10000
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
