-- One row for each subscriber on a shortlist that is a random sample of everybody, with a random offer.
{% from "campaign/strategies/macros.sql" import shortlist with context %}
{% call shortlist("md5(concat(%s, unit))" % ("explore" ~ salt) | literal, "random", policy.random_offers) %}
{{ "not is_harmed" if policy.advice else "true" }}
{% endcall %}
