{% from "warehouse/contacts.sql" import delivered_only, used_months %}

{# The groups are compared as drawn, reached or not: whoever could be reached is no random group.
   For the same reason, those who left within the gap or for an excluded reason count as leavers here. #}
{% macro fates() %}
select selections.*, outcomes.churned
from selections
inner join (
    select month, subscriber_id, churned from outcomes
    union all
    select month, subscriber_id, true from set_aside
) as outcomes on selections.month = outcomes.month and selections.subscriber_id = outcomes.subscriber_id
inner join campaigns on selections.month = campaigns.month
inner join snapshots on selections.month = snapshots.name
-- An undated file may since have been replaced by one about another time.
where snapshots.month is not null or snapshots.fingerprint = campaigns.fingerprint
{% endmacro %}

{% macro arms(values, source) %}
-- One row for each month and offer with known outcomes. A control counts with the offer that they would have got.
with fates as (
    select fates.*, {{ "coalesce(worths.%s, 0) * churned::integer" % source if values else "0.0" }} as loss
    from ({{ fates() }}) as fates
    {% if values %}
    left join {{ values | identifier }} as worths on fates.month = worths.snapshot and fates.subscriber_id = worths.id
    {% endif %}
)

select
    month,
    coalesce(offer, '') as offer,
    {% for side, among in (("target", "not is_control"), ("control", "is_control")) %}
    count(*) filter (where {{ among }}) as {{ "targets" if side == "target" else side }},
    count(*) filter (where {{ among }} and churned) as {{ side }}_leavers,
    coalesce(fsum(loss) filter (where {{ among }}), 0) as {{ side }}_loss,
    coalesce(fsum(loss * loss) filter (where {{ among }}), 0) as {{ side }}_squares,
    {% endfor %}
    month in ({{ used_months() }}) as is_used
from fates
group by all
order by month, offer
{% endmacro %}

{% macro contacted() %}
-- One row for each month, offer of the list, and offer made: what became of the targets who were reached.
-- Of a delivered list with no recorded contacts, every target is assumed to have been reached.
select
    selections.month,
    coalesce(selections.offer, '') as offer,
    coalesce(contacts.offer, selections.offer, '') as made,
    count(accepted) as answered,
    count(*) filter (where accepted) as accepted,
    count(cost) as priced,
    coalesce(fsum(cost), 0) as cost,
    count(*) filter (where cost is null) as unpriced,
    count(*) filter (where cost is null and accepted) as unpriced_accepted,
    count(*) filter (where cost is null and accepted is null) as unpriced_unanswered,
    bool_or(contacts.subscriber_id is null) as is_assumed
from selections
left join contacts on selections.month = contacts.month and selections.subscriber_id = contacts.subscriber_id
where not is_control and (contacts.subscriber_id is not null or selections.month in ({{ delivered_only() }}))
group by all
order by all
{% endmacro %}

{% macro at_risk(month, values, source) %}
-- One row: the value that a month's targets would take with them, if nobody called.
select coalesce(fsum(churn_probability * worths.{{ source }}), 0) as at_risk
from selections
inner join {{ values | identifier }} as worths on selections.month = worths.snapshot and selections.subscriber_id = worths.id
where selections.month = {{ month | literal }} and not is_control
{% endmacro %}
