{% macro similar_values(tables, is_one_scan, wide, narrow) %}
-- One row for each categorical column with values that differ only in letter case, width or punctuation.
-- Columns with very many values, such as names or phone numbers, are skipped to save time.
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

{% macro outliers(ends, table) %}
-- One row: for each extreme value of a column, the rows near that extreme (`far`), the rows between it and the
-- ordinary values, and the number of distinct ordinary values.
select
{% for source, end in ends %}
    {% set share = "%s / %s" % (source, end | literal) %}
    {
        'far': count(*) filter ({{ share }} >= 0.9),
        'between': count(*) filter ({{ share }} > 0.25 and {{ share }} < 0.9),
        'near_values': approx_count_distinct(case when {{ share }} <= 0.25 then {{ source }} end),
    } as end_{{ loop.index }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro reformatted_ids(previous, current) %}
-- One row: how many ids are gone while a new id differs from them only in zeros or letter case.
{% set normalised = "lower(regexp_replace(id, '^0+|\\.0+$', '', 'g'))" %}
with gone as (
    select id, {{ normalised }} as normalised from {{ previous | identifier }} anti join {{ current | identifier }} using (id)
),

new as (
    select id, {{ normalised }} as normalised from {{ current | identifier }} anti join {{ previous | identifier }} using (id)
)

select
    count(distinct gone.id) as reformatted,
    (select count(*) from gone) as gone,
    min([gone.id, new.id]) as example
from gone
inner join new using (normalised)
{% endmacro %}
