-- One row for each subscriber and month whose weight in training and evaluation is not 1.
-- The contacted weigh nothing, since they may have stayed because of it. Their weight passes to the
-- control subscriber of their block, who was as risky and was left alone.
with blocks as (
    select
        selections.month,
        selections.block,
        count(contacts.subscriber_id) as count_contacted,
        max(selections.subscriber_id) filter (
            where selections.is_control and contacts.subscriber_id is null
        ) as stand_in
    from selections
    left join contacts on selections.month = contacts.month and selections.subscriber_id = contacts.subscriber_id
    group by selections.month, selections.block
),

-- Where a block's control subscriber was contacted too, the other blocks share its weight.
months as (
    select month, sum(count_contacted) / sum(count_contacted) filter (where stand_in is not null) as stretch
    from blocks
    group by month
)

select month, subscriber_id, cast(0 as double) as weight
from contacts
union all
select blocks.month, blocks.stand_in, 1 + blocks.count_contacted * months.stretch
from blocks
inner join months on blocks.month = months.month
where blocks.stand_in is not null and blocks.count_contacted > 0
