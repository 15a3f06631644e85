{% from "lifetime/history.sql" import in_sample %}
{% from "models/split.sql" import set_of %}

{% macro follow_ups(departures, subscriber_share, row_share) %}
-- One row for each sampled subscriber and month: for how many months they were then followed, and whether they left
-- in the last of those. A stay is a run of consecutive months that a departure ends.
with months as (
    select
        *,
        month - row_number() over so_far as run,
        count(*) filter ("left") over so_far - "left"::integer as earlier_departures
    from ({{ departures }})
    where {{ in_sample("id", subscriber_share) }}
    window so_far as (partition by id order by month)
)

select id, month, (max(month) over stay - month + 1)::integer as followed, bool_or("left") over stay as has_left
from months
window stay as (partition by id, run, earlier_departures)
qualify {{ in_sample("id || '/' || month", row_share) }}
{% endmacro %}

{% macro of_month(follow_ups, month) %}
select * from {{ follow_ups }} where month = {{ month }}
{% endmacro %}

{% macro training_rows(follow_ups, subscribers, columns, units) %}
-- One row for each of a month's follow-ups, with its attributes, and the set that the risk models put it in.
select
    follow_ups.month,
    followed,
    has_left,
    hash(id) as subscriber,
    {{ set_of("units.unit" if units else "id") }} as fold,
    {% for column in columns %}
    subscribers.{{ column.source }},
    {% endfor %}
from {{ follow_ups }} as follow_ups
join {{ subscribers }} as subscribers using (id)
{% if units %}
join {{ units }} as units using (id)
{% endif %}
order by id
{% endmacro %}

{% macro to_predict(subscribers, columns, month, scoring_id, revenue) %}
-- One row for each subscriber who has not left, with their revenue and the risk that the month's scores gave them.
select
    id,
    {{ "scores.churn_probability" if scoring_id else "null::double" }} as risk,
    {{ "revenue.revenue / 10000" if revenue else "null::double" }} as value,
    {% for column in columns %}
    subscribers.{{ column.source }},
    {% endfor %}
from {{ subscribers }} as subscribers
anti join (select subscriber_id as id from known_leavers where month = {{ month | literal }}) using (id)
{% if scoring_id %}
-- The champion has learnt only about eligible subscribers.
left join (
    select subscriber_id as id, churn_probability from scores where scoring_id = {{ scoring_id }} and is_eligible is not false
) as scores using (id)
{% endif %}
{% if revenue %}
left join ({{ revenue }}) as revenue using (id)
{% endif %}
{% endmacro %}

{% macro stored(predicted, month) %}
select {{ month | literal }} as month, * from {{ predicted }}
{% endmacro %}

{% macro totals(month) %}
-- One row: a month's mean expected months, and its total lifetime value.
select fsum(expected_months) / count(*) as expected_months, fsum(lifetime_value) as lifetime_value
from lifetimes
where month = {{ month | literal }}
{% endmacro %}

{% macro file(month, horizons) %}
select
    subscriber_id,
    {% for months in horizons %}
    round(p_stay_{{ months }}, 4) as p_stay_{{ months }},
    {% endfor %}
    round(expected_months, 2) as expected_months,
    round(lifetime_value, 2) as lifetime_value
from lifetimes
where month = {{ month | literal }}
order by lifetimes.lifetime_value desc, lifetimes.expected_months desc, subscriber_id
{% endmacro %}

{% macro leavers(departures) %}
select month, id from ({{ departures }}) where "left"
{% endmacro %}

{% macro what_happened(month, number, leavers, horizons) %}
-- One row for each horizon, chance of staying to three digits, and the months after which those subscribers left.
select horizon, round(chance, 3) as chance, left_after, count(*) as subscribers
from (
    select
        left_after,
        unnest({{ horizons | list }}) as horizon,
        unnest([{% for months in horizons %}p_stay_{{ months }}{{ ", " if not loop.last }}{% endfor %}]) as chance
    from lifetimes
    left join (
        select id as subscriber_id, min(month) - {{ number }} + 1 as left_after from {{ leavers }} where month >= {{ number }} group by id
    ) using (subscriber_id)
    where month = {{ month | literal }}
)
group by all
order by all
{% endmacro %}
