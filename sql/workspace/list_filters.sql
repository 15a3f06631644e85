{% from "workspace/lookup.sql" import known_outcomes %}

{% macro marked(select, month, filters, chosen, has_words, values, sort, blank, extract) %}
-- One row for each row of a list, with its value for each filter and the number of filters that it fails.
{# filters: by name, the extract's column that each one reads, if any.
   values: a table of one row, with the wanted value_N of each filter, and the wanted words. #}
with described as (
    select
        listed.subscriber_id,
        listed.rank,
        listed.{{ sort | identifier }} as sort_key,
        {{ "case known.churned when true then 'left' when false then 'stayed' end" if "outcome" in filters else "cast(null as varchar)" }} as outcome,
        {{ "calls.subscriber_id is not null" if "contacted" in filters else "false" }} as was_contacted,
    {% for name, source in filters.items() %}
        {% if name == "reason" %}
        [stored_attribute_1, stored_attribute_2, stored_attribute_3]
        {% elif name == "outcome" %}
        case known.churned when true then 'left' when false then 'stayed' else {{ blank | literal }} end
        {% elif name == "contacted" %}
        case when calls.subscriber_id is null then 'no' else 'yes' end
        {% else %}
        coalesce({{ "extract_rows." ~ source if source else "listed." ~ name }}, {{ blank | literal }})
        {% endif %}
        as value_{{ loop.index0 }},
    {% endfor %}
    {% if has_words %}
        contains(
            lower(concat_ws(chr(10), listed.reason_1, listed.reason_2, listed.reason_3)),
            (select lower(words) from {{ values | identifier }})
        ) as has_words
    {% else %}
        true as has_words
    {% endif %}
    from ({{ select }}) as listed
    {% if "outcome" in filters %}
    left join ({{ known_outcomes() }} where month = {{ month | literal }}) as known
        on listed.subscriber_id = known.subscriber_id
    {% endif %}
    {% if "contacted" in filters %}
    left join (select subscriber_id from contacts where month = {{ month | literal }}) as calls
        on listed.subscriber_id = calls.subscriber_id
    {% endif %}
    {% if extract %}
    left join ({{ extract }}) as extract_rows on listed.subscriber_id = extract_rows.id
    {% endif %}
)

select
    described.*,
    {% for name in filters %}
    {% if name in chosen %}
    {% set matches = "list_contains(described.value_{0}, wanted.value_{0})" if name == "reason" else "described.value_{0} = wanted.value_{0}" %}
    cast(not ({{ matches.format(loop.index0) }}) as integer) as fails_{{ loop.index0 }},
    {% endif %}
    {% endfor %}
    cast(not has_words as integer){% for name in filters %}{{ " + fails_%d" % loop.index0 if name in chosen }}{% endfor %} as failures
from described
cross join {{ values | identifier }} as wanted
{% endmacro %}

{% macro counts(table) %}
-- One row: how many rows match, and what became of them.
select
    count(*) as "rows",
    count(*) filter (where outcome = 'stayed') as stayed,
    count(*) filter (where outcome = 'left') as "left",
    count(*) filter (where was_contacted) as contacted
from {{ table | identifier }}
where failures = 0
{% endmacro %}

{% macro choices(table, filters, chosen, limit) %}
-- One row for each value of each filter, with the rows that would match if that value were chosen.
{% for name in filters %}
{{ "union all" if not loop.first }}
(
    select {{ loop.index0 }} as position, value, count(*) as count_rows
    from (
        select {{ ("unnest(list_distinct(value_%d))" if name == "reason" else "value_%d") % loop.index0 }} as value
        from {{ table | identifier }}
        where failures = {{ "fails_%d" % loop.index0 if name in chosen else 0 }}
    )
    group by value
    limit {{ limit }}
)
{% endfor %}
order by position, value
{% endmacro %}

{% macro values(extract, sources, blank, limit) %}
-- One row: the sorted values of each of the extract's columns.
select
{% for source in sources %}
    (
        select list_sort(list(coalesce({{ source }}, {{ blank | literal }})))
        from (select distinct {{ source }} from ({{ extract }}) limit {{ limit }})
    ) as {{ source }},
{% endfor %}
{% endmacro %}

{% macro in_order(is_descending) -%}
order by matching.sort_key {{ "desc" if is_descending else "asc" }} nulls last, matching.rank
{%- endmacro %}

{% macro matching(table, is_descending=false, limit=none, offset=0) %}
-- One row for each row that matches, or for each such row of one page.
select subscriber_id, rank, sort_key, outcome, was_contacted
from {{ table | identifier }} as matching
where failures = 0
{{ "%s limit %d offset %d" % (in_order(is_descending), limit, offset) if limit }}
{% endmacro %}

{% macro rows(select, matching, is_descending) %}
-- One row for each matching row of a list, with the list's columns, in the chosen order.
select listed.*
from ({{ select }}) as listed
inner join {{ matching | identifier }} as matching on listed.rank = matching.rank
{{ in_order(is_descending) }}
{% endmacro %}
