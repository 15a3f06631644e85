-- One row for each subscriber and month whose weight in training and evaluation is not 1.
-- The targets of a used list weigh nothing, since they may have stayed because of it. Their weight passes to the
-- control subscriber of their block. Only the selection was random, so it does not matter who was reached: those who
-- answer the phone, like controls who call in themselves, differ in risk from the rest.
{% from "warehouse/contacts.sql" import used_months %}
with selected as (
    select selections.month, subscriber_id, block, is_control
    from selections
    where
        selections.month in ({{ used_months() }})
        -- An undated file may since have been replaced by one about another time.
        and selections.month not in (
            select snapshots.name
            from snapshots inner join campaigns on snapshots.name = campaigns.month
            where snapshots.month is null and snapshots.fingerprint <> campaigns.fingerprint
        )
),

blocks as (
    select
        month,
        block,
        count(*) filter (where not is_control) as count_targets,
        max(subscriber_id) filter (where is_control) as control_id
    from selected
    group by month, block
),

-- If a small block has no control, the other blocks share its weight. A list with no control at all keeps
-- weight 1: to leave out the riskiest subscribers would mislead a model more than the calls do.
months as (
    select month, sum(count_targets) / sum(count_targets) filter (where control_id is not null) as scale_factor
    from blocks
    group by month
    having sum(count_targets) filter (where control_id is not null) > 0
),

list_weights as (
    select month, subscriber_id, cast(0 as double) as weight
    from selected semi join months using (month)
    where not is_control
    union all
    select month, control_id, 1 + count_targets * scale_factor
    from blocks inner join months using (month)
    where control_id is not null and count_targets > 0
),

dated as (
    select name, cast(month || '-01' as date) as first_day from snapshots where month is not null and has_ids
),

-- With a horizon of several months, a list also changes the outcomes of the earlier months that are still open.
open_months as (
    select listed.name as month, earlier.name as earlier_month
    from dated as earlier
    inner join outcome_months on earlier.name = outcome_months.month
    inner join dated as listed
        on date_diff('month', earlier.first_day, listed.first_day) between 1 and outcome_months.horizon - 1
),

factors as (
    select month, subscriber_id, weight from list_weights
    union all
    select earlier_month, subscriber_id, weight from list_weights inner join open_months using (month)
    union all
    -- Subscribers who were contacted outside the list have no control, and are left out.
    select month, subscriber_id, 0 from contacts anti join selections using (month, subscriber_id)
)

select month, subscriber_id, product(weight) as weight
from factors
group by month, subscriber_id
