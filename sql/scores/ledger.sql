{# OLD -> scores/scorings #}
{% import "scores/scorings.sql" as new %}
{% set known_leavers = new.known_leavers %}
{% set remaining_scores = new.remaining_scores %}
