-- One row for each column that moved by the same step for most subscribers between two months.
with pairs as (
    select
        unnest(range({{ sources | length }})) as position,
        unnest([{% for source in sources %}this_month.{{ source }}::double, {% endfor %}]) as value,
        unnest([{% for source in sources %}last_month.{{ source }}::double, {% endfor %}]) as last_value
    from (select * from ({{ now }}) where hash(id) % {{ one_in }} = 0) as this_month
    inner join ({{ before }}) as last_month using (id)
),

steps as (
    select position, value - last_value as step, median(step) over (partition by position) as usual_step
    from pairs
    -- A countdown rests at zero for those who have no contract.
    where value - last_value is not null and (value <> 0 or last_value <> 0)
)

select position
from steps
group by position
having avg((abs(step - usual_step) < {{ tolerance }} * abs(usual_step))::integer) >= {{ min_share }}
