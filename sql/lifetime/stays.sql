{# A stay is at risk of ending in each month from `first` to `last`. If it has ended, it did so in `last`.
   Only a subscriber's first stay counts. A value is that of their first row, since a later one depends on staying. #}
{% from "lifetime/history.sql" import month_number %}
{% set snapshot_month = month_number("(month || '-01')::date") %}

{% macro of_subscriptions(rows, source, is_from_start, newest) %}
-- One row for each customer who had joined by the end of the `newest` month.
with first_spells as (
    select
        subscriber_id as id,
        {{ month_number("min(start)") }} as joined,
        {{ month_number("arg_min_null(gone, start)") }} as gone
    from subscription_spells
    group by subscriber_id
)

select
    id,
    joined,
    {{ "joined" if is_from_start else "first_seen + 1" }} as "first",
    least(gone, {{ newest }}) as "last",
    coalesce(gone <= {{ newest }}, false) as has_left,
    {{ "value" if source else "null::varchar as value" }}
from first_spells
{% if source %}
join (
    select id, min({{ snapshot_month }}) as first_seen, arg_min_null({{ source }}, month) as value from {{ rows }} group by id
) using (id)
{% endif %}
where "first" <= "last"
{% endmacro %}

{% macro of_extracts(departures, tenure_rows, tenure, tenure_source, group_rows, source, stored, has_earlier) %}
-- One row for each subscriber. `joined` is null if they may have been there before their first stored month.
with firsts as (
    select
        id,
        first_month,
        {{ month_number("day") }} as first_seen,
        {% if not tenure %}
        null::integer
        {% elif tenure.counts_days %}
        case when tenure between 0 and 36500 then {{ month_number("last_day(day) - tenure::integer") }} end
        {% else %}
        -- Some systems count a subscriber's first month as 1.
        case when tenure between 0 and 1200 then
            least(first_seen - floor(tenure)::integer + {{ 1 if tenure.on_joining == 1 else 0 }}, first_seen)
        end
        {% endif %}
        as by_tenure
    from (
        select
            id,
            min(month) as first_month,
            {{ "arg_min_null(%s, month) as tenure," % tenure_source if tenure }}
            (first_month || '-01')::date as day
        from {{ tenure_rows }}
        group by id
    )
),

ends as (
    select id, 1 + coalesce(min(month) filter ("left"), max(month)) as last_month, bool_or("left") as has_ended
    from ({{ departures }})
    group by id
),

stays as (
    select
        firsts.id,
        coalesce(by_tenure, case when first_seen - 1 in ({{ stored | join(", ") }}) then first_seen end) as joined,
        if(joined = first_seen, first_seen, first_seen + 1) as "first",
        if(gone.subscriber_id is null, coalesce(last_month, first_seen), first_seen) as "last",
        gone.subscriber_id is not null or coalesce(has_ended, false) as has_left,
        {{ "grouped.%s" % source if source else "null::varchar" }} as value
    from firsts
    left join ends using (id)
    left join known_leavers as gone on firsts.id = gone.subscriber_id and first_month = gone.month
    {% if source %}
    left join {{ group_rows }} as grouped on firsts.id = grouped.id and first_month = grouped.month
    {% endif %}
)

{% if has_earlier %}
-- Whoever was in a month that has been dropped joined then, and may have left then.
select * from (
    select
        id,
        if(subscriber_id is null, stays.joined, earlier.joined) as joined,
        coalesce(earlier."first", stays."first") as "first",
        coalesce(left_in, "last") as "last",
        left_in is not null or has_left as has_left,
        value
    from stays
    left join earlier_stays as earlier on id = subscriber_id
)
{% else %}
select * from stays
{% endif %}
where "first" <= "last" or joined is null
{% endmacro %}

{% macro removed() %}
-- One row for each subscriber whose rows were removed.
select null as id, joined, "first", "last", has_left, null as value from removed_stays, range(subscribers)
{% endmacro %}

{% macro unknown_starts(stays) %}
select count(*) as count from {{ stays }} where joined is null
{% endmacro %}

{% macro start_of_data(stays) %}
-- One row: the month of the first departure, and how many would be expected earlier, at the same ages.
with start as (
    select min("last") as month from {{ stays }} where has_left
),

exposure as (
    select
        at_risk - joined as age,
        sum(count) filter (at_risk < start.month) as months_before,
        sum(count) filter (at_risk >= start.month) as months_since,
        sum(count) filter (has_left and at_risk = "last") as departures
    from (
        select *, unnest(range("first", "last" + 1)) as at_risk
        from (select joined, "first", "last", has_left, count(*) as count from {{ stays }} group by all)
    ), start
    group by age
)

select (select month from start) as month, sum(months_before * departures / months_since) as missing_departures
from exposure
{% endmacro %}

{% macro observed_since(stays, month) %}
select * replace (greatest("first", {{ month }}) as "first") from {{ stays }}
{% endmacro %}
