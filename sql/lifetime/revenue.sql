{# Revenue is counted in whole ten-thousandths, so that every sum is exact. #}
{% from "lifetime/history.sql" import month_number %}
{% set snapshot_month = month_number("(month || '-01')::date") %}

{% macro units(value) %}try_cast(10000 * greatest({{ value }}, 0) as bigint){% endmacro %}

{% macro of_subscriptions(month) %}
-- One row for each customer at a month's end.
select subscriber_id as id, {{ units("revenue") }} as revenue
from subscription_revenue
where first_month <= {{ month }} and coalesce(last_month >= {{ month }}, true)
{% endmacro %}

{% macro of_extract(snapshot, values, source, filled) %}
-- One row for each subscriber of a snapshot who has not left.
select id, {{ units("coalesce(%s, earlier)" % source if filled else source) }} as revenue
from ({{ values }})
anti join (select subscriber_id as id from known_leavers where month = {{ snapshot.name | literal }}) using (id)
{% if filled %}
left join (select id, earlier from {{ filled }} where month = {{ snapshot.name | literal }}) using (id)
{% endif %}
{% endmacro %}

{% macro filled(values, source) %}
-- One row for each missing value, with the subscriber's last known one.
select id, month, earlier
from (
    select *, last_value({{ source }} ignore nulls) over (partition by id order by month) as earlier
    from ({{ values }})
    where id in (select id from ({{ values }}) where {{ source }} is null)
)
where {{ source }} is null
{% endmacro %}

{% macro faults(values, source) %}
-- One row: how many values are missing, and how many are negative.
select count(*) - count({{ source }}) as missing, count(*) filter ({{ source }} < 0) as negative from ({{ values }})
{% endmacro %}

{% macro first_paid_of_subscriptions() %}
-- One row for each customer, with the first month at whose end they had revenue.
select subscriber_id as id, min(first_month) as month from subscription_revenue where revenue > 0 group by id
{% endmacro %}

{% macro first_paid_of_extracts(values, source, first) %}
-- The same. Whoever is in the first extract is not new later, even if they paid nothing in it.
select id, {{ snapshot_month }} as month
from (select id, min(month) as month from ({{ values }}) where {{ source }} > 0 or month = {{ first | literal }} group by id)
{% endmacro %}

{% macro first_month() %}
select min(first_month) as month from subscription_revenue
{% endmacro %}

{% macro movements(month, now, before, year_ago, first_paid) %}
-- One row: how revenue moved from `before` to `now`, and what is left of the revenue of a year ago.
with changes as (
    select
        id,
        before.id is null as has_come,
        now.id is null as has_gone,
        coalesce(now.revenue, 0) - coalesce(before.revenue, 0) as change,
        before.revenue as "start",
        now.revenue as "end",
        id in (select id from {{ first_paid }} where month = {{ month }}) as is_new
    from ({{ now }}) as now
    full join ({{ before }}) as before using (id)
),

movements as (
    select
        count("end") as subscribers,
        sum("start") as "start",
        sum(change) filter (change > 0 and is_new) as new,
        sum(change) filter (change > 0 and not is_new and has_come) as reactivation,
        sum(change) filter (change > 0 and not is_new and not has_come) as expansion,
        sum(-change) filter (change < 0 and not has_gone) as contraction,
        sum(-change) filter (has_gone) as churn,
        sum("end") as "end"
    from changes
),

retention as (
    {% if year_ago %}
    select
        sum(least(coalesce(now.revenue, 0), year_ago.revenue)) / sum(year_ago.revenue) as gross_retention,
        sum(coalesce(now.revenue, 0)) / sum(year_ago.revenue) as net_retention
    from ({{ year_ago }}) as year_ago
    left join ({{ now }}) as now using (id)
    where year_ago.revenue > 0
    {% else %}
    select null as gross_retention, null as net_retention
    {% endif %}
)

select
    subscribers,
    {% for name in ("start", "new", "reactivation", "expansion", "contraction", "churn", "end") %}
    coalesce("{{ name }}", 0) / 10000 as "{{ name }}",
    {% endfor %}
    gross_retention,
    net_retention
from movements, retention
{% endmacro %}
