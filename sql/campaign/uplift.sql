{% from "campaign/results.sql" import fates %}
{% from "warehouse/contacts.sql" import used_months %}

{% macro drawn(offers, months) %}
-- One row for each subscriber of these months' lists whose offer was dealt at random, as drawn.
select
    month as snapshot,
    subscriber_id as id,
    case when not is_control then offer end as offer,
    churned::integer as churned,
    1 / if(is_control, control_chance, (1 - control_chance) * offer_chance) as weight,
    churn_probability as risk,
    lane = 'retested' as is_retested
from ({{ fates() }})
where
    lane <> 'advised'
    and control_chance > 0
    and offer in ({{ offers | map("literal") | join(", ") or "null" }})
    and month in ({{ months | map("literal") | join(", ") or "null" }})
    and month in ({{ used_months() }})
{% endmacro %}

{% macro months(drawn) %}
-- One row for each month of the draws, with a digest of its cases.
select snapshot, count(*) filter (where offer is null) as controls, sum(hash(id, offer, churned, risk) >> 24)::varchar as digest
from {{ drawn | identifier }}
group by snapshot
order by snapshot
{% endmacro %}

{% macro cases(drawn, subscribers, units, trials, spellings, sources, risk) %}
-- One row for each case of the campaigns and the trials, with its attributes.
{% from "campaign/macros.sql" import by_key %}
{% if drawn %}
select
    -- A retest deals other offers among other subscribers, so it is a draw with controls of its own.
    drawn.* exclude (is_retested) replace (drawn.snapshot || if(is_retested, ' retest', '') as snapshot),
    {{ "units.unit" if units else "drawn.id" }} as unit,
    {% for source in sources %}
    subscribers.{{ source }},
    {% endfor %}
    {{ "drawn.risk as " ~ risk if risk }}
from {{ drawn | identifier }} as drawn
inner join {{ subscribers | identifier }} as subscribers using (snapshot, id)
{{ "inner join %s as units using (snapshot, id)" % (units | identifier) if units }}
{% endif %}
{{ "union all by name" if drawn and trials }}
{% if trials %}
select * replace ({{ by_key("offer", spellings, "offer") }} as offer) from {{ trials | identifier }}
{% endif %}
{% endmacro %}

{% macro offers(cases) %}
-- One row: the offers that some case got.
select list_distinct(list(distinct offer)) as offers from {{ cases | identifier }}
{% endmacro %}

{% macro reach(cases, columns, tail, most_values) %}
-- One row: for each attribute, the range or the values that the draws held.
select
{% for column in columns %}
    {% if column.is_numeric %}
    quantile_disc({{ column.source }}, [{{ tail }}, 1])
    {% else %}
    list_sort(list_distinct(list(distinct {{ column.source }})))[:{{ most_values + 1 }}]
    {% endif %}
    as {{ column.source }},
{% endfor %}
from {{ cases | identifier }}
{% endmacro %}

{% macro is_beyond(column, held) -%}
{% if column.is_numeric %}
coalesce({{ column.source }} not between {{ held[0] | literal }} and {{ held[1] | literal }}, false)
{%- else %}
coalesce({{ column.source }} not in ({{ held | map("literal") | join(", ") }}), false)
{%- endif %}
{%- endmacro %}

{% macro beyond(table, reach) %}
-- One row: for each attribute, the share of the eligible who lie beyond the draws.
select
{% for column, held in reach %}
    avg({{ is_beyond(column, held) }}::integer) as {{ column.source }},
{% endfor %}
from {{ table | identifier }}
where is_eligible
{% endmacro %}

{% macro within(table, reach) %}
-- One row for each subscriber who is like those of the draws.
select * from {{ table | identifier }}
where is_eligible {% for column, held in reach %} and not {{ is_beyond(column, held) }}{% endfor %}
{% endmacro %}

{% macro advice(leaves, choices, value, months) %}
-- One row for each subscriber whom the uplift tree speaks for, with their best offer.
{% set gain = "effect * coalesce(%s, 0) * %s - cost" % (value.source, months | float | literal) if value else "effect" %}
select subscriber_id, offer, effect, if(is_worthwhile, {{ gain }}, 0) as gain, is_at_harm
from {{ leaves | identifier }}
inner join {{ choices | identifier }} using (leaf)
qualify row_number() over (partition by subscriber_id order by gain desc, cost, offer) = 1
{% endmacro %}
