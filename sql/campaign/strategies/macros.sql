{% from "campaign/macros.sql" import by_key, is_sampled %}
{# A list by risk first selects those whom every member votes for. A list by profit goes by profit alone. #}
{% set merit_order = ("" if settings.ranks_by_profit else "is_unanimous desc, ") ~ "merit desc, subscriber_id" %}
{% set is_kept_for_random_offers = is_sampled("learn" ~ salt, settings.random_share) %}

{# The first available subscribers of each budget group who meet the caller's condition. Each gets one of `offers`
   with the same chance, or else their best offer. The offer with no name is null.
   `estimate` names the advice's columns that apply. For a random offer they are means over the possible offers. #}
{% macro shortlist(order, estimate, offers=none) %}
select
    *,
    row_number() over (order by {{ order }}) as position,
{% if offers %}
    case
    {% for offer in offers %}
        when {{ is_sampled("offer" ~ salt, loop.index / loop.length) }} then nullif({{ offer | literal }}, '')
    {% endfor %}
    end as offer,
    cast(1 as double) / {{ offers | length }} as offer_chance,
{% else %}
    best_offer as offer,
    cast(1 as double) as offer_chance,
{% endif %}
{% if policy.advice %}
    {{ estimate }}_gain as benefit,
    {{ estimate }}_effect as expected_effect,
    {{ estimate }}_cost as expected_cost,
    cast({{ "null" if settings.value_column is none else estimate ~ "_gain" }} as double) as expected_profit
{% else %}
    merit as benefit,
    cast(null as double) as expected_effect,
    cast(null as double) as expected_cost,
    cast({{ "merit" if settings.ranks_by_profit else "null" }} as double) as expected_profit
{% endif %}
from (
    select * from ({% include "campaign/available.sql" %}) as available
    where {{ caller() }}
{% if limits | length > 1 %}
    qualify row_number() over (partition by budget_group order by {{ order }}) <= {{ by_key("budget_group", limits) }}
{% else %}
    -- A plain limit is much faster.
    order by {{ order }} limit {{ limits.values() | sum }}
{% endif %}
) as first_rows
{% endmacro %}
