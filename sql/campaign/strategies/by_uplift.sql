-- One row for each subscriber on the shortlist of those who gain most from their best offer.
{% from "campaign/strategies/macros.sql" import is_kept_for_random_offers, shortlist with context %}
{% call shortlist("gain desc, merit desc, subscriber_id", profit="null" if settings.value_column is none else "gain") %}
votes >= {{ min_votes }}
and gain > 0
-- A share is kept for random offers, so that the tree goes on learning, unless one would do them harm.
and (is_harmed or not {{ is_kept_for_random_offers }})
{% endcall %}
