{% macro support(cases, columns, max_categories) %}
-- One row: for each attribute, the range or the categories that the uplift model's cases cover.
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

{% macro subscribers(table, support) %}
-- One row for each eligible subscriber, who has advice if they lie within the support in every attribute.
select *, true {% for column, values in support %} and not {{ is_outside(column, values) }}{% endfor %} as has_advice
from {{ table | identifier }}
where is_eligible
{% endmacro %}

{% macro with_leaves(subscribers, columns, leaf) %}
-- One row for each eligible subscriber, with their leaf of the uplift tree.
select {% for column in columns %}{{ column | identifier }}, {% endfor %}{{ leaf }} as leaf
from {{ subscribers | identifier }}
{% endmacro %}

{% macro best_offers(effects, offers, count_offers, min_effect, value, settings, month) %}
{% from "campaign/macros.sql" import months_counted %}
-- One row for each eligible subscriber, with the effect, cost and gain of their best offer, and the means of those
-- over the offers of a random assignment and of a retest. `is_advised` if the best offer is worth making, and
-- `is_harmed` if a random offer clearly drives such subscribers away.
with estimates as (
    select
        subscriber_id,
        has_advice,
        offers.*,
        -- Of a subscriber outside the support, only the risk is known to matter.
        case
            when has_advice then list_extract([{% for number in range(count_offers) %}effect_{{ number }}, {% endfor %}], number + 1)
            else share_of_risk * churn_probability
        end as estimate,
        greatest(least(estimate, churn_probability), churn_probability - 1) as effect,
        {{ "effect * coalesce(%s, 0) * months - cost" % value.source if value else "effect" }} as gain,
        has_advice and not is_harmful and effect > {{ min_effect | float | literal }} and gain > 0 as is_advised
    from (
        select *, {{ months_counted(settings, month | literal, "effects.subscriber_id") }} as months from {{ effects | identifier }} as effects
    )
    inner join {{ offers | identifier }} as offers using (leaf)
)

select
    subscriber_id,
    has_advice,
    is_advised,
    has_advice and is_harmed as is_harmed,
    offer as best_offer,
{% for name in ("effect", "cost", "gain") %}
    {{ name }} as best_{{ name }},
    coalesce(avg({{ name }}) filter (is_random) over all_offers, 0) as random_{{ name }},
    avg({{ name }}) over all_offers as retest_{{ name }},
{% endfor %}
from estimates
window all_offers as (
    partition by subscriber_id order by is_advised desc, gain desc, cost, offer
    rows between unbounded preceding and unbounded following
)
qualify row_number() over (partition by subscriber_id order by is_advised desc, gain desc, cost, offer) = 1
{% endmacro %}
