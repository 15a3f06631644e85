{% macro sample(table, rows) %}
-- One row for each of at most `rows` test subscribers. A hash of the id decides, so every comparison gets the same.
select id, churned, weight
from {{ table | identifier }}
order by md5('comparison ' || id), id
limit {{ rows }}
{% endmacro %}

{% macro with_attributes(cases, table) %}
-- One row for each case, with its columns in a table of one month.
select subscribers.*, cases.churned, cases.weight
from {{ table | identifier }} as subscribers
inner join {{ cases | identifier }} as cases on subscribers.id = cases.id
{% endmacro %}
