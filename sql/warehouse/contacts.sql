{% macro used_months() %}
-- One row for each month whose list counts as used: it was delivered, or contacts are recorded.
select month from contacts
union
select month from delivered_lists
{% endmacro %}

{% macro delivered_only() %}
-- One row for each month whose list was delivered, and has no recorded contacts.
select month from delivered_lists where month not in (select month from contacts) order by month
{% endmacro %}

{% macro count_targets(ids, month) %}
-- One row: how many of the ids are targets of a month.
select count(*) as ids
from selections
where month = {{ month | literal }} and not is_control and subscriber_id in (select id from {{ ids | identifier }})
{% endmacro %}

{% macro counts(month, ids, snapshot) %}
-- One row: how a file of contacted ids divides among a month's subscribers and its list.
select
    count(subscribers.id) as contacted,
    count(*) - count(subscribers.id) as unknown,
    count(subscribers.id) filter (where not selections.is_control) as targets,
    count(subscribers.id) filter (where selections.is_control) as control,
    count(subscribers.id) filter (where selections.is_control is null) as unlisted,
    count(subscribers.id) filter (where not selections.is_control and ids.offer <> selections.offer) as other_offer,
    count(ids.accepted) filter (where subscribers.id is not null) as answered,
    count(subscribers.id) filter (where ids.accepted) as accepted,
    round(fsum(ids.cost) filter (where subscribers.id is not null), 2) as cost,
    (select count(*) from selections where month = {{ month | literal }} and is_control) as control_group_size,
    (select count(*) from contacts where month = {{ month | literal }}) as recorded_before
from {{ ids | identifier }} as ids
left join {{ snapshot | identifier }} as subscribers on ids.id = subscribers.id
left join selections on ids.id = selections.subscriber_id and selections.month = {{ month | literal }}
{% endmacro %}

{% macro in_snapshot(month, ids, snapshot) %}
-- One row for each contacted id that is in the month's extract.
select {{ month | literal }} as month, id as subscriber_id, offer, accepted, cost
from {{ ids | identifier }}
where id in (select id from {{ snapshot | identifier }})
{% endmacro %}

{% macro digests(weights, months) %}
-- One row for each of the months that has weights, with a digest of them.
select
    month,
    count(*) as count_rows,
    cast(bit_xor(md5_number_lower(concat(subscriber_id, '|', round(weight, 6)))) as varchar) as digest
from {{ weights | identifier }}
where month in (null{% for month in months %}, {{ month | literal }}{% endfor %})
group by month
order by month
{% endmacro %}
