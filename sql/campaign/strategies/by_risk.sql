-- One row for each subscriber on the shortlist of the riskiest, or most profitable, with a random offer.
{% from "campaign/strategies/macros.sql" import is_kept_for_random_offers, merit_order, shortlist with context %}
{% call shortlist(merit_order, "random", policy.random_offers) %}
votes >= {{ min_votes }}
{{ "and merit > 0" if settings.ranks_by_profit }}
{% if policy.advice %}
-- Where the uplift model applies, only the share that is kept for random offers goes by risk.
and not is_harmed and (not has_advice or {{ is_kept_for_random_offers }})
{% endif %}
{% endcall %}
