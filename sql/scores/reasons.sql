{% macro is_sampled(bound) %}md5(concat('background|', subscriber_id)) < {{ bound | literal }}{% endmacro %}

{% macro needed_ids(scoring_id, id, bound) %}
-- One row for a subscriber, and one for each of the sample against which their reasons are judged.
select subscriber_id as id
from scores
where scoring_id = {{ scoring_id }} and (subscriber_id = {{ id | literal }} or {{ is_sampled(bound) }})
{% endmacro %}

{% macro background(columns, table, bound) %}
-- One row for each subscriber in a stable sample of the month, against which reasons are judged.
select
    subscriber_id{% for column in columns %}, {{ column.source | identifier }}{% endfor %}

from {{ table | identifier }}
where is_eligible and {{ is_sampled(bound) }}
{% endmacro %}

{% macro listed(columns, table, listed) %}
-- One row for each subscriber on the list, with the attributes that the reasons need.
select
    subscriber_id{% for column in columns %}, {{ column.source | identifier }}{% endfor %}

from {{ table | identifier }}
where subscriber_id in (select subscriber_id from {{ listed | identifier }})
{% endmacro %}
