{% macro rows(tables) %}
-- One row: the subscriber-months of a log, from the tables of its monthly summaries.
select 0{% for table in tables %} + (select count(*) from {{ table | identifier }}){% endfor %} as "rows"
{% endmacro %}
