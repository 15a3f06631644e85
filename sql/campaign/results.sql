{% from "campaign/macros.sql" import months_counted %}
{% from "outcomes/labelled.sql" import labelled_rows %}
{% from "warehouse/contacts.sql" import delivered_only, used_months %}

{# Targets and controls are compared as they were assigned (intention to treat), since those who could be reached
   are no random group. For the same reason, those who left within the gap or for an excluded reason are leavers here. #}
{% macro labelled_selections() %}
-- One row for each selected subscriber whose outcome is known.
{% set selections %}
select selections.*, selections.month as snapshot, subscriber_id as id
from selections
inner join campaigns on selections.month = campaigns.month
inner join snapshots on selections.month = snapshots.name
-- An undated file may since have been replaced by one about another time.
where snapshots.month is not null or snapshots.fingerprint = campaigns.fingerprint
{% endset %}
{{ labelled_rows(selections, with_set_aside=true) }}
{% endmacro %}

{% macro arms(values=none, source=none, settings=none) %}
-- One row for each month and offer with known outcomes. A control counts with the offer that they would have got.
with losses as (
    select
        selected.*,
        {% if values %}
        churned * coalesce(valued.{{ source }}, 0) * {{ months_counted(settings, "selected.month", "selected.subscriber_id") }} as loss
        {% else %}
        cast(0 as double) as loss
        {% endif %}
    from ({{ labelled_selections() }}) as selected
    {% if values %}
    left join ({{ values }}) as valued on selected.month = valued.snapshot and selected.subscriber_id = valued.id
    {% endif %}
)

select
    month,
    coalesce(offer, '') as offer,
    {% for arm, is_in_arm in (("target", "not is_control"), ("control", "is_control")) %}
    count(*) filter (where {{ is_in_arm }}) as {{ "targets" if arm == "target" else arm }},
    count(*) filter (where {{ is_in_arm }} and churned = 1) as {{ arm }}_leavers,
    coalesce(fsum(loss) filter (where {{ is_in_arm }}), 0) as {{ arm }}_loss,
    coalesce(fsum(loss * loss) filter (where {{ is_in_arm }}), 0) as {{ arm }}_squares,
    {% endfor %}
    month in ({{ used_months() }}) as is_used
from losses
group by all
order by month, offer
{% endmacro %}

{% macro contacted() %}
-- One row for each month, offer of the list, and offer made: the answers and costs of the targets who were reached.
-- Of a delivered list with no recorded contacts, every target is assumed to have been reached.
select
    selections.month,
    coalesce(selections.offer, '') as offer,
    coalesce(contacts.offer, selections.offer, '') as offer_made,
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

{% macro at_risk(month, values, source, settings) %}
-- One row: the value that a month's targets are expected to lose if nobody contacts them.
select coalesce(fsum(churn_probability * valued.{{ source }} * {{ months_counted(settings, "selections.month", "selections.subscriber_id") }}), 0) as at_risk
from selections
inner join ({{ values }}) as valued on selections.month = valued.snapshot and selections.subscriber_id = valued.id
where selections.month = {{ month | literal }} and not is_control
{% endmacro %}
