{% from "models/sample.sql" import hash_bound %}

{% macro is_sampled(share) %}md5(concat('background|', subscriber_id)) < {{ hash_bound(share) }}{% endmacro %}

{% macro needed_ids(scoring, id, share) %}
-- One row for a subscriber, and one for each subscriber in the background sample.
select subscriber_id as id
from scores
where scoring_id = {{ scoring.scoring_id }} and (subscriber_id = {{ id | literal }} or {{ is_sampled(share) }})
{% endmacro %}

{% macro background(columns, table, share) %}
-- One row for each subscriber in the background: a stable sample of the month, against which reasons are measured.
select
    subscriber_id{% for column in columns %}, {{ column.source | identifier }}{% endfor %}

from {{ table | identifier }}
where is_eligible and {{ is_sampled(share) }}
{% endmacro %}

{% macro listed(columns, table, listed) %}
-- One row for each subscriber on the list, with the attributes that the reasons need.
select
    subscriber_id{% for column in columns %}, {{ column.source | identifier }}{% endfor %}

from {{ table | identifier }}
where subscriber_id in (select subscriber_id from {{ listed | identifier }})
{% endmacro %}
