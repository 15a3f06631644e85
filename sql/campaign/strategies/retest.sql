-- One row for each subscriber on the shortlist for a new test of every offer, the harmful ones too.
-- They are the riskiest of the share that is kept for random offers.
{% from "campaign/macros.sql" import first_in_each_group, is_sampled, merit_order, random_offer %}
select
    *,
    row_number() over (order by {{ merit_order(settings) }}) as position,
    {{ random_offer(settings.offer_costs, salt) }} as offer,
    cast(1 as double) / {{ settings.offer_costs | length }} as offer_chance,
    cast(null as double) as expected_effect,
    cast(null as double) as expected_profit
from (
    select * from ({{ available }}) as available
    where votes >= {{ min_votes }}
        and {{ is_sampled("learn" ~ salt, settings.random_share) }}
        {{ "and merit > 0" if settings.ranks_by_profit }}
    {{ first_in_each_group(merit_order(settings), limits) }}
) as riskiest
