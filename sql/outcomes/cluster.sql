{% macro outcomes(table) %}
-- One row for each subscriber and month with a label. It stands for the warehouse's `outcomes`.
select snapshot as month, id as subscriber_id, label = 1 as churned
from {{ table | identifier }}
where label is not null
{% endmacro %}

{% macro known_leavers(month, earlier, is_due) %}
-- One row for each subscriber whom an earlier month labels as a leaver, and who may linger in `month`.
select {{ month | literal }} as month, id as subscriber_id
from {{ earlier | identifier }}
where label = 1 and {{ is_due | literal }}
{% endmacro %}
