-- One row for each subscriber on the shortlist for a new test of every offer, the harmful ones too.
-- They are the riskiest of the share that is kept for random offers.
{% from "campaign/strategies/macros.sql" import is_kept_for_random_offers, merit_order, shortlist with context %}
{% call shortlist(merit_order, "retest", settings.offer_costs) %}
votes >= {{ min_votes }}
and {{ is_kept_for_random_offers }}
{{ "and merit > 0" if settings.ranks_by_profit }}
{% endcall %}
