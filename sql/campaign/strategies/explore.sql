-- One row for each subscriber on a shortlist that is drawn at random from everybody, with a random offer.
{% from "campaign/macros.sql" import first_in_each_group, random_offer %}
{% set order = "md5(concat(%s, unit))" % ("explore" ~ salt) | literal %}
select
    *,
    row_number() over (order by {{ order }}) as position,
    {{ random_offer(policy.random_offers, salt) }} as offer,
    cast(1 as double) / {{ policy.random_offers | length }} as offer_chance,
    cast(null as double) as expected_effect,
    {{ "merit" if settings.ranks_by_profit and not policy.advice else "cast(null as double)" }} as expected_profit
from (
    select * from ({{ available }}) as available
    {{ "where not is_at_harm" if policy.advice }}
    {{ first_in_each_group(order, limits) }}
) as sampled
