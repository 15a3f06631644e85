{% macro described() %}
-- One row for each month that has a file of outcomes: its size, and a digest of what it says.
select
    month,
    source,
    horizon,
    count(subscriber_id) as listed,
    cast(bit_xor(md5_number_lower(concat(subscriber_id, '/', churned, '/', reason))) as varchar) as fingerprint
from outcome_files
left join given_outcomes using (month)
group by month, source, horizon
{% endmacro %}

{% macro listed(ids, month, only_leavers) %}
-- One row for each id of a file.
select {{ month | literal }} as month, id as subscriber_id, label = 1 as churned, reason
from {{ ids | identifier }}
{{ "where label = 1" if only_leavers }}
{% endmacro %}

{% macro matches(snapshot) %}
-- One row: how many ids of a month's file are in its snapshot, and how many are not.
select count(subscribers.id) as matched, count(*) - count(subscribers.id) as unmatched
from given_outcomes
left join {{ snapshot.table | identifier }} as subscribers on given_outcomes.subscriber_id = subscribers.id
where given_outcomes.month = {{ snapshot.name | literal }}
{% endmacro %}

{% macro fill_in_horizon(horizon) %}
-- Sets the horizon of each file that format 1 recorded without one.
update outcome_files set horizon = {{ horizon }} where horizon is null
{% endmacro %}
