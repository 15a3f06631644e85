-- One row for each month whose targets and control group both have known outcomes.
-- The groups are compared as drawn, reached or not: whoever could be reached is no random group.
-- For the same reason, those who left within the gap or for an excluded reason count as leavers here.
with fates as (
    select month, subscriber_id, churned from outcomes
    union all
    select month, subscriber_id, true from set_aside
)

select
    selections.month,
    count(*) filter (where not selections.is_control) as targets,
    count(*) filter (where not selections.is_control and outcomes.churned) as target_leavers,
    count(*) filter (where selections.is_control) as control,
    count(*) filter (where selections.is_control and outcomes.churned) as control_leavers,
    selections.month in (select month from contacts) as has_contacts
from selections
inner join fates as outcomes on selections.month = outcomes.month and selections.subscriber_id = outcomes.subscriber_id
inner join campaigns on selections.month = campaigns.month
inner join snapshots on selections.month = snapshots.name
-- An undated file may since have been replaced by one about another time.
where snapshots.month is not null or snapshots.fingerprint = campaigns.fingerprint
group by selections.month
having targets > 0 and control > 0
order by selections.month
