-- Each source gives one row for each subscriber of the snapshot: whether they left (null if unknown), and why.

{% macro unknown(snapshot, later, files) %}
select id, cast(null as boolean) as churned, null::varchar as reason from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro own_labels(snapshot, later, files) %}
select id, label = 1 as churned, null::varchar as reason from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro from_files(snapshot, later, files) %}
with listed as (
    select subscriber_id, bool_or(churned) as has_left, count(*) as mentions, arg_min(reason, month) filter (churned) as reason
    from given_outcomes
    where month in ({{ files | map(attribute="month") | map("literal") | join(", ") }})
    group by subscriber_id
)
select
    subscribers.id,
    case
        when has_left then true
        -- A list of leavers need not name a stayer. A labelled file must.
        when coalesce(mentions, 0) = {{ files | selectattr("source", "eq", "file") | list | length }} then false
    end as churned,
    reason
from {{ snapshot.table | identifier }} as subscribers
left join listed on subscribers.id = listed.subscriber_id
{% endmacro %}

{% macro absentees(snapshot, later) %}
absentees as (
    select
        id,
        case
            when false then ''
            {% for month in later[1:] %}
            when id in (select id from {{ month.table | identifier }}) then {{ month.name | literal }}
            {% endfor %}
        end as back
    from {{ snapshot.table | identifier }}
    anti join {{ later[0].table | identifier }} using (id)
),

-- A few leavers do come back. Where a tenth of them do so at once, the extract was incomplete.
returns as (
    select back, count(*) as count, count(*) >= greatest(10, (select count(*) from absentees) / 10) as was_incomplete
    from absentees
    where back is not null
    group by back
)
{% endmacro %}

{% macro absence(snapshot, later, files) %}
with {{ absentees(snapshot, later) }}
select id, id in (select id from absentees left join returns using (back) where was_incomplete is not true) as churned, null::varchar as reason
from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro returns(snapshot, later) %}
-- Not a source: one row for each month in which absentees are back.
with {{ absentees(snapshot, later) }}
select back, count, was_incomplete from returns order by back
{% endmacro %}

{% macro later_labels(snapshot, later, files) %}
with labels as (
    {% for month in later %}
    {{ "union all" if not loop.first }}
    -- Only the last month of the horizon can show that someone stayed.
    select id, label from {{ month.table | identifier }} where label {{ "is not null" if loop.last else "= 1" }}
    {% endfor %}
)

select subscribers.id, by_id.churned, null::varchar as reason
from {{ snapshot.table | identifier }} as subscribers
left join (select id, max(label) = 1 as churned from labels group by id) as by_id on subscribers.id = by_id.id
{% endmacro %}

{% macro silence(snapshot, active) %}
select id, id not in ({{ active }}) as churned, null::varchar as reason from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro spells(snapshot, later, files) %}
{% macro end_of(month) %}last_day(date {{ (month.name ~ "-01") | literal }}){% endmacro %}
-- The outcome is unknown if the latest export no longer has the subscriber as a customer at the month's end.
select
    id,
    case when start is not null then coalesce(gone <= {{ end_of(later[-1]) }}, false) end as churned,
    case when churned then reason end as reason
from {{ snapshot.table | identifier }}
left join (
    select * from subscription_spells
    where start <= {{ end_of(snapshot) }} and coalesce(gone > {{ end_of(snapshot) }}, true)
) on id = subscriber_id
{% endmacro %}
