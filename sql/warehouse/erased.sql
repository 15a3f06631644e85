{# The temporary table `erased_values` has the erased ids that this connection knows, and what replaces them.
   No query spells an id out, since an error could quote it. #}

{% macro as_text(number) -%}
case when {{ number }} between 1e8 and 1e15 and {{ number }} = floor({{ number }}) then {{ number }}::bigint::varchar end
{%- endmacro %}

{% macro note_values(rows) %}
-- One row added for each value that is not there yet.
create temporary table if not exists erased_values (value varchar, is_id boolean, replacement varchar);
insert into erased_values by name select * from {{ rows | identifier }} anti join erased_values using (value)
{% endmacro %}

{% macro ids() %}
select value from erased_values where is_id
{% endmacro %}

{% macro cells(table, texts, numbers, is_view=false) %}
-- One row for each distinct value of each column. Of numbers, only those that could be a long id.
{# A view is read once, since that means parsing its files. A table is quicker to read column by column. #}
{% for group in (texts + numbers) | batch(100000 if is_view else 1) %}
    {% set values %}
    {% for name in group %}{{ as_text(name | identifier) if name in numbers else (name | identifier) ~ "::varchar" }}{{ ", " if not loop.last }}{% endfor %}
    {% endset %}
{{ "union all" if not loop.first }}
    {% if is_view %}
select distinct unnest([{{ group | map("literal") | join(", ") }}]) as name, unnest([{{ values }}]) as value from {{ table | identifier }}
    {% else %}
select {{ group[0] | literal }} as name, value from (select distinct {{ values }} as value from {{ table | identifier }})
    {% endif %}
{% endfor %}
{% endmacro %}

{% macro hashed_cells(table, texts, numbers, is_view, key) %}
-- One row for each erased id in each column.
with cells as materialized ({{ cells(table, texts, numbers, is_view) }})
select * from cells where sha256({{ key | literal }} || value) in (select keyed_hash from erased_subscribers)
{% endmacro %}

{% macro is_erased(id, unless) -%}
coalesce({{ id | identifier }} in ({{ ids() }}) and not ({{ unless or "false" }}), false)
{%- endmacro %}

{% macro count(table, id, unless=none) %}
-- One row: how many rows of a table belong to erased subscribers.
select count(*) as count from {{ table | identifier }} where {{ is_erased(id, unless) }}
{% endmacro %}

{% macro remaining(table, id, replaced, unless=none, database=none) %}
-- One row for each row of a subscriber who is not erased. `replaced` says of a column whether it holds numbers.
select *
{% for name, is_number in replaced.items() %}
    {% set cell = "kept." ~ name | identifier %}
    {{ "replace (" if loop.first else "," }}
    coalesce(
        (select replacement from erased_values where value = {{ as_text(cell) if is_number else cell }}){{ "::double" if is_number }},
        {{ cell }}
    ) as {{ name | identifier }}
    {{ ")" if loop.last }}
{% endfor %}
from {{ database ~ "." if database }}{{ table | identifier }} as kept
{{ "where not " ~ is_erased(id, unless) if id }}
{% endmacro %}
