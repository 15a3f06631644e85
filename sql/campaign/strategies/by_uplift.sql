-- One row for each subscriber on the shortlist of those who gain most from their best offer.
{% from "campaign/macros.sql" import first_in_each_group, is_sampled %}
{% set order = "gain desc, merit desc, subscriber_id" %}
select
    *,
    row_number() over (order by {{ order }}) as position,
    best_offer as offer,
    cast(1 as double) as offer_chance,
    effect as expected_effect,
    {{ "gain" if settings.value_column is not none else "cast(null as double)" }} as expected_profit
from (
    select * from ({{ available }}) as available
    where votes >= {{ min_votes }}
        and gain > 0
        -- A share is kept for random offers, so that the tree goes on learning, unless one would do them harm.
        and (is_at_harm or not {{ is_sampled("learn" ~ salt, settings.random_share) }})
    {{ first_in_each_group(order, limits) }}
) as most_helped
