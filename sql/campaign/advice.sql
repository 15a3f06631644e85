{% macro support(cases, columns, max_categories) %}
-- One row: for each attribute, the range or the categories that the uplift tree's cases cover.
select
{% for column, lowest_quantile in columns %}
    {% if column.is_numeric %}
    quantile_disc({{ column.source }}, [{{ lowest_quantile }}, 1])
    {% else %}
    list_sort(list_distinct(list(distinct {{ column.source }})))[:{{ max_categories + 1 }}]
    {% endif %}
    as {{ column.source }},
{% endfor %}
from {{ cases | identifier }}
{% endmacro %}

{% macro is_outside(column, values) -%}
{% if column.is_numeric %}
coalesce({{ column.source }} not between {{ values[0] | literal }} and {{ values[1] | literal }}, false)
{%- else %}
coalesce({{ column.source }} not in ({{ values | map("literal") | join(", ") }}), false)
{%- endif %}
{%- endmacro %}

{% macro shares_outside(table, support) %}
-- One row: for each attribute, the share of the eligible subscribers who lie outside the support.
select
{% for column, values in support %}
    avg({{ is_outside(column, values) }}::integer) as {{ column.source }},
{% endfor %}
from {{ table | identifier }}
where is_eligible
{% endmacro %}

{% macro supported(table, support) %}
-- One row for each eligible subscriber who lies within the support in every attribute.
select * from {{ table | identifier }}
where is_eligible {% for column, values in support %} and not {{ is_outside(column, values) }}{% endfor %}
{% endmacro %}

{% macro best_offers(leaves, offers, value, months) %}
-- One row for each subscriber that the uplift tree applies to, with their best offer.
{% set gain = "effect * coalesce(%s, 0) * %s - cost" % (value.source, months | float | literal) if value else "effect" %}
select subscriber_id, offer, effect, if(is_effective, {{ gain }}, 0) as gain, is_harmed
from {{ leaves | identifier }}
inner join {{ offers | identifier }} using (leaf)
qualify row_number() over (partition by subscriber_id order by gain desc, cost, offer) = 1
{% endmacro %}
