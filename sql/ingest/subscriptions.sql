{% from "lifetime/history.sql" import month_number %}

{% macro ranked(periods, sources, since, grace) %}
-- One row for each period that a month from `since` can see. The current one has the highest `priority`.
-- The order uses only what was known when a period started.
select
    id, start, stop, term_end,
    {% for source in sources %}{{ source }}, {% endfor %}
    row_number() over (order by start, term_end, revenue{% for source in sources %}, {{ source }}{% endfor %}) as priority
from {{ periods }}
where stop is null or stop + {{ grace }} > {{ since | string | literal }}
{% endmacro %}

{% macro snapshot(table, states, periods, day, grace, made, types) %}
-- One row for each customer at the end of `day`. `made` names the attributes to make, and their columns.
{% set today = "date " ~ day | string | literal %}
{% set expressions = {
    "tenure_months": "date_sub('month', spell_start, " ~ today ~ " + 1)",
    "days_to_renewal": "coalesce(covered_until, term_end, anniversary) - " ~ today,
    "term_days": "term_end - start",
    "renewals": "renewals",
    "earlier_cancellations": "cancellations",
    "open_periods": "open_periods",
    "monthly_revenue": "revenue / 10000",
    "revenue_change": "revenue_change / 10000",
} %}
create or replace table {{ table | identifier }} as
with chosen as (
    select
        -- A period that is running wins over one that is only within its days of grace.
        coalesce(max(priority) filter (is_running), max(priority)) as priority,
        max(term_end) filter (is_running) as covered_until
    from (select *, coalesce(stop > {{ today }}, true) as is_running from {{ periods }})
    where start <= {{ today }} and coalesce(stop + {{ grace }} > {{ today }}, true)
    group by id
),

current_periods as (
    select *, (start + to_years(date_sub('year', start, {{ today }})::integer + 1))::date as anniversary
    from {{ periods }}
    join chosen using (priority)
    where start <= {{ today }} and coalesce(stop + {{ grace }} > {{ today }}, true)
)

select
    id,
    null::tinyint as label,
    {% for name, source in made.items() %}
    ({{ expressions[name] }})::double as {{ source }},
    {% endfor %}
    {% for source, type in types.items() %}
    {% if type == "date" %}
    case when {{ source }} <= {{ today }} then {{ source }} end as {{ source }},
    {% else %}
    {{ source }},
    {% endif %}
    {% endfor %}
from current_periods
join (
    select * from {{ states }} where day <= {{ today }} and coalesce(until > {{ today }}, true)
) using (id)
{% endmacro %}

{% macro spells(states, through) %}
-- One row for each spell. `gone` is the first day after it, if that has come.
select id as subscriber_id, spell_start as start, gone, if(gone is null, null, reason) as reason
from (
    select *, case when has_left and until <= {{ through | string | literal }} then until end as gone
    from {{ states }}
    where has_left or until is null
)
{% endmacro %}

{% macro revenue_stretches(states, grace, has_prices) %}
-- One row for each state that holds at a month's end. Within the days of grace, the last revenue still counts.
select
    id as subscriber_id,
    {{ month_number("day") }} as first_month,
    {{ month_number("until") }} - 1 as last_month,
    {{ "if(open_periods = 0, lag(revenue) over (partition by id order by day), revenue)" if grace else "revenue" }} / 10000 as revenue
from {{ states }}
{{ "qualify" if grace else "where" }} {{ has_prices | literal }} and coalesce(last_month >= first_month, true)
{% endmacro %}

{% macro first_periods(table, periods, made, sources) %}
-- One row for each customer, with the columns of their first period.
{% set expressions = {"term_days": "term_end - start", "monthly_revenue": "revenue / 10000"} %}
create or replace table {{ table | identifier }} as
select
    id,
    null::tinyint as label,
    {% for name, source in made.items() if name in expressions %}
    ({{ expressions[name] }})::double as {{ source }},
    {% endfor %}
    {% for source in sources %}{{ source }}, {% endfor %}
from {{ periods }}
qualify row_number() over (partition by id order by start, term_end, revenue{% for source in sources %}, {{ source }}{% endfor %}) = 1
{% endmacro %}

{% macro month_fingerprints(since) %}
-- One row for each month: a digest of the spells that began or ended in it. Earlier starts count in the first.
select strftime(day, '%Y-%m') as month, md5(sum(hash(subscriber_id, is_end, reason))::varchar) as fingerprint
from (
    select subscriber_id, greatest(start, date {{ since | string | literal }}) as day, false as is_end, null as reason
    from subscription_spells
    where gone is null or gone > {{ since | string | literal }}
    union all
    select subscriber_id, gone, true, reason from subscription_spells where gone > {{ since | string | literal }}
)
group by month
{% endmacro %}

{% macro totals(states, max_late_days) %}
-- One row: the customers, how often they left, and how soon they came back.
select
    min(day) as first_day,
    count(*) filter (day = spell_start and cancellations = 0) as customers,
    count(*) filter (has_left) as departures,
    count(days_to_next) filter (has_left) as returns,
    count(*) filter (has_left and days_to_next <= {{ max_late_days }}) as late,
    max(days_to_next) filter (has_left and days_to_next <= {{ max_late_days }}) as grace
from {{ states }}
{% endmacro %}

{% macro missing(snapshot, periods) %}
-- One row: how many of a stored month's customers the export does not have at all.
select count(*) as count from {{ snapshot.table | identifier }} anti join {{ periods }} using (id)
{% endmacro %}

{% macro revenue(snapshot, source) %}
select round(coalesce(fsum({{ source }}), 0), 2) as revenue from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro missing_leavers(periods, since) %}
-- One row: how many customers left in the stored months, and how many of them the export does not have at all.
with leavers as (select distinct subscriber_id as id from subscription_spells where gone > {{ since | string | literal }})
select
    (select count(*) from leavers) as leavers,
    (select count(*) from leavers anti join {{ periods }} using (id)) as count
{% endmacro %}
