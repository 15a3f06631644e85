-- One row for each subscriber on the shortlist of the riskiest, or most profitable, with a random offer.
{% from "campaign/macros.sql" import first_in_each_group, is_sampled, merit_order, random_offer %}
select
    *,
    row_number() over (order by {{ merit_order(settings) }}) as position,
    {{ random_offer(policy.random_offers, salt) }} as offer,
    cast(1 as double) / {{ policy.random_offers | length }} as offer_chance,
    cast(null as double) as expected_effect,
    {{ "merit" if settings.ranks_by_profit and not policy.advice else "cast(null as double)" }} as expected_profit
from (
    select * from ({{ available }}) as available
    where votes >= {{ min_votes }}
        {{ "and merit > 0" if settings.ranks_by_profit }}
{% if policy.advice %}
        -- Where the uplift tree applies, only the share that is kept for random offers goes by risk.
        and not is_at_harm and (not has_advice or {{ is_sampled("learn" ~ salt, settings.random_share) }})
{% endif %}
    {{ first_in_each_group(merit_order(settings), limits) }}
) as riskiest
