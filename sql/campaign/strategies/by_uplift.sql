-- One row for each subscriber on the shortlist of those who gain most from their best offer.
{% from "campaign/strategies/macros.sql" import is_kept_for_random_offers, shortlist with context %}
{% call shortlist("best_gain desc, merit desc, subscriber_id", "best") %}
votes >= {{ min_votes }}
and is_advised
-- A share is kept for random offers, so that the model goes on learning, unless one would do them harm.
and (is_harmed or not {{ is_kept_for_random_offers }})
{% endcall %}
